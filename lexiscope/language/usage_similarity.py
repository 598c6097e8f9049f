"""Measure how alike a word's meaning is in two sentences.

Each of the two usages is given as a `Disambiguation`: the word in its sentence (`item`), and each of its possible
senses with a probability (`senses`). An occurrence is the sentence (`text`) with the word's start and end in it
(`span`). A usage without a sentence has none.

Of the encoder's three vectors for a word in a text, two are used: that of the word's own tokens, and that of the whole
text. A sense's text is its gloss (definition), so its text vector is its gloss vector.
"""

import numpy as np

from lexiscope.core.items import Disambiguation
from lexiscope.core.matrices import unit_rows
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.sense_vectors import INNER_TOKEN_VECTOR, TEXT_VECTOR, SenseEncoder
from lexiscope.language.sentences import occurrence_of


class UsageComparer:
    """Compares two usages of a word, with the sentence encoder if the run has one."""

    def __init__(self, sense_encoder: SenseEncoder | None) -> None:
        self._sense_encoder = sense_encoder

    def similarity(self, first: Disambiguation, second: Disambiguation) -> float:
        """Rate two usages' likeness, up to 1.

        It is the mean of three measures: the overlap of their senses' probabilities, the cosine of the word's tokens,
        and the cosine of their senses' glosses. Without an encoder, or without both sentences, it is the overlap alone.
        """
        overlap = _probability_overlap(first, second)
        first_occurrence = occurrence_of(first.item)
        second_occurrence = occurrence_of(second.item)
        if self._sense_encoder is None or first_occurrence is None or second_occurrence is None:
            return overlap
        usages = [first, second]
        sense_vectors = [_encode_senses(usage, self._sense_encoder) for usage in usages]
        occurrence_vectors = self._sense_encoder.encode_occurrences([first_occurrence, second_occurrence])
        token_cosine = _centered_token_cosine(occurrence_vectors, np.vstack(sense_vectors))
        gloss_cosine = _cosine_of_expected_glosses(usages, sense_vectors)
        return float(overlap + token_cosine + gloss_cosine) / 3


def _probability_overlap(first: Disambiguation, second: Disambiguation) -> float:
    """Give the probability mass that two usages put on the same senses (their histogram intersection)."""
    first_probabilities = {synset.name: probability for synset, probability in first.senses}
    return sum(min(probability, first_probabilities.get(synset.name, 0)) for synset, probability in second.senses)


def _encode_senses(usage: Disambiguation, sense_encoder: SenseEncoder) -> np.ndarray:
    """Encode a usage's senses, as an array of shape (senses, 3, dimensions) of token and gloss vectors."""
    candidates = [CandidateSense(synset, usage.item.lemma) for synset, _ in usage.senses]
    return np.array(sense_encoder.encode_senses(candidates))


def _centered_token_cosine(occurrence_vectors: np.ndarray, sense_vectors: np.ndarray) -> np.floating:
    """Give the cosine of a word's tokens in two sentences, less what its tokens have in common in every sense.

    Args:
        occurrence_vectors: The word's token and text vectors in the two sentences, of shape (2, 3, dimensions).
        sense_vectors: The same for its senses, of shape (senses, 3, dimensions).
    """
    common_part = sense_vectors[:, INNER_TOKEN_VECTOR].mean(axis=0)
    first_vector, second_vector = unit_rows(occurrence_vectors[:, INNER_TOKEN_VECTOR] - common_part)
    return first_vector @ second_vector


def _cosine_of_expected_glosses(usages: list[Disambiguation], sense_vectors: list[np.ndarray]) -> np.floating:
    """Give the cosine of two usages' gloss vectors, each averaged over its senses by their probabilities.

    It makes two senses that are defined alike nearer than two that are not.

    Args:
        usages: The two usages.
        sense_vectors: For each usage, its senses' token and gloss vectors, of shape (senses, 3, dimensions).
    """
    expected_glosses = []
    for usage, vectors in zip(usages, sense_vectors, strict=True):
        probabilities = [probability for _, probability in usage.senses]
        gloss_vectors = vectors[:, TEXT_VECTOR]  # (senses, dimensions)
        expected_glosses.append(probabilities @ gloss_vectors)  # their weighted mean, of shape (dimensions,)
    first_vector, second_vector = unit_rows(np.array(expected_glosses))
    return first_vector @ second_vector
