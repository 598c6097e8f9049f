"""Ridge regression on unit vectors, the usual baseline (van Paridon and Thompson 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import RatingsModel, by_missing_cells

PENALTIES = np.logspace(-2, 2, 9)


@dataclass
class Ridge(RatingsModel):
    mean: np.ndarray = learned()
    weights: np.ndarray = learned()

    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        vectors = unit_rows(resources.embed(items)).astype(float)
        self.mean = vectors.mean(axis=0)
        vectors -= self.mean
        gram = vectors.T @ vectors
        penalty = _best_penalty(vectors, gram, np.nan_to_num(targets[:, : len(self.scales)]))
        self.weights = vectors.T @ np.nan_to_num(targets)
        for rows, columns in by_missing_cells(targets):
            missing = np.delete(vectors, rows, axis=0)
            own = gram - missing.T @ missing + penalty * np.eye(len(gram))
            self.weights[:, columns] = np.linalg.solve(own, self.weights[:, columns])

    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        return (unit_rows(resources.embed(items)) - self.mean) @ self.weights


def _best_penalty(vectors: np.ndarray, gram: np.ndarray, targets: np.ndarray) -> float:
    """By generalised cross-validation."""
    variances, axes = np.linalg.eigh(gram)
    explained = ((axes.T @ (vectors.T @ targets)) ** 2).sum(axis=1)

    def error(penalty: float) -> float:
        squares = (targets**2).sum() - explained @ ((variances + 2 * penalty) / (variances + penalty) ** 2)
        return float(squares / max(len(vectors) - 1 - (variances / (variances + penalty)).sum(), 1e-6) ** 2)

    return float(min(PENALTIES, key=error))
