"""Guess from their vectors alone which words have a property, to choose those that are worth asking a model about."""

from collections.abc import Sequence

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.resources import Resources
from lexiscope.queries.find.joint_vectors import joint_vectors
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.data import property_text

RIDGE_PENALTY = 1.0


class PropertyGuesser:
    """A ridge regression from a word's `joint_vectors` to any property of one data set, solved once for them all."""

    def __init__(self, concepts: Sequence[Item], resources: Resources) -> None:
        self._resources = resources
        self._row_of = {concept.text: row for row, concept in enumerate(concepts)}
        centered = joint_vectors(resources, concepts)
        self._mean = centered.mean(axis=0)
        centered -= self._mean
        penalty = RIDGE_PENALTY * np.eye(centered.shape[1], dtype=np.float32)
        # What each concept adds to the weights of a property that it has, of shape (n_concepts, n_dimensions).
        self._contributions = centered @ np.linalg.inv(centered.T @ centered + penalty)

    @classmethod
    def of(cls, run: Run, concepts: Sequence[Item]) -> "PropertyGuesser":
        """Solve the regression for a data set's concepts, or give the one that an earlier query solved."""
        return run.opened_once((cls, *concepts), lambda: cls(concepts, run.resources))

    def typicality(self, vectors: np.ndarray) -> np.ndarray:
        """Give some words' z-scores for their likeness to the mean of the concepts."""
        return _z_scores(vectors @ self._mean)

    def guess(self, vectors: np.ndarray, name: str, holders: Sequence[str]) -> np.ndarray:
        """Score some words for a property.

        Args:
            vectors: The words' joint vectors, of shape (n_words, n_dimensions).
            name: The property, as the data set spells it.
            holders: The concepts that have it.

        Returns:
            For each word, the sum of its z-scores for the regression and for the cosine with the property's wording.
        """
        weights = self._contributions[[self._row_of[holder] for holder in holders if holder in self._row_of]].sum(0)
        wording = [embedder.embed_texts([property_text(name)]) for embedder in self._resources.embeddings.values()]
        wording_vector = np.nan_to_num(np.hstack([unit_rows(vector) for vector in wording]))[0]
        return _z_scores(vectors @ weights) + _z_scores(vectors @ wording_vector)


def _z_scores(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)
