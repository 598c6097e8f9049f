"""A run can be asked as soon as it has what queries need, and other models are fitted when they are asked for."""

import os
import shutil
import signal

import pandas as pd
import pytest
from folders import contents
from in_process import SMALLEST, Study, name_of
from project import ROOT

import lexiscope

KERNEL = "results/starter/models/norms/lab/kernel/starter-glove.npz"
TESTING_AND_REPORT = ("predict_test_items", "score_task", "gather_metrics", "write_report", "write_manifest")


@pytest.fixture(scope="module")
def answering_root(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("answering"), **SMALLEST)
    shutil.copy(ROOT / "resources" / "starter" / "norms.csv", study.root)
    norms = {
        "datasets": [{"name": "lab", "path": "norms.csv"}],
        "models": ["frequency", "kernel", "fused"],
        "splits": 1,
    }
    study.configure(norms=norms, fused={"ablations": False}, results="results/starter")
    study.run("answers")
    return study.root


@pytest.fixture
def study(answering_root, tmp_path):
    """A study on the user's norms that has built its answers, and nothing else."""
    return Study(shutil.copytree(answering_root, tmp_path / "my study"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXISCOPE_CACHE", str(tmp_path / "cache"))


def test_answers_need_no_test_and_no_baseline(study):
    assert [path.parent.name for path in study.results.glob("models/**/*.npz")] == ["fused"]
    assert not (study.results / "trials").exists()
    assert lexiscope.load(study.root / "results").properties("flamingo")["property"][0] == "a_bird"
    assert study.pending("answers") == set()
    assert {job.partition("/")[0] for job in study.pending()} == set(TESTING_AND_REPORT)


def test_a_whole_run_gives_priority_to_its_answers(tmp_path):
    with Study(tmp_path).planned() as run:
        for_answers = set(run.graph.jobs_behind([run.graph.folder.answers_manifest]))
        jobs = run.adapter.jobs_to_run()
        dag = run.workflow.dag
        priorities = {jobs[dag.jobid(job)]: job.priority for job in dag.needrun_jobs() if dag.jobid(job) in jobs}
    later = priorities.keys() - for_answers
    assert {name_of(job).partition("/")[0] for job in later} == set(TESTING_AND_REPORT)
    assert min(priorities[job] for job in for_answers) > max(priorities[job] for job in later)


def test_no_job_waits_for_two_cores_to_fall_free_at_once(tmp_path):
    study = Study(tmp_path, extra_embeddings=["numberbatch"], knowledge=["conceptnet"])  # two large downloads
    with study.planned("--cores", "2") as run:
        threads = {job.threads for job in run.workflow.dag.needrun_jobs()}
    assert threads == {1}


def test_a_baseline_is_fitted_once_and_answers_as_if_a_job_had_fitted_it(study, empty_cache, capsys):
    before = contents(study.results)
    on_demand = lexiscope.load(study.results).properties("flamingo", model="kernel")
    assert "Fitting kernel on lab" in capsys.readouterr().err
    assert contents(study.results) == before

    study.configure(norms={"models": ["kernel"]})
    study.run("answers")
    assert (study.root / KERNEL).exists()
    pd.testing.assert_frame_equal(lexiscope.load(study.results).properties("flamingo"), on_demand, check_exact=True)


def test_a_fitted_baseline_is_kept_until_what_it_reads_changes(study, empty_cache, capsys):
    def fits_and_properties():
        answer = lexiscope.load(study.results).properties("jar", model="frequency", predicted=True)
        return capsys.readouterr().err.count("Fitting frequency"), set(answer["property"])

    fits, properties = fits_and_properties()
    assert fits == 1
    assert "an_animal" in properties
    assert fits_and_properties() == (0, properties)

    norms = study.root / "norms.csv"
    norms.write_text(norms.read_text().replace("an_animal", "a_creature"))
    study.run("answers")
    fits, properties = fits_and_properties()
    assert fits == 1
    assert "a_creature" in properties


def test_a_change_to_the_tests_alone_leaves_the_answers_but_a_change_to_the_data_does_not(study):
    study.run()
    held = lexiscope.load(study.results)
    study.configure(norms={"splits": 2})
    study.run("results/starter/trials/norms/lab/frequency/none/default.parquet")
    assert not (study.results / "manifest.json").exists()
    assert held.properties("flamingo")["status"].eq("ok").all()

    norms = study.root / "norms.csv"
    norms.write_text(norms.read_text().replace("an_animal", "a_creature"))
    study.run("results/starter/tables/norms/lab.parquet")
    with pytest.raises(lexiscope.LexiscopeError, match="unfinished"):
        held.properties("flamingo")


def test_without_a_fused_model_the_answers_wait_for_the_scores_that_choose_one(study):
    study.configure(norms={"models": ["frequency", "kernel"]})
    assert "score_task/norms" in study.run("answers")
    assert set(lexiscope.load(study.results).properties("flamingo")["model"]) == {"kernel"}


def test_a_choice_that_needs_scores_which_are_not_there_yet_is_refused(study):
    second = {"name": "second", "path": str(ROOT / "resources" / "starter" / "glove.50d.txt.gz")}
    study.configure(extra_embeddings=[second], fused={"embeddings": ["starter-glove"]})
    study.run("answers")
    results = lexiscope.load(study.results)
    with pytest.raises(lexiscope.LexiscopeError, match="has not tested which is best"):
        results.properties("flamingo", model="kernel")
    assert set(results.properties("flamingo", model="kernel", embedding="second")["embedding"]) == {"second"}


def test_a_run_that_is_killed_once_it_can_answer_still_answers_and_the_same_command_finishes_it(study):
    (study.results / "answers-manifest.json").unlink()
    with study.start(study.command("--cores", "1")) as process:
        announcement = next(line for line in process.stdout if "Queries can be asked now" in line)
        os.killpg(process.pid, signal.SIGKILL)
        process.stdout.read()  # it ends when the last process has gone, and with it the lock on the folder
    assert "--results results/starter" in announcement
    assert not (study.results / "manifest.json").exists()
    answer = lexiscope.load(study.results).properties("flamingo")
    assert answer["status"].eq("ok").all()

    assert {job.partition("/")[0] for job in study.run()} <= set(TESTING_AND_REPORT)
    assert (study.results / "report.html").exists()
    pd.testing.assert_frame_equal(lexiscope.load(study.results).properties("flamingo"), answer)
