"""The contexts of a word, on the sentences by which the papers define them."""

from unittest import mock

import pytest

from lexiscope import LexiscopeError
from lexiscope.corpora import parser
from lexiscope.corpora.contexts import dependency_contexts, dependency_lines, window_lines
from lexiscope.corpora.parses import Token

ASTRONOMER = "A careful astronomer discovered something funky in Uranus’ orbit"
SCIENTIST = "Australian scientist discovers star with telescope"
# Levy and Goldberg (2014), Figure 1.
CONTEXTS_IN_FIGURE = {
    "australian": {"scientist/amod-1"},
    "scientist": {"australian/amod", "discovers/nsubj-1"},
    "discovers": {"scientist/nsubj", "star/dobj", "telescope/prep_with"},
    "star": {"discovers/dobj-1"},
    "telescope": {"discovers/prep_with-1"},
}


def parse_of(sentence, heads, relations):
    """Heads count from 1, as in CoNLL-U."""
    tokens = zip(sentence.split(), heads, relations.split(), strict=True)
    return [Token(form, head - 1, relation) for form, head, relation in tokens]


def contexts_in(*parses):
    contexts = {}
    for parse in parses:
        for word, context in dependency_contexts(parse):
            contexts.setdefault(word, set()).add(context)
    return contexts


@pytest.fixture(scope="module")
def english_parser():
    pytest.importorskip("en_core_web_sm")
    return parser.load_parser("en_core_web_sm")


@pytest.mark.parametrize(
    ("heads", "relations"),
    [
        ([2, 3, 0, 3, 3, 5], "amod nsubj root dobj prep pobj"),  # Stanford's scheme
        ([2, 3, 0, 3, 6, 3], "amod nsubj root dobj case obl"),  # Universal Dependencies'
    ],
)
def test_either_scheme_of_parses_gives_the_contexts_of_levy_and_goldberg(heads, relations):
    assert contexts_in(parse_of(SCIENTIST, heads, relations)) == CONTEXTS_IN_FIGURE


def test_spacy_gives_the_contexts_of_levy_and_goldberg(english_parser):
    assert contexts_in(*parser.parse(english_parser, [SCIENTIST])) == CONTEXTS_IN_FIGURE


def test_spacy_gives_the_contexts_of_li_and_summers_stays_table_1(english_parser):
    contexts = contexts_in(*parser.parse(english_parser, [ASTRONOMER]))
    # The table leaves the article out. By Levy and Goldberg's definition it is a dependent like any other.
    assert contexts["astronomer"] == {"a/det", "careful/amod", "discovered/nsubj-1"}


def test_a_second_sentence_on_a_line_has_its_own_heads(english_parser):
    _, second = parser.parse(english_parser, ["The dog slept. The cat purred."])
    assert contexts_in(second)["cat"] == {"the/det", "purred/nsubj-1"}


def test_marks_are_neither_words_nor_contexts():
    assert contexts_in(parse_of("Dogs bark !", [2, 0, 2], "nsubj root punct")) == {
        "dogs": {"bark/nsubj-1"},
        "bark": {"dogs/nsubj"},
    }


def test_a_possessive_ending_is_no_preposition():
    contexts = contexts_in(parse_of("dog 's tail", [3, 1, 0], "nmod:poss case root"))
    assert contexts["tail"] == {"dog/nmod:poss"}


def test_training_lines_hold_every_pair_once():
    parse = parse_of("Dogs bark", [2, 0], "nsubj root")
    lines = map(str.split, dependency_lines([parse] * 100))
    pairs = sorted((word, context) for word, *contexts in lines for context in contexts)
    assert pairs == [("bark", "dogs/nsubj")] * 100 + [("dogs", "bark/nsubj-1")] * 100


def test_windows_run_over_lower_case_words_in_any_script():
    paragraphs = [ASTRONOMER, "...", "Cafe\N{COMBINING ACUTE ACCENT}, हिन्दी!"]
    assert window_lines(paragraphs) == ["a careful astronomer discovered something funky in uranus orbit", "café हिन्दी"]


def test_without_spacy_the_message_says_what_to_install():
    with mock.patch.object(parser, "find_spec", return_value=None), pytest.raises(LexiscopeError) as raised:
        parser.load_parser("en_core_web_sm")
    assert all(remedy in str(raised.value) for remedy in ("pip install spacy", "download en_core_web_sm", "CoNLL-U"))


def test_a_missing_model_is_named(english_parser):
    with pytest.raises(LexiscopeError, match="spacy download xx_absent"):
        parser.load_parser("xx_absent")
