"""Building a stimulus set: pairs, find, and tables that go straight into an analysis."""

import csv
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope
from lexiscope.core import binary_tables
from lexiscope.queries.find.conditions import parse_conditions
from lexiscope.tasks.association.model import AssociationModel

STARTER = ROOT / "resources" / "starter"
NORMS = pd.read_csv(STARTER / "norms.csv").pivot_table("frequency", "concept", "property", fill_value=0)


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    """The starter, passed off as human data."""
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("stimuli") / "run"))


def cli(results, *arguments):
    return run_command(*arguments, "--results", results.run.folder.root)


def test_a_pair_has_every_measure_in_one_row(results):
    (row,) = results.pairs("dog", "cat", predicted=True).to_dict("records")
    dog = NORMS.loc["dog"]
    cat = NORMS.loc["cat"]
    evoked = results.evoke("dog", "cat")
    assert row["human_overlap"] == pytest.approx(dog @ cat / np.linalg.norm(dog) / np.linalg.norm(cat))
    assert [row["forward"], row["backward"]] == pytest.approx(evoked["score"].tolist())
    assert [row["human_forward"], row["human_backward"]] == evoked["human"].tolist()
    assert 0.8 < row["cosine_starter-glove"] < 1 and row["first_length"] == 3 and row["second_frequency"] > 4


def test_pairs_keep_their_rows_and_the_users_columns(results, tmp_path):
    (tmp_path / "p.csv").write_text(
        "Target;Prime;Condition\nduck;flamingo;a\ntruth;dog;b\nzebar;dog;a\nduck;flamingo;c\n"
    )
    frame = results.pairs(file=tmp_path / "p.csv")
    assert frame["first"].tolist() == ["flamingo", "dog", "dog", "flamingo"] and "".join(frame["Condition"]) == "abac"
    assert frame["status"].tolist() == ["ok", "ok", "unknown", "ok"] and frame["human_overlap"].isna().all()
    assert frame["overlap"].notna().tolist() == [True, False, False, True] and "outside" in frame["note"][1]
    assert frame["forward"].notna().tolist() == [True, True, False, True]


def test_overlap_is_on_the_scale_of_the_human_cosine(results, tmp_path):
    pd.DataFrame(combinations(NORMS.index[::3], 2), columns=["first", "second"]).to_csv(tmp_path / "p.csv", index=False)
    frame = results.pairs(file=tmp_path / "p.csv", predicted=True)
    assert frame["overlap"].corr(frame["human_overlap"]) > 0.8
    assert abs((frame["overlap"] - frame["human_overlap"])[frame["human_overlap"] > 0].mean()) < 0.03


def test_the_usual_measures_of_a_concept(results):
    zebra, flamingo = results.properties("zebra", "flamingo", top=1).to_dict("records")
    holders = (NORMS > 0).sum()[NORMS.loc["zebra"] > 0]
    assert (zebra["human_features"], zebra["human_distinctiveness"]) == pytest.approx(
        (len(holders), (1 / holders).mean())
    )
    assert (
        pd.isna(flamingo["human_features"]) and 7 < flamingo["features"] < 13 and 0 < flamingo["distinctiveness"] < 0.5
    )


@pytest.mark.parametrize("name", ["has_feathers", "Has feathers", "feather"])
def test_find_a_property(results, name):
    frame = results.find(name, top=12, predicted=True)
    assert frame["rank"].tolist() == list(range(1, 13)) and frame["score"].is_monotonic_decreasing
    birds = set(NORMS.index[NORMS["has_feathers"] > 0]) | {"flamingo", "goose", "bird"}
    assert frame["word"].isin(birds).sum() >= 10 and set(frame["property"]) == {"has_feathers"}
    assert frame["human"].notna().tolist() == frame["word"].isin(NORMS.index).tolist()


@pytest.mark.parametrize("name", ["featherless", "greenhouse", "roundabout"])
def test_a_word_that_only_starts_like_a_property_or_denies_it_is_unknown(results, name):
    with pytest.raises(lexiscope.LexiscopeError, match=f"unknown property '{name}'"):
        results.find(name)


