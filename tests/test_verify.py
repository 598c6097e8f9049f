"""The query `verify`: people's word comes first, and every answer has its reason."""

import json

import pandas as pd
import pytest
from querying import copy_as_human_data, run_command

import lexiscope


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("verify") / "run"))


def ask(results, word, wording, **options):
    return results.verify(word, wording, **options).iloc[0]


def test_peoples_judgement_decides_and_leaves_the_score_alone(results):
    said = ask(results, "penguin", "Can it fly?")
    guessed = ask(results, "penguin", "can fly", predicted=True)
    assert (said["answer"], said["source"], said["human"]) == ("no", "human", 0)
    assert "People judged" in said["explanation"] and "People" not in guessed["explanation"]
    assert (guessed["source"], guessed["human"], guessed["score"]) == ("predicted", 0, said["score"])
    assert guessed["score"] > 0.3


def test_where_people_were_undecided_the_answer_is_unsure(results):
    row = ask(results, "cucumber", "is a fruit")
    assert (row["answer"], row["source"], row["human"]) == ("unsure", "human", 0.5)


def test_listed_properties_answer_where_nobody_judged(results):
    row = ask(results, "camel", "Does it have a hump?")
    assert (row["answer"], row["source"]) == ("yes", "human") and "People listed" in row["explanation"]
    assert ask(results, "camel", "has no hump")["answer"] == "no"


def test_model_labelled_data_is_never_called_peoples(starter_run):
    row = ask(lexiscope.load(starter_run), "penguin", "can fly")
    assert row["source"] != "human" and pd.isna(row["human"]) and "People" not in row["explanation"]


@pytest.mark.parametrize(("word", "answer", "opposite"), [("goose", "yes", "no"), ("ladder", "no", "yes")])
def test_a_new_word_is_answered_from_similar_ones_and_negation_turns_the_answer(results, word, answer, opposite):
    affirmed = ask(results, word, "has feathers")
    denied = ask(results, word, "doesn't have feathers")
    assert (affirmed["answer"], denied["answer"], affirmed["source"]) == (answer, opposite, "predicted")
    assert affirmed["score"] + denied["score"] == pytest.approx(1, abs=1e-3)
    assert "Among similar things" in affirmed["explanation"]


def test_the_dictionary_says_what_kind_of_thing_a_word_is(results):
    row = ask(results, "frog", "is an amphibian")
    assert row["answer"] != "no" and "wordnet" in row["explanation"]


def test_a_file_keeps_every_row_with_its_status(results, tmp_path):
    path = tmp_path / "pairs.csv"
    pairs = ["fox,has fur,a", "anger,is large,b", "xqzv,is red,c", "fox,has xqzv,d", "fox,?,e", f"fox,{'a ' * 200},f"]
    path.write_text("\n".join(["word,property,id", *pairs]))
    rows = results.verify(file=path)
    assert list(rows["id"]) == list("abcdef")
    assert list(rows["status"]) == ["ok", "outside", *["unknown"] * 4]
    assert rows["answer"][1:].isna().all() and rows["note"][1:].notna().all()


def test_the_command_gives_the_documented_keys(starter_run):
    done = run_command("verify", "goose", "can fly", "--results", starter_run, "--format", "json")
    (row,) = json.loads(done.stdout)
    assert list(row)[:8] == ["word", "sense", "property", "score", "answer", "source", "human", "explanation"]
    assert "WORD, PROPERTY" in run_command("verify", "goose", "--results", starter_run).stderr
