"""What every attribute model returns, and the evidence that ties a word to an attribute."""

from typing import Any, NamedTuple

import numpy as np

from lexiscope.evidence.source import Source, Support
from lexiscope.language.english import Lexicon

COMPONENTS = ("dbm", "ckg", "vfm")  # of EDAM


class Answer(NamedTuple):
    discriminative: bool
    score: float
    explanation: str
    evidence: list[dict[str, Any]]


def attribute_terms(attribute: str, lexicon: Lexicon) -> list[str]:
    return lexicon.lemmatizer.terms_of_word(lexicon.concept(attribute).word)


def supports_for(word: str, attribute: str, source: Source, lexicon: Lexicon) -> list[Support]:
    return source.stating(lexicon.concept(word), attribute_terms(attribute, lexicon))


def macro_f1(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The mean of the two classes' F1, along the last axis."""
    wrong = (gold != predicted).sum(axis=-1)
    rights = (gold & predicted).sum(axis=-1), (~gold & ~predicted).sum(axis=-1)
    return np.mean([2 * right / np.maximum(2 * right + wrong, 1) for right in rights], axis=0)
