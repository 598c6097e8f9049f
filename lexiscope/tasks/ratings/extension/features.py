"""Turn words' profiles into features whose inner products say how alike the words are.

Likeness is a weighted sum of Gaussian kernels, one for each view. A word's features are its likenesses with some
reference words, whitened, as in the Nyström method (Williams and Seeger 2001). With all rated words as references,
linear regression on the features is exactly Gaussian process regression.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import mean_row
from lexiscope.tasks.ratings.extension.profiles import Profiles

MOST_REFERENCE_WORDS = 1200
SELF_LIKENESS = 1 / (1 - np.exp(-1))  # two typical words are 1/e as alike, so the features' variances sum to about 1
SMALLEST_EIGENVALUE = 1e-4  # below it lie rounding errors, and the differences between words with one profile
SMALLEST_SPREAD = 1e-9


class Features(NamedTuple):
    """Some words' features, and what those leave out."""

    values: np.ndarray  # (n_words, n_features)
    unseen_variances: np.ndarray  # the part of a word that is like no reference word, (n_words,)


class FeatureSpace:
    """The features that some reference words span. Of very many words, a fixed sample is taken."""

    def __init__(self, words: Profiles) -> None:
        references = words.subset(np.random.default_rng(0).permutation(len(words))[:MOST_REFERENCE_WORDS])
        self._weights = references.view_weights()
        self._centers = {name: mean_row(references.views[name]) for name in self._weights}
        self._references = {name: self._centered(references, name) for name in self._weights}
        eigenvalues, eigenvectors = np.linalg.eigh(self._likeness_to_references(references))
        is_kept = eigenvalues > SMALLEST_EIGENVALUE
        self._whitening = eigenvectors[:, is_kept] / np.sqrt(eigenvalues[is_kept])

    def features(self, words: Profiles) -> Features:
        """Place some words in the space."""
        values = self._likeness_to_references(words) @ self._whitening
        return Features(values, np.maximum(SELF_LIKENESS - (values**2).sum(axis=1), 0))

    def _likeness_to_references(self, words: Profiles) -> np.ndarray:
        """Sum the views' kernels. Each is as wide as the mean squared distance between two references."""
        likeness = 0.0
        for name, weight in self._weights.items():
            vectors = self._centered(words, name)
            references = self._references[name]
            reference_squares = (references**2).sum(axis=1)
            distances = (vectors**2).sum(axis=1)[:, None] + reference_squares - 2 * vectors @ references.T
            width = max(2 * reference_squares.mean(), SMALLEST_SPREAD)
            likeness += weight * np.exp(-np.maximum(distances, 0) / width)
        return SELF_LIKENESS * np.asarray(likeness, float)

    def _centered(self, words: Profiles, view: str) -> np.ndarray:
        """Subtract the references' mean. A word that the view lacks is put at the mean."""
        return np.nan_to_num(words.views[view] - self._centers[view])