@pytest.mark.parametrize("wording", ["has no feathers", "does not lay eggs"])
def test_find_a_negated_property_that_no_norms_have(results, tmp_path, wording):
    (tmp_path / "w.csv").write_text("word\nsparrow\nhammer\ntrust\n")
    frame = results.find(wording, file=tmp_path / "w.csv").set_index("word")
    assert frame["status"].to_dict() == {"hammer": "ok", "sparrow": "excluded", "trust": "outside"}
    assert frame.loc["hammer", "probability"] > 0.5 > frame.loc["sparrow", "probability"]


def test_find_names_a_substitute(results, tmp_path):
    (tmp_path / "w.csv").write_text("word\nowl\n")
    assert (
        "'feather' is taken as 'has feathers'" in cli(results, "find", "feather", "--file", tmp_path / "w.csv").stderr
    )
    assert "is taken as" not in cli(results, "find", "has", "feathers", "--file", tmp_path / "w.csv").stderr


def test_find_ranges_and_say_which_values_are_human(results):
    frame = results.find(where=["Concreteness > 6 and 3 <= length < 5", "frequency>=4"], top=500)
    without_cues = frame["word"].str.partition("_(")[0]
    assert without_cues.str.len().between(3, 4).all() and frame.eval("concreteness > 6 and frequency >= 4").all()
    human = pd.read_csv(STARTER / "ratings.csv").set_index("word")["concreteness"]
    is_human = frame["concreteness_source"] == "human"
    assert is_human.tolist() == frame["word"].isin(human.index).tolist() and 10 < is_human.sum() < len(frame)
    assert frame["concreteness"][is_human].tolist() == human[frame["word"][is_human]].tolist()
    assert results.find(where="length > 99")["word"].empty


def test_find_words_that_are_alike_but_not_associated(results):
    alike = set(results.find(like="dog")["word"])
    apart = set(results.find(like="dog", unassociated=True)["word"])
    assert "cat" in alike - apart and len(alike & apart) > 5 and not {"dog", "dogs"} & alike


def test_find_lists_all_of_a_file_that_has_the_property_and_nothing_else(results, tmp_path):
    (tmp_path / "w.csv").write_text("word\n" + "\n".join(NORMS.index))
    assert len(results.find(file=tmp_path / "w.csv", where="length < 99")) == len(NORMS)
    found = results.find("has wings", file=tmp_path / "w.csv", dataset="STARTER-NORMS").query("status == 'ok'")
    assert set(NORMS.query("has_wings > 0").index) <= set(found["word"]) and "dog" not in set(found["word"])
    with pytest.raises(lexiscope.LexiscopeError, match="unknown data set 'nonsense'"):
        results.find("has wings", dataset="nonsense")


def test_a_model_that_one_task_lacks_and_a_column_named_like_a_property(results, tmp_path):
    assert results.pairs("dog", "cat", model="kernel")["forward"].notna().all()
    (tmp_path / "w.csv").write_text("word,has_wings\nowl,yes\n")
    row = results.matrix(file=tmp_path / "w.csv").iloc[0]
    assert row["has_wings"] > 0.5 and row["input_has_wings"] == "yes"


def test_an_empty_answer_keeps_its_header(starter_run, tmp_path):
    run_command("find", "--where", "length < 2", "--results", starter_run, "--output", tmp_path / "none.csv")
    assert list(pd.read_csv(tmp_path / "none.csv"))[:2] == ["word", "sense"]


def test_find_searches_the_users_file(results, tmp_path):
    (tmp_path / "w.csv").write_text("word,list\nhammer,1\nzebar,2\nflamingo,3\ntruth,4\n")
    frame = results.find("flies", file=tmp_path / "w.csv")
    assert frame[["word", "list", "status"]].to_numpy().tolist() == [
        ["flamingo", 3, "ok"],
        ["hammer", 1, "excluded"],
        ["zebar", 2, "unknown"],
        ["truth", 4, "outside"],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--where", "__import__('os').system('touch x') > 0"], "Cannot read the condition"),
        (["--where", "concretness > 4"], "Did you mean 'concreteness'"),
        (["has_fethers"], "Did you mean 'has feathers'"),
        (["--unassociated"], "--like"),
        ([], "Say what to find"),
    ],
)
def test_find_names_the_mistake(results, arguments, message):
    done = cli(results, "find", *arguments)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


