"""Measure how alike a word's meaning is in two sentences.

Each of the two usages is given as a `Disambiguation`: the word in its sentence (`item`), and each of its possible
senses with a probability (`senses`). An occurrence is the sentence (`text`) with the word's start and end in it
(`span`). A usage without a sentence has none.

Of the encoder's three vectors for a word in a text, two are used: that of the word's own tokens, and that of the whole
text. A sense's text is its gloss (definition), so its text vector is its gloss vector.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, split_into

from lexiscope.core.items import Disambiguation
from lexiscope.core.matrices import unit_rows
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.sense_vectors import INNER_TOKEN_VECTOR, TEXT_VECTOR, SenseEncoder
from lexiscope.language.sentences import occurrence_of

UsagePair = tuple[Disambiguation, Disambiguation]


class EncodedUsage(NamedTuple):
    """The encoder's vectors for one usage.

    Attributes:
        tokens: The word's tokens in its sentence, of shape (dimensions,).
        tokens_in_senses: The word's tokens in each sense's gloss and examples, of shape (senses, dimensions).
        expected_gloss: The mean of its senses' gloss vectors by their probabilities, of shape (dimensions,). It makes
            two senses that are defined alike nearer than two that are not.
    """

    tokens: np.ndarray
    tokens_in_senses: np.ndarray
    expected_gloss: np.ndarray


class UsageComparer:
    """Compares two usages of a word, with the sentence encoder if the run has one."""

    def __init__(self, sense_encoder: SenseEncoder | None) -> None:
        self._sense_encoder = sense_encoder

    def similarities(self, pairs: Sequence[UsagePair]) -> list[float]:
        """Rate the likeness of each pair of usages, up to 1. The texts of all the pairs are encoded together.

        It is the mean of three measures: the overlap of their senses' probabilities, the cosine of the word's tokens,
        and the cosine of their senses' glosses. Without an encoder, or without both sentences, it is the overlap alone.
        """
        similarities = [_probability_overlap(*pair) for pair in pairs]
        if self._sense_encoder is None:
            return similarities
        rows = [row for row, pair in enumerate(pairs) if all(occurrence_of(usage.item) for usage in pair)]
        encoded = _encode([usage for row in rows for usage in pairs[row]], self._sense_encoder)
        for row, (first, second) in zip(rows, chunked(encoded, 2), strict=True):
            token_cosine = _centered_token_cosine(first, second)
            gloss_cosine = _cosine(first.expected_gloss, second.expected_gloss)
            similarities[row] = float(similarities[row] + token_cosine + gloss_cosine) / 3
        return similarities


def _probability_overlap(first: Disambiguation, second: Disambiguation) -> float:
    """Give the probability mass that two usages put on the same senses (their histogram intersection)."""
    first_probabilities = {synset.name: probability for synset, probability in first.senses}
    return sum(min(probability, first_probabilities.get(synset.name, 0)) for synset, probability in second.senses)


def _encode(usages: Sequence[Disambiguation], sense_encoder: SenseEncoder) -> list[EncodedUsage]:
    """Encode usages that all have a sentence, with one call for their senses and one for their sentences."""
    candidates = [CandidateSense(synset, usage.item.lemma) for usage in usages for synset, _ in usage.senses]
    senses_by_usage = split_into(sense_encoder.encode_senses(candidates), [len(usage.senses) for usage in usages])
    occurrences = [occurrence for usage in usages if (occurrence := occurrence_of(usage.item))]
    in_sentences = sense_encoder.encode_occurrences(occurrences)
    encoded = []
    for usage, in_sentence, senses in zip(usages, in_sentences, senses_by_usage, strict=True):
        sense_vectors = np.array(senses)  # (senses, 3, dimensions)
        probabilities = [probability for _, probability in usage.senses]
        expected_gloss = probabilities @ sense_vectors[:, TEXT_VECTOR]
        tokens_in_senses = sense_vectors[:, INNER_TOKEN_VECTOR]
        encoded.append(EncodedUsage(in_sentence[INNER_TOKEN_VECTOR], tokens_in_senses, expected_gloss))
    return encoded


def _centered_token_cosine(first: EncodedUsage, second: EncodedUsage) -> np.floating:
    """Give the cosine of a word's tokens in two sentences, less what its tokens have in common in every sense."""
    common_part = np.vstack([first.tokens_in_senses, second.tokens_in_senses]).mean(axis=0)
    return _cosine(first.tokens - common_part, second.tokens - common_part)


def _cosine(first: np.ndarray, second: np.ndarray) -> np.floating:
    first_unit, second_unit = unit_rows(np.array([first, second]))
    return first_unit @ second_unit
