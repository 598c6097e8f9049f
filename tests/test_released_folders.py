"""Folders that earlier releases made keep answering."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from project import ROOT, Project

import lexiscope


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    project = Project(tmp_path / "old project")
    shutil.unpack_archive(ROOT / "tests" / "frozen" / "format-1.tar.xz", project.root, filter="data")
    project.results = project.root / "results" / "lab"
    monkeypatch.setenv("LEXISCOPE_CACHE", str(project.cache))
    return project


def test_every_model_gives_its_releases_answers_and_the_folder_is_untouched(frozen, capsys):
    before = contents(frozen.results)
    for _ in range(2):
        capsys.readouterr()
        results = lexiscope.load(frozen.results.parent)
        for old in json.loads((frozen.root / "answers.json").read_text()):
            query, *words = old["query"].split()
            frame = getattr(results, query)(*words, model=old["model"], top=3)
            assert set(frame[old["column"]]) == set(old["answers"]), old
            if old["model"] != "fused":  # whose signals have changed
                assert frame["score"].tolist() == pytest.approx(old["scores"], abs=0.02), old
    assert "Refitting" not in capsys.readouterr().err
    assert results.contrast("zebra", "horse")["dataset"][0] == "triples" and len(results.similarity("zebra", "horse"))
    assert contents(frozen.results) == before


def test_a_kill_during_the_refit_loses_nothing(frozen):
    before = contents(frozen.results)
    command = [sys.executable, "-m", "lexiscope", "properties", "flamingo"]
    query = subprocess.Popen(command, cwd=frozen.root, stderr=subprocess.PIPE, text=True)
    assert "Refitting" in query.stderr.readline()
    os.kill(query.pid, signal.SIGKILL)
    query.wait()
    assert "a bird" in frozen.lexiscope("properties", "flamingo") and contents(frozen.results) == before


def test_it_answers_where_no_cache_can_be_written(frozen):
    frozen.cache.write_text("a file, where the folder would be")
    assert lexiscope.load(frozen.results).properties("flamingo", model="kernel")["status"].eq("ok").all()


def test_its_own_config_brings_it_up_to_date_and_no_other_replaces_it(frozen):
    config = (frozen.root / "lab.yaml").read_text()
    (frozen.root / "other").mkdir()
    (frozen.root / "other" / "lab.yaml").write_text(config.replace("path: norms.csv", "path: pairs.csv"))
    assert "holds another study" in frozen.lexiscope("run", "--configfile", "other/lab.yaml", succeeds=False)
    fewer = ("--config", "norms={models: [kernel]}", "association={models: [cosine]}", "attributes={models: [edam]}")
    frozen.lexiscope("run", "--configfile", "lab.yaml", *fewer)
    assert json.loads((frozen.results / "manifest.json").read_text())["format_version"] == 2
    assert not list(frozen.results.glob("[met]*/**/fused")) and not (frozen.results / "exports").exists()


def test_the_released_starter_folder(real_data, tmp_path):
    shutil.unpack_archive(real_data / "released" / "format-1.tar.gz", tmp_path, filter="data")
    old, results = json.loads((tmp_path / "answers.json").read_text()), lexiscope.load(tmp_path / "format-1")
    answers = {
        "properties": ("property", results.properties("flamingo", "mango", "saxophone", top=5)),
        "evoke": ("target", results.evoke("trust", top=5)),
        "explain": ("discriminative", results.explain("zebra", "horse", "stripes")),
    }
    for query, (column, frame) in answers.items():
        assert set(frame[column]) == {row[column] for row in old[query]}
        assert query == "explain" or frame["score"].tolist() == pytest.approx(
            [row["score"] for row in old[query]], abs=0.06
        )