@given(st.text("ab1.<>=& and,-(", max_size=20))
def test_any_condition_is_parsed_or_refused(text):
    try:
        conditions = parse_conditions([text])
    except lexiscope.LexiscopeError as error:
        assert "Cannot read" in str(error)
    else:
        assert conditions
        assert all(condition.name in text and np.isfinite(condition.number) for condition in conditions)


@pytest.mark.parametrize(("value", "holding"), [(2, [False, True]), (3.5, [True, True]), (4, [True, False])])
def test_conditions_read_both_ways(value, holding):
    assert [condition.holds(value) for condition in parse_conditions(["2 < x ≤ 3,5"])] == holding


def test_workbooks_and_csv_keep_text_numbers_and_accents(results, tmp_path):
    (tmp_path / "w.csv").write_text(
        "word,id,rt,score,label\njar,007,-1.5,3,=1+1\ncafé,8,,4,año\x07\n", encoding="utf-8"
    )
    for suffix in ("xlsx", "csv"):
        assert not cli(
            results, "properties", "--file", tmp_path / "w.csv", "--top", 1, "--output", tmp_path / f"o.{suffix}"
        ).returncode
    header, *rows = openpyxl.load_workbook(tmp_path / "o.xlsx").active.rows
    jar, cafe = ({name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows)
    assert [jar[name].value for name in ("id", "rt", "input_score", "label")] == ["007", -1.5, 3, "=1+1"]
    assert jar["label"].data_type == "s" and 0 < jar["score"].value < 1 and cafe["word"].value == "café"
    assert (tmp_path / "o.csv").read_bytes().startswith(b"\xef\xbb\xbfword,")
    with (tmp_path / "o.csv").open(encoding="utf-8-sig") as file:
        assert [(row["rt"], row["label"]) for row in csv.DictReader(file)] == [("-1.5", "'=1+1"), ("", "año\x07")]


def test_parquet_is_written_in_parts_whose_first_rows_may_be_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(binary_tables, "CELLS_PER_BLOCK", 4)
    records = [{"a": None, "b": None}] * 40 + [{"a": 1, "b": ["x"]}] * 3 + [{"a": 0.5, "b": []}]
    binary_tables.write_parquet(iter(records), tmp_path / "p")
    frame = pd.read_parquet(tmp_path / "p")
    assert frame["a"].sum() == 3.5 and len(frame) == 44 and list(frame["b"][40]) == ["x"]
    assert list(tmp_path.iterdir()) == [tmp_path / "p"]


def test_a_long_list_does_not_flood_the_terminal_with_notes(results, tmp_path):
    done = cli(results, "properties", "jar", *(f"zzq{n}" for n in range(50)), "--output", tmp_path / "out.csv")
    assert done.stderr.count("zzq") == 20 and "30 more notes" in done.stderr
    assert pd.read_csv(tmp_path / "out.csv")["note"].str.contains("zzq").sum() == 50


def test_the_terminal_shows_plain_words(results):
    assert "has feathers" in cli(results, "properties", "flamingo").stdout
    assert "has_feathers" in cli(results, "properties", "flamingo", "--format", "csv").stdout


def test_the_short_list_holds_the_strongest_associates(results):
    final = results.run.final_model("association", AssociationModel)
    items = final.model.items
    everything = np.arange(len(items))
    scorer = final.model.scorer(items, final.resources)
    kept = []
    for cue in range(0, len(items), 25):
        strongest = np.argsort(-scorer.expected_strengths(np.full(len(items), cue), everything))[:5]
        (shortlist,) = scorer.shortlists(np.array([cue]), "forward", everything, 5)
        kept += np.isin(strongest, shortlist).tolist()
    assert len(shortlist) < len(items) / 2 and np.mean(kept) > 0.9


def test_a_search_is_not_changed_by_those_before_it(results):
    searches = [
        {"where": "concreteness > 5 and length < 6"},
        {"like": "dog", "where": "valence < 5"},
        {"property": "has feathers", "where": "concreteness > 3"},
        {"property": "has feathers", "where": "length < 6"},
        {"property": "has feathers", "model": "kernel"},
        {"where": "length = 4", "offensive": True, "top": 5000},
        {"where": "length = 4", "top": 5000},
    ]
    for search in searches:
        as_first_search = lexiscope.load(results.run.folder.root).find(**search)
        pd.testing.assert_frame_equal(results.find(**search), as_first_search, atol=1e-5)
