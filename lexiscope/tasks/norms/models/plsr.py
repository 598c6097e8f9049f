"""Partial least squares regression from vectors to property shares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.model import Count, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel


@dataclass
class Plsr(NormsModel):
    components: Count = 50

    center: np.ndarray = learned()
    intercept: np.ndarray = learned()
    weights: np.ndarray = learned()
    loadings: np.ndarray = learned()

    def megabytes(self, items: int, columns: int) -> float:
        return 8 * items * (3 * columns + items) / 1e6

    def learn(self, norms: Norms, resources: Resources) -> None:
        vectors, shares = resources.embed(norms.items).astype(float), norms.shares.astype(float).toarray()
        self.center, self.intercept = vectors.mean(axis=0), shares.mean(axis=0)
        self.weights, self.loadings = _fit(vectors - self.center, shares - self.intercept, self.components)

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        return (resources.embed(items) - self.center) @ self.weights @ self.loadings + self.intercept


def _fit(vectors: np.ndarray, outputs: np.ndarray, components: int) -> tuple[np.ndarray, np.ndarray]:
    """PLS2 by deflating the cross-product matrix, which is exact where the usual iteration is slow."""
    # Working in the span of the training concepts bounds every matrix by their number.
    left, singular, basis = np.linalg.svd(vectors, full_matrices=False)
    rank = int((singular > 1e-6 * singular[0]).sum())
    inputs, basis = (left * singular)[:, :rank], basis[:rank]
    gram = outputs @ outputs.T
    remaining, directions = inputs.copy(), []
    cross = remaining.T @ gram @ remaining
    for _ in range(min(components, rank)):
        direction = _leading_eigenvector(cross)
        score = remaining @ direction
        loading = remaining.T @ score / (score @ score)
        pulled = remaining.T @ (gram @ score)
        cross += (
            (score @ gram @ score) * np.outer(loading, loading) - np.outer(loading, pulled) - np.outer(pulled, loading)
        )
        remaining -= np.outer(score, loading)
        directions.append(direction)
    weights = np.array(directions).T
    loadings = np.linalg.lstsq(inputs @ weights, outputs, rcond=None)[0]
    return basis.T @ weights, loadings


def _leading_eigenvector(matrix: np.ndarray) -> np.ndarray:
    from scipy.linalg import eigh

    return eigh(matrix, subset_by_index=[len(matrix) - 1] * 2)[1][:, 0]
