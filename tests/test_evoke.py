"""`evoke` gives people's responses first, in the sense that is meant, and guesses only in the gaps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from querying import copy_as_human_data

import lexiscope
from lexiscope.queries.association.guesses import Corroboration
from lexiscope.queries.tact import Tact

LINKS = pd.read_csv(ROOT / "resources" / "starter" / "association.csv")
WEAKEST_GUESS = LINKS["strength"].min() / 2


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    """The starter, passed off as human data."""
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("evoke") / "run"))


@pytest.fixture(scope="module")
def all_rows(results, tmp_path_factory):
    file = tmp_path_factory.mktemp("cues") / "cues.csv"
    pd.DataFrame({"cue": sorted({*LINKS["cue"], *LINKS["target"]})}).to_csv(file, index=False)
    return results.evoke(file=file, top=30, offensive=True)


def targets(frame, direction="forward"):
    return frame[frame["direction"] == direction]["target"].tolist()


@pytest.mark.parametrize(("direction", "ends"), [("forward", ["cue", "target"]), ("backward", ["target", "cue"])])
def test_peoples_links_come_first_and_strongest_first(all_rows, direction, ends):
    rows = all_rows[all_rows["direction"] == direction]
    human = rows[rows["source"] == "human"]
    assert sorted(human[[*ends, "human"]].itertuples(index=False)) == sorted(LINKS.itertuples(index=False))
    for _, ranking in rows.groupby("cue"):
        assert ranking["human"].fillna(-1).is_monotonic_decreasing
    assert human["score"].notna().all()


def test_a_guess_is_strong_enough_and_never_against_peoples_data(all_rows):
    guesses = all_rows[all_rows["source"] == "predicted"]
    assert len(guesses) > 50 and guesses["human"].isna().all() and (guesses["score"] > WEAKEST_GUESS).all()
    cues = guesses["cue"].where(guesses["direction"] == "forward", guesses["target"])
    assert not cues.isin(LINKS["cue"]).any()


def test_predicted_ranks_by_the_model_alone(results):
    frame = results.evoke("dog", top=20, predicted=True)
    forward = frame[frame["direction"] == "forward"]
    assert len(frame) == 40 and set(frame["source"]) == {"predicted"}
    assert forward["score"].is_monotonic_decreasing and (forward["human"] == 0).any()
    assert set(results.evoke("dog", "cat", predicted=True)["source"]) == {"predicted"}
    assert set(results.evoke("dog", "cat")["source"]) == {"human"}


def test_model_labelled_data_are_not_peoples(starter_run):
    frame = lexiscope.load(starter_run).evoke("dog")
    assert set(frame["source"]) == {"predicted"} and frame["human"].isna().all()


def test_no_compound_of_the_word_is_guessed(results):
    assert "baseball" in targets(results.evoke("football", top=400, predicted=True))
    assert "baseball" not in targets(results.evoke("ball", top=400, predicted=True))


@pytest.mark.parametrize(
    ("word", "sentence"), [("bat (baseball)", None), ("bat.n.05", None), ("bat", "He hit the ball with a bat.")]
)
def test_a_chosen_sense_keeps_only_the_responses_that_fit_it(results, word, sentence):
    frame = results.evoke(word, sentence=sentence)
    said = targets(frame[frame["source"] == "human"])
    assert "ball" in said and not {"cave", "vampire"} & set(frame["target"])
    assert "bare word" in frame["note"][0]


def test_a_link_in_another_sense_has_no_human_strength(results):
    assert results.evoke("bat (animal)", "cave")["human"][0] == 0.07
    assert results.evoke("bat (animal)", "ball")["human"].isna().all()
    assert results.pairs("ball", "bat (animal)")["forward_source"][0] == "predicted"


def test_a_guess_must_be_borne_out_by_the_definition(resources):
    asked = resources.language.item("trumpet")
    guesses = [resources.language.item(word) for word in ("saxophone", "brass", "trombone", "truck", "river")]
    is_strong = np.ones(len(guesses), bool)
    assert Corroboration(resources).bears_out(guesses, is_strong, asked).tolist() == [True, True, True, False, False]


def test_weak_guesses_alone_show_nothing_of_a_word_without_a_definition(resources):
    undefined = replace(resources.language.item("trumpet"), sense=None)
    guesses = [resources.language.item("trombone"), resources.language.item("saxophone")]
    assert Corroboration(resources).bears_out(guesses, np.array([False, True]), undefined)[1]
    assert not Corroboration(resources).bears_out(guesses, np.array([False, False]), undefined).any()


def test_a_list_is_refused_where_one_word_is_wanted(results):
    with pytest.raises(lexiscope.LexiscopeError, match="not a list"):
        results.evoke(["dog", "cat"])


def test_a_note_says_when_one_of_peoples_links_is_withheld(results, monkeypatch):
    assert results.evoke("dog")["note"].isna().all()
    monkeypatch.setattr(Tact, "allows", lambda tact, answer, asked, was_said: answer.word != "cat")
    frame = results.evoke("dog")
    assert "cat" not in set(frame["target"]) and "--offensive" in frame["note"][0]
