"""Exactly the jobs whose inputs changed rerun, by the real rules."""

import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest
from in_process import SMALLEST, Study, append_to, name_of

import lexiscope
from lexiscope.cache import code
from lexiscope.cache.entries import Cache
from lexiscope.locations import PACKAGE, RESOURCES

REPORT = {"write_report", "write_manifest"}
AGGREGATES = {"gather_metrics"} | REPORT
ANSWERS = {"write_answers_manifest"}  # it records the config, and follows every default model
TASKS = ("norms", "ratings", "association", "verification", "attributes")
INDEXES = [f"results/starter/evidence/{name}.parquet" for name in ("wordnet", "wordnet-links")]
GLOVE = RESOURCES / "starter" / "glove.50d.txt.gz"


def dataset_of(task):
    return "all" if task == "verification" else f"starter-{task}"


def jobs_of(task, model, embedding="starter-glove", variants=("default",)):
    name = f"{task}/{dataset_of(task)}/{model}/{embedding}"
    trials = {f"predict_test_items/{name}/{variant}" for variant in variants}
    return trials | {f"score_task/{task}"} | AGGREGATES


def fused_jobs(*tasks):
    # With one embedding, the model of ratings has nothing that it could do without.
    tests = [
        jobs_of(task, "fused", "all", ["default"] if task == "ratings" else ["default", "ablations"]) for task in tasks
    ]
    final_fits = {f"fit_final_model/{task}/{dataset_of(task)}/fused/all" for task in tasks}
    return final_fits.union(ANSWERS, *tests)


@pytest.fixture(scope="module")
def pretended(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("pretended"))
    study.pretend_to_run()
    return study


@pytest.fixture
def study(pretended, tmp_path):
    """The whole starter, as if it had run."""
    return Study(shutil.copytree(pretended.root, tmp_path / "my study"))


@pytest.fixture(scope="module")
def jobs_signing(pretended):
    """Give a function that names the jobs which an edit to a file of the package would rerun."""
    with pretended.planned() as run:
        jobs = run.graph.jobs_behind([run.graph.folder.manifest])
    files = {}
    for job in jobs:
        files[job] = code.SOURCES.files_behind(job.signed_code).union(*(files[earlier] for earlier in job.upstream))
    return lambda file: {name_of(job) for job in jobs if PACKAGE / file in files[job]}


def test_a_second_run_does_nothing_whatever_was_touched(study):
    for path in study.results.glob("tables/*/*"):
        path.touch()
    assert study.pending() == set()


def test_changed_code_reruns_the_models_that_import_it(study, tmp_path, monkeypatch):
    edited = shutil.copytree(PACKAGE, tmp_path / "lexiscope", ignore=shutil.ignore_patterns("__pycache__"))
    append_to(edited / "tasks/norms/models/knn.py")
    append_to(edited / "core/store.py", "# A remark.")
    append_to(edited / "errors.py")
    monkeypatch.setattr(code, "SOURCES", code.SourceTree(edited))
    assert study.pending() == jobs_of("norms", "knn-5") | jobs_of("norms", "knn-10")


def test_the_report_the_queries_and_the_command_rerun_no_fit(jobs_signing):
    def reruns(package):
        return set().union(*map(jobs_signing, (PACKAGE / package).rglob("*.py")))

    assert reruns("report") == jobs_signing("report/chapters/norms.py") == REPORT
    assert reruns("queries") == reruns("cli") == reruns("api") == set()


@pytest.mark.parametrize(
    ("file", "reruns"),
    [
        ("tasks/association/models/bilinear.py", jobs_of("association", "bilinear")),
        ("tasks/association/regression.py", jobs_of("association", "bilinear")),  # imported inside a function
        ("tasks/norms/models/fused.py", fused_jobs("norms", "attributes")),  # norms advise attributes
        ("tasks/attributes/scoring.py", {"score_task/attributes"} | AGGREGATES),
        ("sources/readers/mcrae.py", set()),
    ],
)
def test_a_module_reruns_only_the_jobs_that_use_it(jobs_signing, file, reruns):
    assert jobs_signing(file) == reruns


