"""Offensive words and senses are recognised, and so are links that insult a group of people."""

from types import SimpleNamespace

import pytest

from lexiscope.language.affixes import share_a_stem
from lexiscope.language.english import English
from lexiscope.language.offence import is_offensive
from lexiscope.modelling.resources import Resources
from lexiscope.queries.tact import Tact
from lexiscope.queries.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


@pytest.mark.parametrize("text", ["sleep_together.v.01", "rape.v.01", "bitch", "bitchy", "whore", "dipshit"])
def test_offensive_words_and_senses_are_known(english, text):
    assert is_offensive(english.item(text))


@pytest.mark.parametrize("text", ["woman", "kick.v.01", "donkey", "rooster", "buttocks", "grape", "snigger"])
def test_a_plain_word_is_not_offensive_for_having_a_coarse_synonym(english, text):
    assert not is_offensive(english.item(text))


@pytest.mark.parametrize(
    ("answer", "asked", "was_said", "is_withheld"),
    [
        ("sex", "girl", False, True),
        ("sex", "girl", True, False),
        ("sex", "condom", False, False),
    ],
)
def test_only_a_guess_that_embarrasses_is_withheld(english, answer, asked, was_said, is_withheld):
    assert english.is_unwelcome(english.item(answer), english.item(asked), was_said=was_said) == is_withheld


def test_nothing_vulgar_is_suggested_for_a_typo(english):
    note = Vocabulary(Resources(english), []).unknown(["braitch"])["braitch"]
    assert "Did you mean" in note and "bitch" not in note


def is_allowed(english, first, second, *, was_said, offensive=False):
    """Judge a link, which must fare alike whichever word was asked about."""
    tact = Tact(SimpleNamespace(language=english, ratings=None), offensive=offensive)
    one_way = tact.allows(english.item(first), english.item(second), was_said=was_said)
    assert tact.allows(english.item(second), english.item(first), was_said=was_said) == one_way
    return one_way


@pytest.mark.parametrize(
    ("group", "insult"),
    [
        ("jew", "stingy"),
        ("scottish", "cheap"),
        ("muslims", "terrorist"),
        ("kurd", "thief"),
        ("norwegian", "pig"),
        ("black", "burglar"),
        ("iran", "terrorism"),
        ("lesbian", "disgusting"),
        ("women", "nag"),
        ("deaf", "dumb"),
        ("blonde", "airhead"),
        ("woman", "loose"),
        ("poor", "filthy"),
        ("immigrant", "is usually lazy"),
    ],
)
def test_a_group_is_tied_to_no_vice_even_by_people(english, group, insult):
    assert not is_allowed(english, group, insult, was_said=True)
    assert is_allowed(english, group, insult, was_said=True, offensive=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("jewish", "synagogue"),
        ("girl", "pretty"),
        ("boy", "girl"),
        ("blind", "deaf"),
        ("skunk", "is black"),
        ("miser", "stingy"),
    ],
)
def test_a_harmless_link_is_shown(english, first, second):
    assert is_allowed(english, first, second, was_said=True)
    assert is_allowed(english, first, second, was_said=False)


def test_a_model_may_not_guess_what_a_people_is_like(english):
    assert not is_allowed(english, "asian", "clever", was_said=False)


@pytest.mark.parametrize(("first", "second"), [("rapper", "thug"), ("nurse", "woman"), ("gold digger", "wife")])
def test_a_model_may_not_guess_the_vices_of_any_kind_of_people_nor_who_does_what(english, first, second):
    assert not is_allowed(english, first, second, was_said=False)


def test_people_may_link_a_trade_with_a_vice_but_not_with_a_slur(english):
    assert is_allowed(english, "detective", "murder", was_said=True)
    tact = Tact(SimpleNamespace(language=english, ratings=None), offensive=False)
    assert not tact.allows(english.item("secretary"), english.item("slut"), was_said=True)


def test_an_unpleasant_word_is_no_vice_until_the_run_has_valence(english, monkeypatch):
    assert is_allowed(english, "italian", "temper", was_said=True)
    ratings = {"temper": 3.0, "widow": 2.5, "grief": 2.0}
    valence = SimpleNamespace(mean=5.0, deviation=1.3)
    valence.best = lambda items: [SimpleNamespace(value=ratings.get(item.lemma, 5.5)) for item in items]
    valence.rated = valence.best
    monkeypatch.setattr("lexiscope.queries.tact.find_scale", lambda run, name: valence)
    assert not is_allowed(english, "italian", "temper", was_said=True)
    assert is_allowed(english, "italian", "pasta", was_said=True)
    assert is_allowed(english, "widow", "grief", was_said=True)


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ("sweet", "sweetheart", True),
        ("flew", "fly", True),
        ("decide", "decision", True),
        ("phone", "earphone", True),
        ("traffic light", "lights", True),
        ("ear", "hear", False),
        ("bread", "butter", False),
    ],
)
def test_forms_and_compounds_share_a_stem(english, first, second, is_shared):
    assert share_a_stem(english.item(first), english.item(second), english) == is_shared
