"""A results folder is never stale, wherever it goes, and a real run respects the user's files in it."""

import json
import shutil
from unittest import mock

import pandas as pd
import pytest
from folders import contents, write_file
from in_process import SMALLEST, JobFailedError, Study
from project import ROOT

import lexiscope

STARTER = ROOT / "resources" / "starter"
BASELINE = "norms/lab/frequency/none"
AFTER_NORMS = {
    "read_dataset/norms/lab",
    f"predict_test_items/{BASELINE}/default",
    f"fit_final_model/{BASELINE}",
    "score_task/norms",
    "write_answers_manifest",
    "gather_metrics",
    "write_report",
    "write_manifest",
}


@pytest.fixture(scope="module")
def finished_root(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("finished"), **SMALLEST)
    shutil.copy(STARTER / "norms.csv", study.root)
    study.configure(norms={"datasets": [{"name": "lab", "path": "norms.csv"}]}, results="results/starter")
    study.run()
    return study.root


@pytest.fixture
def study(finished_root, tmp_path):
    """A finished study on the user's own norms, copied without its dates or Snakemake's records."""
    ignored = shutil.ignore_patterns(".snakemake")
    return Study(shutil.copytree(finished_root, tmp_path / "my copy", ignore=ignored, copy_function=shutil.copy))


def correct_norms(study):
    path = study.root / "norms.csv"
    path.write_text(path.read_text().replace("an_animal", "a_creature"))


def test_copied_and_renamed_results_rerun_what_changed(study):
    assert study.pending() == set()
    renamed = study.results.rename(study.results.with_name("pilot"))
    study.configure(results="results/pilot")
    correct_norms(study)
    assert study.run() == AFTER_NORMS
    assert "a_creature" in set(lexiscope.load(renamed).properties("jar", predicted=True)["property"])


def test_a_failed_rerun_stops_queries_until_it_is_mended(study):
    held = lexiscope.load(study.root / "results")
    norms = study.root / "norms.csv"
    good = norms.read_text()
    norms.write_text(good + "zebra,is_striped,many\n")
    for _ in range(2):
        with pytest.raises(JobFailedError):
            study.run()
        with pytest.raises(lexiscope.LexiscopeError, match="results/starter, is unfinished"):
            lexiscope.load(study.root / "results")
    with pytest.raises(lexiscope.LexiscopeError, match="unfinished"):
        held.properties("zebra")

    norms.write_text(good)
    study.run()
    assert held.properties("zebra")["status"].eq("ok").all()


def test_the_real_command_stops_before_it_overwrites_an_edited_result(study):
    write_file(study.results / "metrics.csv", "with my notes")
    correct_norms(study)
    before = contents(study.results)
    output = study.output_of(study.command(), succeeds=False)
    assert "results/starter/metrics.csv\nRename" in output
    assert "Traceback" not in output
    assert before.items() <= contents(study.results).items()


def test_an_added_embedding_is_compared_in_later_runs(study):
    shutil.copy(STARTER / "glove.50d.txt.gz", study.root / "a.txt.gz")
    study.run("norms", "--config", 'added_embeddings=[{"name": "mine", "path": "a.txt.gz"}]')
    assert study.pending("norms") == set()
    coverage = pd.read_parquet(study.results / "analyses" / "norms-coverage.parquet")
    assert set(coverage["embedding"]) == {"starter-glove", "mine"}


def test_nothing_stale_stays_in_a_finished_folder(study):
    study.configure(norms={"models": ["frequency", "knn-5", "fused"]}, fused={"ablations": False})
    study.pretend_to_run("common_nouns", "all")
    export = study.results / "exports" / "norms" / "lab" / "common-nouns.csv"
    write_file(export.with_name("notes.txt"))

    correct_norms(study)
    study.configure(norms={"models": ["frequency", "fused"]})
    study.run("results/starter/tables/norms/lab.parquet")
    assert not export.exists()
    assert "predict_common_nouns/lab" in study.pending()

    study.configure(norms={"models": ["frequency"]})
    study.run()
    assert not list(study.results.glob("[mt]*/**/knn-5"))
    assert [path.name for path in export.parent.iterdir()] == ["notes.txt"]


def test_the_manifest_has_the_versions_that_made_each_model(study):
    def numpy_versions():
        manifest = json.loads((study.results / "manifest.json").read_text())
        by_model = {record["model"]: record["versions"]["numpy"] for record in manifest["models"]}
        return manifest["versions"]["numpy"], by_model

    old, _ = numpy_versions()
    study.configure(norms={"models": ["frequency", "knn-5"]})
    with mock.patch("lexiscope.pipeline.call.library_versions", return_value={"numpy": "99.0"}):
        study.run()
    assert numpy_versions() == (f"{old}, 99.0", {"frequency": old, "knn-5": "99.0"})


def test_a_forced_part_of_a_run_is_not_forgotten(study):
    study.run("norms", "--forcerun", "predict_test_items")
    assert not (study.results / "manifest.json").exists()
    assert study.pending() == {"gather_metrics", "write_report", "write_manifest"}
