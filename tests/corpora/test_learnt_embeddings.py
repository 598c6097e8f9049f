"""Embeddings from a corpus, in the config, the workflow, the report and `evaluate`."""

import shutil
from collections import Counter

import pandas as pd
import pytest
from in_process import SMALLEST, OwnConfigStudy, Study, name_of
from project import ROOT, config_with

import lexiscope
from lexiscope import LexiscopeError

STARTER = ROOT / "configs" / "starter.yaml"
SMALL = {"dimensions": 16, "epochs": 10, "sample": 0}
NORMS = {"models": ["frequency", "knn-10"], "splits": 3}


@pytest.fixture(scope="module")
def entries(parsed_corpus):
    return {
        "narrow": {"corpus": str(parsed_corpus), "window": 1, "seed": [1, 2], **SMALL},
        "syntax": {"corpus": str(parsed_corpus), "contexts": "dependency", **SMALL},
    }


@pytest.fixture(scope="module")
def finished(entries, built_once):
    def run(folder):
        embeddings = [{"name": name, "citation": "Doe (2020).", **entry} for name, entry in entries.items()]
        jobs = Study(folder, **SMALLEST | {"embeddings": embeddings, "norms": NORMS}).run()
        (folder / "jobs.txt").write_text("\n".join(jobs))

    return built_once("learnt embeddings", run)


def test_the_corpus_is_read_once_and_a_second_run_has_nothing_to_do(finished):
    jobs = (finished / "jobs.txt").read_text().splitlines()
    assert sorted(job for job in jobs if job.startswith(("cut_", "find_", "learn_"))) == [
        "cut_corpus/1",
        "find_contexts/1/dependency/0",
        "find_contexts/1/window/0",
        "learn_vectors/narrow-seed1",
        "learn_vectors/narrow-seed2",
        "learn_vectors/syntax",
    ]
    assert Study(finished).pending() == set()


def test_the_report_ranks_an_embedding_once_whatever_its_seeds(finished):
    results = finished / "results" / "starter"
    scorecard = (results / "scorecard.txt").read_text().partition("\n\n")[2]
    assert "narrow" in scorecard and "syntax" in scorecard and "seed" not in scorecard
    page = (results / "report.html").read_text()
    for expected in ("Embeddings over their seeds", "embedding, mean over the seeds", "facts.conllu", "30,000"):
        assert expected in page


def test_queries_need_no_copy_of_the_corpus(finished, tmp_path):
    shutil.copytree(finished / "results" / "starter", tmp_path / "shared", ignore=shutil.ignore_patterns("corpora"))
    assert "a_bird" in set(lexiscope.load(tmp_path / "shared").properties("owl", predicted=True)["property"])


def test_the_method_and_the_corpus_are_cited(finished):
    citations = set(lexiscope.load(finished / "results").cite()["citation"])
    assert {"Mikolov et al., 2013", "Levy & Goldberg, 2014", "the facts.conllu data"} <= citations


def test_evaluate_gives_the_workflows_figures(finished, entries):
    result = lexiscope.evaluate(entries, "norms", [STARTER, {"norms": NORMS}], ["knn-10", "frequency"])
    keys = ["embedding", "model", "variant", "split", "subset", "metric"]
    metrics = pd.read_parquet(finished / "results" / "starter" / "metrics.parquet").set_index(keys)
    scores = result.scores.set_index(keys)
    pd.testing.assert_frame_equal(scores, metrics.loc[scores.index])

    headline = result.headline.set_index("embedding")["value"]
    assert sorted(headline.index) == ["narrow", "none", "syntax"]
    assert min(headline["narrow"], headline["syntax"]) > headline["none"] + 0.1
    (test,) = result.comparisons.query("kind == 'series'").itertuples()
    assert test.difference == pytest.approx(headline[test.embedding] - headline[test.other_embedding])


def test_evaluate_takes_a_configs_entry_by_its_name(entries):
    config = [STARTER, {"embeddings": [{"name": "narrow", **entries["narrow"]}]}]
    result = lexiscope.evaluate({"mine": "narrow"}, "ratings", config)
    assert set(result.scores["embedding"]) >= {"mine", "mine-seed1", "mine-seed2"}


def test_evaluate_names_a_wrong_key(plain_corpus):
    with pytest.raises(LexiscopeError, match=r"(?s)The embedding mine is not valid.*windw"):
        lexiscope.evaluate({"mine": {"corpus": plain_corpus, "windw": 2}}, config=STARTER)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"corpus": None, "window": 2}, "--config corpus=PATH"),
        ({"corpus": "absent.txt"}, "absent.txt does not exist"),
        ({"path": "vectors.txt"}, "has both `path`"),
        ({"contexts": "dependency", "window": 2}, "have no `window`"),
        ({"seed": [1, 1]}, "mine-seed1"),
        ({"window": 0}, "window"),
    ],
)
def test_a_faulty_entry_is_refused(plain_corpus, entry, message):
    with pytest.raises(LexiscopeError, match=message):
        config_with(STARTER, {"embeddings": [{"name": "mine", "corpus": str(plain_corpus), **entry}]})


def test_the_shipped_experiment_learns_four_kinds_three_times(plain_corpus, tmp_path):
    settings = ["--config", f"corpus={plain_corpus}", "corpus_citation=Doe (2020)"]
    with OwnConfigStudy(tmp_path, "configs/contexts.yaml").planned(*settings) as run:
        config = run.workflow.globals["run_config"]
        assert "write_report" in set(map(name_of, run.jobs()))
    assert Counter(config.plan.series.values()) == {"window-1": 3, "window-5": 3, "window-10": 3, "dependency": 3}
    assert {source.record.citation for source in config.embeddings.values()} == {"Doe (2020)"}
