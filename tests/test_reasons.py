"""Reasons are those that a person would give."""

import subprocess
import sys

import pytest
from project import config_with

import lexiscope
from lexiscope.evidence.facts import Fact, Support
from lexiscope.evidence.plainness import is_denied, property_says, says_plainly
from lexiscope.language.english import English


class Edges:
    name, kind = "edges", "commonsense"


class Glosses:
    name, kind = "wordnet", "definition"


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


def support(word, relation, value, term, phrase=None, sense=None):
    fact = Fact(word, sense, term, word, relation, value, phrase, weight=1, backward=False, whole=False, images=None)
    return Support(fact, strength=1, depth=0, is_meant_sense=True)


@pytest.mark.parametrize(
    ("word", "relation", "value", "term", "is_said"),
    [
        ("eagle", "CapableOf", "fly high", "fly", True),
        ("lemon", "HasProperty", "very sour", "sour", True),
        ("elephant", "HasA", "big ears", "ear", True),
        ("banana", "IsA", "fruit", "fruit", True),
        ("elephant", "HasA", "big ears", "big", False),
        ("apple", "HasProperty", "about as big as baseballs", "big", False),
        ("lemon", "UsedFor", "whiskey sour", "sour", False),
        ("nurse", "IsA", "wet nurse", "wet", False),
        ("banana", "IsA", "bunch", "bunch", False),
        ("turtle", "MannerOf", "hunt", "hunt", False),
        ("orange", "RelatedTo", "sour", "sour", False),
    ],
)
def test_an_edge_is_cited_for_what_it_says(english, word, relation, value, term, is_said):
    assert says_plainly(support(word, relation, value, term), english.item(word), [term], Edges, english) == is_said


@pytest.mark.parametrize(
    ("gloss", "term", "is_said"),
    [
        ("a large cat with a spotted coat", "coat", True),
        ("a cat of Africa (where it is nearly extinct)", "extinct", False),
        ("a cat, slightly smaller than the leopard", "leopard", False),
        ("a cat. See also the final examination", "examination", False),
    ],
)
def test_a_word_that_merely_occurs_in_a_gloss_is_not_cited(english, gloss, term, is_said):
    fact = support("cheetah", "differentia-quality", gloss, term, gloss, "cheetah.n.01")
    assert says_plainly(fact, english.item("cheetah"), [term], Glosses, english) == is_said


@pytest.mark.parametrize(
    "text",
    ["bird that has lost its ability to fly", "unable to fly", "can't fly", "runs as opposed to flying", "not fly"],
)
def test_a_denial_is_no_evidence(english, text):
    assert is_denied(support("penguin", "IsA", text, "fly"), ["fly"], Edges, english)
    assert not is_denied(support("eagle", "IsA", "bird with the ability to fly", "fly"), ["fly"], Edges, english)


def test_a_property_says_its_head(english):
    said = [
        property_says(text, [term], english)
        for text, term in (("has big ears", "ear"), ("swims in schools", "swim"), ("has big ears", "big"))
    ]
    assert said == [True, True, False]


@pytest.mark.parametrize("attribute", ["big", "large", "huge", "small", "tiny"])
def test_degrees_come_from_the_ratings_in_the_attributes_direction(results, attribute):
    (row,) = results.explain("elephant", "mouse", attribute).itertuples()
    degrees = [part for part in row.evidence if part["kind"] == "degree"]
    assert len(degrees) == 2 and all('"size"' in part["text"] for part in degrees)
    assert (sum(part["contribution"] for part in degrees) > 0) == (attribute in ("big", "large", "huge"))


def test_size_is_the_reason_and_other_attributes_have_no_scale(results):
    (row,) = results.explain("elephant", "mouse", "big").itertuples()
    assert row.discriminative and '"size"' in row.explanation
    for attribute in ("stripes", "red", "sour"):
        assert "degree" not in {part["kind"] for part in results.explain("zebra", "lemon", attribute)["evidence"][0]}


def test_the_default_text_is_plain_and_verbose_has_the_rest(starter_run):
    command = [sys.executable, "-m", "lexiscope", "explain", "brandy", "whiskey", "wine", "--results", starter_run]
    plain, verbose = (
        subprocess.run([*command, *more], capture_output=True, text=True).stdout for more in ([], ["--verbose"])
    )
    assert "wine" in plain and "baseline" not in plain and "differentia" not in plain
    assert "baseline" in verbose and "differentia" in verbose and "contribution" in verbose


def test_a_model_with_nothing_to_read_is_refused_or_left_out():
    assert set(config_with({"knowledge": ["conceptnet"]}).plan.tasks["attributes"].models) == {
        "dbm",
        "ckg",
        "edam",
        "cosine",
        "fused",
    }
    with pytest.raises(lexiscope.LexiscopeError, match="vfm reads visual or scene knowledge"):
        config_with({"knowledge": ["conceptnet"], "attributes": {"models": ["vfm"]}})
