"""Measure how related a word is to a sense's gloss, on one scale whatever the embedding.

Cosines differ in level and spread from one embedding to the next. So vectors are centred on the mean of some unrelated
background words, and a cosine is divided by the standard deviation of those words' cosines with the glosses.

Vectors are the rows of arrays of shape (words or texts, dimensions). One that the embedding lacks is a row of NaN.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import has_vector, mean_row, unit_rows
from lexiscope.core.protocols import Embedder

# Everyday words of all kinds, which show what an unrelated word looks like.
BACKGROUND_WORDS = tuple(
    """air angry animal arm army ball bed believe bird blue boat book bread build car carry child church city cloth
    cold cut dance dark doctor door drink easy eat fall family fast fear fire fish flower friend game give grass
    happy heavy hill horse house idea king knife law letter loud machine metal money month music number old paper
    push rain read river road salt school sell shoe sick sleep small song speak stone sweet table throw tree truth
    walk war week
    """.split()  # noqa: SIM905
)
FEWEST_BACKGROUND_VECTORS = 2  # to have a standard deviation


class BackgroundVectors(NamedTuple):
    """The background words in one embedding."""

    mean: np.ndarray  # (dimensions,): the mean of their unit vectors
    centered: np.ndarray  # (words with a vector, dimensions): less that mean, and scaled to unit length again


class GlossRelatedness:
    """Standardised cosines between words and glosses (definitions of senses), in one embedding."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.is_encoder = embedder.reads_sentences

    def embed_together(self, texts: Sequence[str]) -> None:
        """Embed the phrases and glosses that are about to be related. The embedder keeps what it has fetched."""
        if texts:
            self._embedder.embed_texts(list(dict.fromkeys(texts)))

    def of_glosses(self, others: Sequence[str], glosses: Sequence[str]) -> np.ndarray:
        """Relate some other words' glosses to each gloss, in an array of shape (others, glosses)."""
        return self._standardized_cosines(self._embedder.embed_texts(others), glosses, apart_from=None)

    def of_words(self, words: Sequence[str], glosses: Sequence[str], apart_from: str | None = None) -> np.ndarray:
        """Relate each word to each gloss, leaving aside whatever the glosses owe to the word `apart_from`.

        Returns:
            An array of shape (words, glosses). The row of a word without a vector is NaN.
        """
        return self._standardized_cosines(self._embedder.embed_words(words), glosses, apart_from)

    def of_phrase(self, phrase: str, glosses: Sequence[str], apart_from: str | None = None) -> np.ndarray:
        """Relate a phrase, embedded as a whole, to each gloss, as `of_words` does.

        Returns:
            An array of shape (glosses,), which is NaN if the phrase has no vector.
        """
        return self._standardized_cosines(self._embedder.embed_texts([phrase]), glosses, apart_from)[0]

    def _standardized_cosines(self, vectors: np.ndarray, glosses: Sequence[str], apart_from: str | None) -> np.ndarray:
        """Give each vector's cosine with each gloss, in standard deviations of the background words' cosines."""
        gloss_vectors = self._center(self._embedder.embed_texts(glosses))
        if apart_from:
            word_vector = self._center(self._embedder.embed_words([apart_from]))
            gloss_vectors = unit_rows(gloss_vectors - gloss_vectors @ word_vector.T * word_vector)
        if len(self._background.centered) < FEWEST_BACKGROUND_VECTORS:
            return np.full((len(vectors), len(glosses)), np.nan)
        background_cosines = self._background.centered @ gloss_vectors.T
        standard_deviation = float(background_cosines.std()) or 1.0
        cosines = self._center(vectors) @ gloss_vectors.T
        return np.where(has_vector(vectors)[:, None], cosines / standard_deviation, np.nan)

    def _center(self, vectors: np.ndarray) -> np.ndarray:
        """Subtract what all words have in common, giving unit vectors. A missing vector (NaN) becomes zero."""
        centered = unit_rows(vectors) - self._background.mean
        return np.nan_to_num(unit_rows(centered))

    @cached_property
    def _background(self) -> BackgroundVectors:
        """The mean and the centred vectors of those background words that the embedding has."""
        vectors = unit_rows(self._embedder.embed_words(BACKGROUND_WORDS))
        mean = mean_row(vectors)
        return BackgroundVectors(mean, centered=unit_rows(vectors[has_vector(vectors)] - mean))
