"""What users give a query: extreme numbers, their files' layouts, control characters, and Ctrl-C."""

import json

import pandas as pd
import pytest
from querying import run_command

import lexiscope
from lexiscope.queries.reading_options import parse_columns
from lexiscope.queries.run import Run

HUGE = 10**22
ESCAPE = "\x1b]0;title\x07\x1b[2J\x9b"


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.mark.parametrize(
    "query", ["properties jar", "neighbors jar", "evoke dog", "contrast apple banana", "senses bat"]
)
def test_a_huge_top_gives_all_rows(results, starter_run, query):
    name, *words = query.split()
    done = run_command(name, *words, "--top", HUGE, "--format", "json", "--results", starter_run)
    assert len(json.loads(done.stdout)) == len(getattr(results, name)(*words, top=5000)) > 1


@pytest.mark.parametrize("wanted", [None, "flies"])
def test_a_huge_top_finds_all_words(results, wanted):
    found = results.find(wanted, where="length = 3 and frequency > 4", top=HUGE)
    assert len(found) == len(results.find(wanted, where="length = 3 and frequency > 4", top=5000)) > 1


def test_top_is_checked_in_python_too(results):
    with pytest.raises(lexiscope.LexiscopeError, match="1 or more"):
        results.find(where="length < 4", top=0)


def test_a_query_can_name_its_columns(results, starter_run, tmp_path):
    file = tmp_path / "pairs.csv"
    file.write_text("type,en_target,en_cue\nrelated,cat,dog\nunrelated,jar,zebra\n")
    frame = results.pairs(file=file, columns={"first": "en_cue", "second": "en_target"})
    assert frame[["first", "second", "type"]].iloc[0].tolist() == ["dog", "cat", "related"]
    options = ["--columns", "first=en_cue,second=en_target", "--format", "json", "--results", starter_run]
    records = json.loads(run_command("pairs", "--file", file, *options).stdout)
    assert [record["first"] for record in records] == ["dog", "zebra"]
    with pytest.raises(lexiscope.LexiscopeError, match="frist"):
        results.pairs(file=file, columns={"frist": "en_cue", "second": "en_target"})


def test_a_query_can_name_its_encoding(results, starter_run, tmp_path):
    file = tmp_path / "words.csv"
    file.write_bytes("word,translation\ndog,собака\n".encode("koi8-r"))
    assert results.senses(file=file, encoding="koi8-r", top=1)["translation"].tolist() == ["собака"]
    options = ["--encoding", "koi8-r", "--format", "csv", "--results", starter_run]
    assert "собака" in run_command("senses", "--file", file, *options).stdout


def test_the_columns_option():
    assert parse_columns(["First = a, b,second=c=d", "pos=e"]) == {"first": "a, b", "second": "c=d", "pos": "e"}
    with pytest.raises(lexiscope.LexiscopeError, match="NAME=HEADER"):
        parse_columns(["en_cue"])


def test_options_for_a_file_need_one(results):
    with pytest.raises(lexiscope.LexiscopeError, match="--file"):
        results.properties("jar", columns={"word": "stimulus"})


def test_words_may_be_named_listed_or_a_series(results):
    assert results.explain(attribute="stripes", pivot="zebra", comparison="horse")["discriminative"][0]
    assert results.senses(word="jar", top=1)["word"].tolist() == ["jar"]
    frame = results.senses(["jar", "cup"], "dog", pd.Series(["cat", None]), None, top=1)
    assert frame["word"].tolist() == ["jar", "cup", "dog", "cat", "", ""]
    with pytest.raises(lexiscope.LexiscopeError, match="Give either CUE"):
        results.evoke(target="cat")


@pytest.mark.parametrize(
    "arguments",
    [
        ["matrix", "--file", "words.csv"],
        ["properties", "--file", "words.csv"],
        ["properties", "--file", "words.csv", "--format", "json"],
        ["pairs", "--file", "words.csv"],
        ["properties", "--file", "words.csv", "--columns", f"word=a{ESCAPE}"],
        ["properties", "--file", f"absent{ESCAPE}.csv"],
        ["properties", "jar", "--model", ESCAPE],
        ["properties", "jar", "--top", ESCAPE],
        ["properties", "jar", f"--{ESCAPE}"],
        ["senses", "bat", "--in", f"The bat {ESCAPE} flew."],
        ["find", f"flies{ESCAPE}"],
        ["find", "--like", ESCAPE],
        [ESCAPE],
    ],
)
def test_control_characters_never_reach_the_terminal(starter_run, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text(f"word,{ESCAPE}note,pos\njar,{ESCAPE},{ESCAPE}\n", encoding="utf-8")
    done = run_command(*arguments, "--results", starter_run, on_terminal=True)
    shown = done.stdout + done.stderr
    assert shown
    assert not [sequence for sequence in ("\x1b]", "\x1b[2J", "\x07", "\x9b") if sequence in shown]


def test_ctrl_c_is_one_line_and_leaves_no_file(starter_run, tmp_path, monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Run, "final_model", interrupt)
    done = run_command("properties", "jar", "--output", tmp_path / "out.csv", "--results", starter_run)
    assert done == (130, "", "Interrupted.\n")
    assert not list(tmp_path.iterdir())
