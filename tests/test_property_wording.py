"""Which property `find` takes a user's wording for, and what it suggests for one that it does not know."""

import pytest

from lexiscope.language.english import English
from lexiscope.queries.find.property_names import matching_properties, unknown_property


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


def rejection(text, known_property, english):
    properties = {"norms": [known_property]}
    assert not matching_properties(text, properties, english)
    return str(unknown_property(text, properties, english))


@pytest.mark.parametrize(
    ("text", "known_property"),
    [("metallic", "metal"), ("is metallic", "metal"), ("golden", "is gold"), ("reddish", "red"), ("bluish", "blue")],
)
def test_an_adjective_finds_a_stem_that_means_the_same(english, capsys, text, known_property):
    assert matching_properties(text, {"norms": [known_property, "soft"]}, english) == {"norms": [known_property]}
    assert f"is taken as '{known_property}'" in capsys.readouterr().err


def test_the_adjective_itself_is_preferred_to_its_stem(english):
    assert matching_properties("metallic", {"norms": ["metal", "is metallic"]}, english) == {"norms": ["is metallic"]}


@pytest.mark.parametrize(
    ("text", "known_property"),
    [("plantain", "plant"), ("roomy", "room"), ("lightheaded", "light"), ("colonic", "colon"), ("fether", "feather")],
)
def test_a_property_that_only_looks_alike_is_merely_suggested(english, text, known_property):
    assert f"Did you mean '{known_property}'?" in rejection(text, known_property, english)


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("powerless", "power"),
        ("cordless", "has a cord"),
        ("colorless", "color"),
        ("colourless", "different colors"),
        ("furless", "is furry"),
        ("sugar-free", "sugar"),
        ("nonmetallic", "metal"),
        ("unsafe", "safe"),
        ("inedible", "is edible"),
        ("edible", "is inedible"),
        ("female", "male"),
        ("not dangerous", "is dangerous"),
        ("can fly", "cannot fly"),
    ],
)
def test_an_opposite_is_neither_taken_nor_suggested(english, text, opposite):
    assert "Did you mean" not in rejection(text, opposite, english)


@pytest.mark.parametrize(("typo", "known_property"), [("cannot flie", "cannot fly"), ("inedibel", "is inedible")])
def test_a_mistyped_denial_is_still_corrected(english, typo, known_property):
    assert f"Did you mean '{known_property}'?" in rejection(typo, known_property, english)
