"""Folders that earlier releases made keep answering, and are brought up to date by their own configs."""

import json
import re
import shutil
import signal
import subprocess
import sys

import pytest
from folders import contents, unpack_frozen, write_file
from in_process import OwnConfigStudy

import lexiscope
from lexiscope.runs.manifest import FORMAT_VERSION

USERS_FILES = ["analyses/norms-for-paper.parquet", "models/mine/probe.npz", "benchmarks/mine.tsv"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, in which no model has been refitted yet."""
    monkeypatch.setenv("LEXISCOPE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def ask(results, released_answer):
    query, *words = released_answer["query"].split()
    top = {"top": 3} if query in ("properties", "evoke") else {}
    weak_guesses = {"predicted": True} if query == "evoke" else {}
    return getattr(results, query)(*words, model=released_answer["model"], **top, **weak_guesses)


def test_format_2_gives_its_releases_answers_and_refits_only_the_model_whose_signals_have_changed(tmp_path, capsys):
    folder = unpack_frozen(2, tmp_path)
    before = contents(folder.root)
    results = lexiscope.load(tmp_path / "results")
    for released in json.loads((tmp_path / "answers.json").read_text()):
        frame = ask(results, released)
        assert frame[released["column"]].tolist() == released["answers"], released
        # The fused model of ratings is refitted, and advises that of attributes.
        rests_on_refit = released["model"] == "fused" and released["query"].startswith(("ratings", "explain"))
        tolerance = 0.3 if rests_on_refit else 1e-3
        assert frame["score"].tolist() == pytest.approx(released["scores"], abs=tolerance), released
    assert results.pairs("zebra", "horse")["overlap"].notna().all()
    assert re.findall(r"Refitting (\w+) on (\w+)", capsys.readouterr().err) == [("fused", "scales")]
    assert contents(folder.root) == before


def assert_mostly_alike(answers, released_answers):
    """A refitted fused model has other signals and other random numbers, so near ties may fall the other way."""
    assert len(set(answers) & set(released_answers)) >= 0.75 * len(set(released_answers)), released_answers


def test_every_model_of_format_1_is_refitted_once_and_the_folder_is_untouched(tmp_path, capsys):
    folder = unpack_frozen(1, tmp_path)
    before = contents(folder.root)
    for _ in range(2):
        capsys.readouterr()
        results = lexiscope.load(tmp_path / "results")
        for released in json.loads((tmp_path / "answers.json").read_text()):
            frame = ask(results, released)
            if released["model"] == "fused":
                assert_mostly_alike(frame[released["column"]], released["answers"])
            else:
                assert set(frame[released["column"]]) == set(released["answers"]), released
                assert frame["score"].tolist() == pytest.approx(released["scores"], abs=0.02), released
    assert "Refitting" not in capsys.readouterr().err
    assert results.contrast("zebra", "horse")["dataset"][0] == "triples"
    assert len(results.similarity("zebra", "horse"))
    assert contents(folder.root) == before


def test_a_kill_during_the_refit_loses_nothing(tmp_path):
    folder = unpack_frozen(1, tmp_path)
    before = contents(folder.root)
    command = [sys.executable, "-m", "lexiscope", "properties", "flamingo"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as query:
        assert "Refitting" in query.stderr.readline()
        query.send_signal(signal.SIGKILL)
    assert "a_bird" in set(lexiscope.load(folder.root).properties("flamingo")["property"])
    assert contents(folder.root) == before


def test_format_1_answers_where_no_cache_can_be_written(tmp_path, cache):
    cache.write_text("a file, where the folder would be")
    results = lexiscope.load(unpack_frozen(1, tmp_path).root)
    assert results.properties("flamingo", model="kernel")["status"].eq("ok").all()


@pytest.mark.parametrize("version", [1, 2])
def test_its_own_config_brings_it_up_to_date_and_spares_the_users_files(tmp_path, version):
    folder = unpack_frozen(version, tmp_path)
    mine = {write_file(folder.root / name): b"mine" for name in USERS_FILES}
    fewer_models = [
        "norms={models: [kernel]}",
        "ratings={models: [mean]}",
        "association={models: [mean]}",
        "attributes={models: [edam]}",
    ]
    OwnConfigStudy(tmp_path, "lab.yaml").run("--config", *fewer_models)
    assert json.loads(folder.manifest.read_text())["format_version"] == FORMAT_VERSION
    assert lexiscope.load(folder.root).properties("flamingo")["model"].eq("kernel").all()
    assert not list(folder.root.glob("[met]*/**/fused"))
    assert not (folder.root / "exports").exists()
    assert mine.items() <= contents(folder.root).items()


@pytest.mark.parametrize(("archive", "top"), [("format-1.tar.gz", 5), ("format-2.tar.xz", 10)])
def test_a_released_starter_folder_answers_and_belongs_to_its_config(real_data, tmp_path, archive, top):
    shutil.unpack_archive(real_data / "released" / archive, tmp_path / "results", filter="data")
    name = archive.partition(".")[0]
    results = lexiscope.load(tmp_path / "results" / name)
    released = json.loads((tmp_path / "results" / "answers.json").read_text())

    def assert_as_released(frame, column, rows):
        differences = (frame["score"] - [row["score"] for row in rows]).abs()
        if name == "format-1":  # whose models are fitted anew, as today's
            assert_mostly_alike(frame[column], [row[column] for row in rows])
            assert differences.mean() < 0.05
        else:
            assert set(frame[column]) == {row[column] for row in rows}
            assert differences.max() < 1e-3

    words = ["flamingo", "mango", "saxophone"]
    assert_as_released(results.properties(words, top=top), "property", released["properties"])
    assert_as_released(results.evoke("trust", top=top, predicted=True), "target", released["evoke"])
    if "ratings" in released:
        ratings = results.ratings(words)  # by a refitted model
        assert ratings["scale"].tolist() == [row["scale"] for row in released["ratings"]]
        assert ratings["score"].tolist() == pytest.approx([row["score"] for row in released["ratings"]], abs=0.3)
    assert results.explain("zebra", "horse", "stripes")["discriminative"][0]

    shutil.move(tmp_path / "results" / f"{name}.yaml", tmp_path)
    assert "write_manifest" in OwnConfigStudy(tmp_path, "configs/starter.yaml", f"{name}.yaml").pending()
