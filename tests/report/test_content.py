"""What the report says."""

import re

import pandas as pd
import pytest

from lexiscope.report.blocks import Number, p_value
from lexiscope.report.figures import save_figures
from lexiscope.report.scorecard import Scorecard
from lexiscope.tasks.registry import TASKS


def test_findings_give_the_fused_score_and_warn_of_model_labels(run):
    fused = run.norms_headline().query("model == 'fused'").iloc[0]
    assert f"{fused.value:.3f} ({fused.ci_low:.3f} to {fused.ci_high:.3f})" in run.text("norms-starter-norms")
    assert "not research results" in run.text("findings")


@pytest.mark.parametrize(("p_holm", "sign", "claims"), [(0.01, 1, {"better"}), (0.01, -1, {"worse"}), (0.2, 1, set())])
def test_only_a_corrected_test_makes_a_model_better(run, p_holm, sign, claims):
    run.edit("analyses/*-comparisons.parquet", lambda frame: frame.assign(p_value=0, p_holm=p_holm, difference=sign))
    findings = run.text()
    assert set(re.findall(r"is (better|worse) than", findings)) == claims
    assert ("does worse without" in findings) == (sign < 0)
    assert ("On validation triples, fused does worse" in findings) == (sign < 0)
    assert ("so no difference was detected" in findings) == (not claims)


def scorecard(p_values):
    """Of a, b and c, which score in that order on two sets of norms. On ratings b leads."""
    studies = {("norms", "one"): "abc", ("norms", "two"): "abc", ("ratings", "three"): "bca"}
    rows = [
        {"task": task, "dataset": dataset, "embedding": name, "value": 0.5 - place / 10, "metric": TASKS[task].headline}
        for (task, dataset), order in studies.items()
        for place, name in enumerate(order)
    ]
    metrics = pd.DataFrame(rows).assign(
        model="kernel", variant="default", split="mean", subset="common", ci_low=0.1, ci_high=0.6
    )
    tests = pd.DataFrame(
        [(*pair, p) for pair, p in p_values.items()], columns=["embedding", "other_embedding", "p_holm"]
    )
    tests = tests.assign(task="norms", dataset="one", kind="embeddings", model="kernel", split="mean")
    return Scorecard.of(metrics, tests, metrics.assign(covered=999, total=1000))


def test_the_scorecard_ranks_by_task_and_marks_only_reliable_differences():
    clear, close = scorecard({"ba": 0.01, "ac": 0.01}), scorecard({"ab": 0.2, "ac": 0.01})
    assert clear.mean_places == {"b": 1.5, "a": 2, "c": 2.5} and clear.headline.startswith("b ranks first overall")
    assert [own.score.mark for own in clear.contests[0].entries] == ["▲", "▼", "▼"]
    assert [own.score.mark for own in close.contests[0].entries] == ["", "", "▼"]
    assert next(clear.sentences())[1].startswith(
        "a is reliably best on one; a leads on two, with no difference detected"
    )
    assert "covers 99%" in clear.text() and len(clear.chart.figure().axes) == 3


def test_a_run_ends_with_its_scorecard(small_project):
    small_project.configure(norms={"models": ["kernel"]})
    assert "starter-glove is the only embedding" in small_project.run()
    assert (small_project.results / "figures" / "scorecard.pdf").exists()


def test_stale_figures_go_and_the_users_stay(tmp_path):
    save_figures({"old.svg": b"", "kept.svg": b"1"}, tmp_path)
    (tmp_path / "mine.svg").touch()
    save_figures({"kept.svg": b"2"}, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.svg")} == {"kept.svg": b"2", "mine.svg": b""}


def test_words_are_explained_where_they_first_appear(run):
    assert "kernel A model that predicts" in run.text("findings")
    for meaning in ("edam The model of", "adviser One task's", "macro-F1 The mean", "fused The model that uses all"):
        assert meaning in run.text("glossary")
    assert "Big Data and Cognitive Computing" in run.text("sources")


def test_numbers_are_written_as_they_are():
    assert [str(own) for own in (p_value(0.0), p_value(0.0123), Number(-0.0001), Number(-0.0001, style="+.3f"))] == [
        "< 0.001",
        "0.012",
        "0.000",
        "0.000",
    ]


def test_published_figures_appear_only_beside_human_data(run):
    figures = ["0.4246", "0.3240", "0.3849", "Lai et al.", "paper 0.23 0.07 0.08 0.06 0.11"]
    run.use_published_formats()
    run.run["config"]["knowledge"][0]["path"] = "/private/facts.csv"
    next(entry for entry in run.run["inputs"] if entry["name"] == "starter-commonsense")["is_own_file"] = True
    text = run.text()
    assert [figure for figure in figures if figure not in text] == []
    assert "(starter-commonsense) may be extracts" in text
    assert "not research results" not in text
    assert "/private" not in text

    run.run["inputs"][-1]["model_labelled"] = True
    text = run.text()
    assert [figure for figure in figures if figure in text] == []


def test_analyses_that_the_starter_lacks_get_their_sections(run):
    run.use_published_formats()
    run.run["scored"].append("roles")
    run.add_metrics("norms", subset=["type:taxonomic"], value=0.111)
    run.add_metrics("association", variant=["raw-ratings", "frozen-in"], value=[0.222, 0.333])
    run.add_metrics("norms", subset=["purpose"], metric="token-f1", value=0.444)
    run.edit("metrics.parquet", lambda frame: frame.assign(task=frame["task"].mask(frame["value"] == 0.444, "roles")))
    for name in ("categories", "overlaps"):
        run.edit(f"analyses/attributes-{name}.parquet", lambda own: pd.concat([own, own.assign(category="relative")]))
    text = run.text()
    for expected in ("taxonomic 0.111", "fused all 0.222", "frozen-in fused pairs 0.333", "purpose 0.444"):
        assert expected in text
    for expected in ("paper: edam none 0.50", "relative paper 0.20 0.10", "categories are model-labelled"):
        assert expected in text


def test_a_refused_source_is_named_under_its_data_set(run):
    fused = next(own for own in run.run["models"] if (own["task"], own["model"]) == ("association", "fused"))
    fused["sources"].remove("starter-visual")
    assert re.findall(r"Refused as evidence, for restating (.*?)\.", run.text()) == [
        "starter-association: starter-visual"
    ]


def test_the_jobs_listed_are_those_that_ran(starter_run):
    page = (starter_run / "report.html").read_text()
    logs = list((starter_run / "logs").rglob("*.log"))
    assert f"This config makes {len(logs)} jobs" in page and f"The {len(logs) - 2} timed jobs" in page
    assert "index_edges feeds fit_final_model" in page and "train_tagger" not in page
    assert str(starter_run.parent.parent) not in page


def test_a_damaged_receipt_only_leaves_out_its_timing(run):
    assert "The 1 timed jobs" in run.text()
    (run.folder.receipts / "read_wordnet.json").write_text("")
    assert "Timings" not in run.text()