def test_a_reader_is_signed_by_the_jobs_that_name_it(jobs_signing):
    assert {"read_vectors/starter-glove", "score_task/norms"} <= jobs_signing("sources/readers/vectors.py")


def test_forcing_a_job_reruns_what_follows_it_and_a_deleted_model_is_refitted(study):
    assert study.pending("--forcerun", "score_norms") == {"score_task/norms"} | AGGREGATES
    (study.results / "models/association/starter-association/fused/all.npz").unlink()
    assert study.pending() == {"fit_final_model/association/starter-association/fused/all"} | ANSWERS | REPORT


def test_a_model_that_was_fitted_for_an_export_is_kept_up_to_date_without_it(study):
    model = "association/starter-association/bilinear/starter-glove"
    study.pretend_to_run(f"results/starter/models/{model}.npz")
    study.configure(association={"models": ["mean", "cosine", {"name": "bilinear", "epochs": 4}, "fused"]})
    assert study.pending() == jobs_of("association", "bilinear") | {f"fit_final_model/{model}"} | ANSWERS


def test_restated_settings_train_nothing_and_a_changed_one_reruns_its_model(study):
    def association_with(epochs):
        return {"models": ["mean", "cosine", {"name": "bilinear", "l2": 0, "epochs": epochs}, "fused"]}

    study.configure(
        results=str(study.results),
        embeddings=[{"path": str(shutil.copy(GLOVE, study.root)), "format": "vectors", "name": "starter-glove"}],
        knowledge=["starter-visual", "starter-commonsense"],
        association=association_with(epochs=3),
        fused={"embeddings": ["starter-glove"]},
    )
    assert study.pending() == ANSWERS | REPORT
    study.configure(association=association_with(epochs=4))
    assert study.pending() == jobs_of("association", "bilinear") | ANSWERS


def test_a_changed_source_reruns_its_dependents_even_if_the_file_in_between_is_lost(study):
    visual = Path(shutil.copy(RESOURCES / "starter" / "visual.csv", study.root))
    visual.write_text(visual.read_text().replace("zebra", "cobra"))
    study.configure(
        knowledge=["starter-commonsense", {"name": "starter-visual", "kind": "visual", "path": visual.name}]
    )
    (study.results / "tables" / "knowledge" / "starter-visual.parquet").unlink()  # as a killed job leaves it
    readers = {"read_knowledge/starter-visual", "index_edges/starter-visual"}
    edam = jobs_of("attributes", "vfm", "none") | jobs_of("attributes", "edam", "none")
    assert study.pending() == readers | edam | fused_jobs("norms", "association", "verification", "attributes")


def test_an_added_embedding_reruns_only_the_fused_models_that_read_it(study):
    study.configure(extra_embeddings=[{"name": "added", "path": str(GLOVE)}])
    new_ablation = "predict_test_items/ratings/starter-ratings/fused/all/ablations"
    assert {job for job in study.pending() if "added" not in job} == fused_jobs(*TASKS) | {new_ablation}
    study.configure(fused={"embeddings": ["starter-glove"]})
    scoring = {f"score_task/{task}" for task in TASKS}
    assert {job for job in study.pending() if "added" not in job} == scoring | ANSWERS | AGGREGATES


