"""The mean property vector of the nearest training concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import best_columns, unit_rows
from lexiscope.modelling.model import Count, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel


@dataclass
class Knn(NormsModel):
    neighbors: Count = 10

    vectors: np.ndarray = learned()
    shares: csr_array = learned()

    def learn(self, norms: Norms, resources: Resources) -> None:
        self.vectors, self.shares = unit_rows(resources.embed(norms.items)), norms.shares

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        similarities = resources.embed(items) @ self.vectors.T
        for own, others in zip(similarities, same_word(items, self.concepts, other_sense_only=True), strict=True):
            own[others] = -np.inf
        nearest = best_columns(similarities, self.neighbors)
        return np.stack([self.shares[rows].toarray().mean(axis=0) for rows in nearest])
