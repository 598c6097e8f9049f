"""`properties`, `statements` and `contrast` say what is true of a thing, in plain phrases."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope
from lexiscope.language.english import English
from lexiscope.queries.traits.definitions import MOST_WORDS, DefinitionParser, terms_denied_by
from lexiscope.queries.traits.edges import EdgeWriter
from lexiscope.queries.traits.grammar import as_phrase, as_statement

NORMS = pd.read_csv(ROOT / "resources" / "starter" / "norms.csv")
CONCEPTS = sorted(set(NORMS["concept"]))


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.fixture(scope="module")
def peoples(starter_run, tmp_path_factory):
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("traits") / "run"))


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


@pytest.mark.parametrize(
    ("gloss", "phrases"),
    [
        ("a deep pan with a handle; used for cooking", ["is a pan", "has a handle", "is used for cooking", "is deep"]),
        ("a nail with a sharp point and a large head", ["is a nail", "has a sharp point", "has a large head"]),
        ("any of various mammals of Asia that usually hunt in packs", ["is a mammal", "hunts in packs"]),
        ("an aircraft without a pilot", ["is an aircraft", "has no pilot"]),
        ("a shop selling food", ["is a shop", "sells food"]),
        ("a person whose occupation is to serve at table", ["is a person", "serves at table"]),
        ("a place where planes land", ["is a place where planes land"]),
        ("red or black berries of the genus Rubus", ["is a berry"]),
        ("a building formerly occupied by a ruler", ["is a building"]),
        ("a push button that rings", ["is a push button", "rings"]),
        ("bedding made of cloth", ["is bedding", "is made of cloth"]),
        ("a floor covering made of wool", ["is a floor covering", "is made of wool"]),
        ("a canoe; used by Eskimos", ["is a canoe"]),
        ("an instrument; seated player holds it", ["is an instrument"]),
        ("informal terms for a tooth", []),
        ("Alternative spelling of colour", []),
        ("a large spotted feline", ["is a feline", "is large", "is spotted"]),
        ("A light, silvery metal", ["is a metal", "is light", "is silvery"]),
        ("A sour liquid made from wine", ["is a liquid", "is made from wine", "is sour"]),
        ("a mineral common in rocks", ["is a mineral", "is common in rocks"]),
        ("utility for a town", ["is a utility", "is for a town"]),
        ("any of various birds of prey noted for their broad wings", ["is a bird of prey noted for its broad wings"]),
        ("a tool that allows a worker with cold hands or with very large and heavy gloves to cut", ["is a tool"]),
    ],
)
def test_a_definition_becomes_phrases(english, gloss, phrases):
    assert [phrase.text for phrase in DefinitionParser(english).phrases(gloss)] == phrases


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("a the red bird birds with without that and or , ; ( ) used for flying is of".split())))  # noqa: SIM905
def test_any_definition_gives_short_phrases(results, words):
    for phrase in DefinitionParser(results.run.english()).phrases(" ".join(words)):
        assert 0 < len(phrase.text.split()) <= MOST_WORDS + 2


def test_a_definition_denies_what_it_says_is_lacking(english):
    assert terms_denied_by(english.synset("slug.n.07"), english) == {"shell"}
    assert "tail" in terms_denied_by(english.synset("frog.n.01"), english)
    assert terms_denied_by(english.synset("snail.n.01"), english) == set()


@pytest.mark.parametrize(
    ("word", "text", "sentence"),
    [
        ("camel", "has a hump", "A camel has a hump."),
        ("owl", "a bird", "An owl is a bird."),
        ("scissors", "used for cutting", "Scissors are used for cutting."),
        ("peas", "grows in gardens", "Peas grow in gardens."),
        ("coffee", "is hot", "Coffee is hot."),
        ("unicycle", "rolls", "A unicycle rolls."),
        ("sofa", "furniture", "A sofa is furniture."),
        ("lion", "lives in africa", "A lion lives in Africa."),
        ("carrot", "grows in fields", "A carrot grows in fields."),
    ],
)
def test_a_property_becomes_a_sentence(english, word, text, sentence):
    assert as_statement(english.item(word), as_phrase(text), english) == sentence


@pytest.mark.parametrize(
    ("word", "relation", "value", "phrase"),
    [
        ("ladder", "UsedFor", "climb wall", "is used to climb walls"),
        ("kitchen", "UsedFor", "preparing food", "is used for preparing food"),
        ("nurse", "CapableOf", "care for patient", "can care for patients"),
        ("cloud", "AtLocation", "sky", "is found in the sky"),
        ("doctor", "AtLocation", "at hospital", "is found at a hospital"),
        ("taxi", "AtLocation", "any town", "is found in any town"),
        ("wasp", "CapableOf", "inflict painful", None),
        ("laptop", "AtLocation", "at my desk", None),
        ("waiter", "AtLocation", "resturant", None),
        ("coffee", "HasProperty", "serve hot", None),
        ("tractor", "AtLocation", "farm", "is found on a farm"),
        ("tractor", "HasA", "wheel", None),
        ("frog", "MadeOf", "meat", None),
    ],
)
def test_an_edge_becomes_a_phrase_or_is_left_out(english, word, relation, value, phrase):
    assert EdgeWriter(english).phrase(english.item(word).sense, relation, value) == phrase


def test_no_guess_is_shown_that_verify_denies(results, tmp_path):
    def denied_count(**options):
        guesses = results.properties(CONCEPTS[::3], top=30, **options).query("source == 'predicted'")
        guesses[["word", "property"]].to_csv(tmp_path / "guesses.csv", index=False)
        return results.verify(file=tmp_path / "guesses.csv")["answer"].eq("no").sum()

    assert denied_count(predicted=True) > 0
    assert denied_count() == denied_count(dataset="starter-norms") == 0


def test_a_definition_gives_properties_that_the_norms_lack(results):
    frame = results.properties("flamingo", "jar", top=30)
    new = frame.query("source == 'evidence'")
    assert len(new) and not new["property"].isin(NORMS["property"]).any() and new["score"].isna().all()
    assert all(row.evidence and row.because for row in new.itertuples())
    for options in ({"predicted": True}, {"dataset": "starter-norms"}):
        assert results.properties("flamingo", "jar", top=30, **options)["property"].isin(NORMS["property"]).all()


def test_what_people_listed_comes_first_with_its_distinctiveness(peoples):
    listed = NORMS.query("concept == 'camel'").sort_values("frequency", ascending=False)
    frame = peoples.properties("camel", top=len(listed))
    assert set(frame["property"]) == set(listed["property"]) and frame["human"].is_monotonic_decreasing
    expected = 1 / NORMS["property"].value_counts()[frame["property"]]
    assert frame["property_distinctiveness"].tolist() == pytest.approx(expected.tolist(), abs=1e-4)


def test_statements_are_true_or_false_as_they_say(peoples):
    frame = peoples.statements(CONCEPTS[::2], top=6).query("status == 'ok'")
    assert frame.groupby(["word", "answer"]).size().max() == 3
    assert frame["statement"].str.fullmatch(r"[A-Z].*\.").all() and frame["distinctiveness"].between(0, 1).all()
    listed = set(zip(NORMS["concept"], NORMS["property"].str.replace("_", " ").map(as_phrase), strict=True))
    is_listed = pd.Series([pair in listed for pair in zip(frame["word"], frame["property"], strict=True)], frame.index)
    assert is_listed[frame["answer"] == "yes"].mean() > 0.5
    assert (frame["answer"] == "no").sum() > 20 and not is_listed[frame["answer"] == "no"].any()


def test_every_word_of_statements_gets_a_row(results, starter_run):
    frame = results.statements("trust", "qqq", "eagle", top=1)
    assert frame["status"].tolist() == ["outside", "unknown", "ok"] and frame["note"][:2].notna().all()
    assert "An eagle " in run_command("statements", "eagle", "--results", starter_run).stdout


def test_contrast_gives_phrases_that_only_one_word_has(peoples):
    sides = peoples.contrast("eagle", "penguin").groupby("side")["property"].agg(set)
    assert "flies" in sides["eagle"] and "is a bird" in sides["both"]
    assert sides["eagle"].isdisjoint(sides["penguin"] | sides["both"])


def test_both_words_of_a_contrast_get_a_side(results):
    for first, second in [("lemon", "lime"), ("jacket", "coat"), ("cup", "mug"), ("violin", "cello")]:
        assert {first, second} <= set(results.contrast(first, second)["side"])


def test_two_words_are_compared_in_the_senses_that_suit_each_other(results):
    beside_keyboard = results.contrast("mouse", "keyboard").iloc[0]
    assert beside_keyboard["first_sense"] == "mouse.n.04" and "mouse.n.01" in beside_keyboard["note"]
    assert results.contrast("mouse", "rabbit")["first_sense"][0] == "mouse.n.01"
    assert results.contrast("mouse.n.01", "keyboard")["first_sense"][0] == "mouse.n.01"


def test_an_attribute_keeps_a_word_in_the_sense_that_has_it(results):
    assert results.explain("mouse", "keyboard", "button")["pivot_sense"][0] == "mouse.n.04"
    assert results.explain("mouse", "keyboard", "tail")["pivot_sense"][0] == "mouse.n.01"