def test_a_model_replaced_in_the_mirror_reruns_what_depends_on_it(tmp_path):
    model = tmp_path / "mirror" / "tiny"
    model.mkdir(parents=True)
    (model / "config.json").write_text("{}")
    (model / "model.safetensors").write_text("first weights")
    study = Study(tmp_path, **SMALLEST, mirror="mirror", extra_embeddings=[{"name": "tiny", "model": "somebody/tiny"}])
    study.configure(norms={"models": ["knn-5"]})
    study.pretend_to_run()
    study.configure(mirror=(tmp_path / "mirror").rename(tmp_path / "moved").name)
    assert study.pending() == ANSWERS | REPORT
    (tmp_path / "moved" / "tiny" / "model.safetensors").write_text("other weights")
    encoding = {"download_model/tiny", "encode_common_words/tiny", "encode_dataset/tiny/norms/starter-norms"}
    for_queries = {"map_synset_words/tiny", "fit_final_model/norms/starter-norms/knn-5/tiny"} | ANSWERS
    assert study.pending() == encoding | for_queries | jobs_of("norms", "knn-5", "tiny")


def test_an_encoding_job_is_told_of_the_texts_that_are_still_to_be_encoded(tmp_path):
    def texts_to_come(job_name):
        with study.planned() as run:
            (job,) = (job for job in run.jobs() if name_of(job) == job_name)
            return [Path(path).stem for path in run.call_of(job)["arguments"]["texts_to_come"]]

    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "config.json").write_text("{}")
    study = Study(tmp_path, **SMALLEST, extra_embeddings=[{"name": "tiny", "model": "tiny"}])
    assert texts_to_come("encode_common_words/tiny") == ["common", "starter-norms"]
    study.pretend_to_run()
    shutil.copy(RESOURCES / "starter" / "norms.csv", tmp_path)
    study.configure(norms={"datasets": ["starter-norms", {"name": "lab", "path": "norms.csv"}]})
    assert texts_to_come("encode_dataset/tiny/norms/lab") == ["lab"]


def test_a_dropped_embedding_leaves_no_trace_and_the_folder_is_whole_without_the_cache(tmp_path, capsys):
    lines = gzip.decompress(GLOVE.read_bytes()).splitlines()
    (tmp_path / "short.txt").write_bytes(b"\n".join(b" ".join(line.split()[:21]) for line in lines))
    study = Study(tmp_path, **SMALLEST, cache="cache", extra_embeddings=[{"name": "shorty", "path": "short.txt"}])
    study.configure(norms={"models": ["knn-5"]})
    study.run("norms", "results/starter/metrics.csv", "results/starter/tables/wordnet/common.json", *INDEXES)
    study.pretend_to_run()  # the report and the manifest
    assert "shorty" in (study.results / "metrics.csv").read_text()

    study.configure(extra_embeddings=[])
    assert study.run() == {"score_task/norms"} | ANSWERS | AGGREGATES
    assert "shorty is dropped" in capsys.readouterr().err
    assert not list(study.results.glob("[mt]*/**/*shorty*"))
    for name in ("report.html", "metrics.csv", "manifest.json"):
        assert "shorty" not in (study.results / name).read_text()
    assert "shorty" not in set(pd.read_parquet(study.results / "predictions" / "norms.parquet")["embedding"])

    cache = Cache(tmp_path / "cache")
    assert "norms.csv" in [entry.label for entry in cache.listing()]
    cache.clear()
    assert cache.listing() == [] and study.pending() == set()
    assert "a bird" in lexiscope.load(study.results).properties("flamingo").to_csv()


def test_a_second_config_on_the_same_sources_reads_and_indexes_nothing(tmp_path, resources):
    """The fixtures have built the indexes as `evaluate` does, which shares its entries with the workflow."""
    files = [f"evidence/{name}.parquet" for name in resources.sources] + ["lexicon/starter-glove/synset-words.parquet"]
    study = Study(tmp_path)
    study.run(*(f"results/starter/{file}" for file in files))
    assert "from the cache" in (study.results / "logs" / "index_links.log").read_text()
    study.configure(results="other")
    study.run(*(f"other/{file}" for file in files))
    logs = list((tmp_path / "other" / "logs").rglob("*.log"))
    assert len(logs) == 9 and all("from the cache" in log.read_text() for log in logs)


def test_the_workflow_lints_clean(study, capfd):
    succeeded, _ = study.snakemake("--lint")
    assert succeeded and "in a good condition" in capfd.readouterr().err
