"""Choose the few properties of each item that the fused model's networks are asked about.

Nearly all of some thousand properties are plainly wrong for any one item. As in a cascade (Viola and Jones 2001), a
cheap model sets those aside. It is a logistic regression on what a `Comparison` has worked out for every property.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import sigmoid
from lexiscope.tasks.norms.comparison import Comparison

SHORTLIST_LENGTH = 128
SMALL_SCORE_GAIN = 20  # scores under 1 / this stay linear, and larger ones are compressed like a logarithm

UNLISTED_SAMPLING_RATE = 0.03  # the share of the unlisted properties that the screen is fitted on
NEWTON_STEPS = 12
PENALTY = 0.1
UNPREDICTABLE_LOG_ODDS = -1000.0


@dataclass(frozen=True)
class Shortlist:
    """Some properties for each item of a comparison.

    Attributes:
        comparison: The items, compared with all concepts and properties.
        columns: The positions of each item's properties, of shape (n_items, n_shortlisted).
    """

    comparison: Comparison
    columns: np.ndarray

    @classmethod
    def of_all_properties(cls, comparison: Comparison) -> "Shortlist":
        """Take every property for every item."""
        n_items, n_properties = comparison.ridge_scores.shape
        return cls(comparison, np.tile(np.arange(n_properties), (n_items, 1)))

    @classmethod
    def of_highest(cls, comparison: Comparison, scores: np.ndarray) -> "Shortlist":
        """Take each item's best properties, by scores of shape (n_items, n_properties)."""
        return cls(comparison, np.argpartition(scores, -SHORTLIST_LENGTH, axis=1)[:, -SHORTLIST_LENGTH:].copy())

    def pick(self, values: np.ndarray) -> np.ndarray:
        """Go from the shape (n_items, n_properties), or (n_properties,), to (n_items, n_shortlisted)."""
        return values[self.columns] if values.ndim == 1 else np.take_along_axis(values, self.columns, axis=1)

    def per_holder(self, totals: np.ndarray) -> np.ndarray:
        """Pick from each property's total over the concepts that have it, and give the mean."""
        return self.pick(totals) / np.maximum(self.pick(self.comparison.n_holders), 1)


@dataclass(frozen=True)
class Screen:
    """A logistic regression for whether people list a property."""

    weights: np.ndarray  # (n_predictors,)
    intercept: float

    @classmethod
    def fit(cls, comparisons: Sequence[Comparison]) -> "Screen":
        """Fit to some training concepts' listed properties, and to a random sample of their others."""
        random = np.random.default_rng(0)
        predictors = []
        labels = []
        for comparison in comparisons:
            is_listed = comparison.is_listed()
            is_drawn = random.random(is_listed.shape, np.float32) < UNLISTED_SAMPLING_RATE
            cells = np.nonzero((is_listed | is_drawn) & (comparison.n_holders > 0))
            sampled = [np.broadcast_to(values, is_listed.shape)[cells] for values in _predictors(comparison)]
            predictors.append(np.column_stack(sampled))
            labels.append(is_listed[cells])
        weights, intercept = _logistic_regression(np.concatenate(predictors), np.concatenate(labels))
        # Sampling the unlisted properties multiplied all the odds by one factor, which is taken out again.
        return cls(weights.astype(np.float32), intercept + float(np.log(UNLISTED_SAMPLING_RATE)))

    def log_odds(self, comparison: Comparison) -> np.ndarray:
        """Score every property for each item, in the shape (n_items, n_properties)."""
        log_odds = np.full(comparison.ridge_scores.shape, self.intercept, np.float32)
        for weight, values in zip(self.weights, _predictors(comparison), strict=True):
            log_odds += weight * values
        return np.where(comparison.n_holders > 0, log_odds, UNPREDICTABLE_LOG_ODDS)


def stretch_small(scores: np.ndarray) -> np.ndarray:
    """Spread out the small scores, among which most of the ranking is decided."""
    return np.arcsinh(scores * SMALL_SCORE_GAIN)


def _predictors(comparison: Comparison) -> list[np.ndarray]:
    """List the screen's inputs. Each broadcasts to (n_items, n_properties)."""
    return [
        stretch_small(comparison.ridge_scores),
        np.log1p(comparison.n_holders),
        comparison.matches.mean_cosine,
        comparison.matches.pooled_evidence,
        np.sqrt(comparison.matches.pooled_evidence),
        comparison.prefixes.share_of_property_term,
    ]


def _logistic_regression(predictors: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, float]:
    """Find the weights and the intercept by Newton's method, with a slight ridge penalty."""
    design = np.column_stack([predictors, np.ones(len(labels))])
    coefficients = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        probabilities = sigmoid(design @ coefficients)
        gradient = design.T @ (probabilities - labels) + PENALTY * coefficients
        hessian = (design.T * (probabilities * (1 - probabilities))) @ design + PENALTY * np.eye(len(coefficients))
        coefficients -= np.linalg.solve(hessian, gradient)
    return coefficients[:-1], float(coefficients[-1])
