"""The linear model of ratings, which is the usual baseline (van Paridon and Thompson 2021).

The targets are z-scores of shape (n_items, n_targets), with NaN where a rating is missing. First comes a column for
each scale, and then copies of those columns in which one fold of the words is held out as NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.missing_cells import group_by_known_rows
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.model import RatingsModel

PENALTIES = np.logspace(-2, 2, 9)
MIN_DEGREES_OF_FREEDOM = 1e-6  # keeps a divisor above zero


@dataclass
class Ridge(RatingsModel):
    """Ridge regression from centred unit vectors X to z-scores Y, with the weights (XᵀX + penalty · I)⁻¹ XᵀY."""

    mean: np.ndarray = learned()  # of the training words' unit vectors, (n_dimensions,)
    weights: np.ndarray = learned()  # (n_dimensions, n_targets)

    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Give the items' unit vectors."""
        return {"word": unit_rows(resources.embed(items))}

    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Choose one penalty for all scales, and solve for each column on the rows where it is known."""
        self.mean = views["word"].mean(axis=0)
        vectors = views["word"] - self.mean
        gram = (vectors.T @ vectors).astype(float)
        known_targets = np.nan_to_num(targets).astype(vectors.dtype)
        penalty = _choose_penalty(vectors, gram, known_targets[:, : len(self.scales)])

        cross_products = vectors.T @ known_targets
        self.weights = np.empty_like(cross_products)
        # The columns of one group are known (not NaN) in the same rows.
        for is_known, columns in group_by_known_rows(targets):
            # Most rows are known, so it is cheaper to subtract the others than to compute XᵀX again.
            unknown = vectors[~is_known]
            regularized_gram = gram - unknown.T @ unknown + penalty * np.eye(len(gram))
            self.weights[:, columns] = np.linalg.solve(regularized_gram, cross_products[:, columns])
        return vectors @ self.weights

    def estimate(self, views: Views) -> np.ndarray:
        """Predict z-scores from the items' centred unit vectors."""
        return (views["word"] - self.mean) @ self.weights


def _choose_penalty(vectors: np.ndarray, gram: np.ndarray, targets: np.ndarray) -> float:
    """Choose among `PENALTIES` by generalised cross-validation (Golub, Heath and Wahba 1979).

    The criterion is the residual sum of squares over the square of the residual degrees of freedom. One
    eigendecomposition gives both for every penalty.

    Args:
        vectors: The centred inputs X, of shape (n_items, n_dimensions).
        gram: XᵀX, of shape (n_dimensions, n_dimensions).
        targets: Shape (n_items, n_scales), with no missing cells.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    squared_projections = ((eigenvectors.T @ (vectors.T @ targets)) ** 2).sum(axis=1)
    total_squares = (targets**2).sum()

    def criterion(penalty: float) -> float:
        explained_squares = squared_projections @ ((eigenvalues + 2 * penalty) / (eigenvalues + penalty) ** 2)
        effective_parameters = (eigenvalues / (eigenvalues + penalty)).sum()
        degrees_of_freedom = max(len(vectors) - 1 - effective_parameters, MIN_DEGREES_OF_FREEDOM)
        return float((total_squares - explained_squares) / degrees_of_freedom**2)

    return float(min(PENALTIES, key=criterion))
