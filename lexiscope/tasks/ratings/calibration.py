"""A second stage that bends a regression's predictions, by a cubic polynomial in those of all its scales.

Ratings pile up at a scale's ends, and one scale may follow another in a curve: words at both ends of valence are
arousing. A kernel regression learns such shapes slowly, and a few terms learn them from its held-out predictions. This
is stacked generalisation (Wolpert 1992).

A *fit* is one of the regressions that a model of ratings makes: on all words, or without one fold of them.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from lexiscope.modelling.missing_cells import group_by_known_rows

DEGREE = 3
PENALTY = 100
FEWEST_WORDS_PER_TERM = 5  # with fewer, as for a few hundred words on dozens of scales, nothing is corrected


@dataclass(frozen=True)
class Calibration:
    """What to add to each fit's predicted z-scores."""

    # The range of the held-out predictions, each of shape (n_scales,). The polynomial is flat beyond it.
    lowest: np.ndarray
    highest: np.ndarray
    coefficients: np.ndarray  # (n_fits, n_terms, n_scales)

    @classmethod
    def fit(cls, held_out: np.ndarray, targets: np.ndarray) -> "Calibration":
        """Fit the errors of held-out predictions by ridge regression, for each fit on just the ratings that it saw.

        Args:
            held_out: Each word's z-scores by the fit without it, of shape (n_words, n_scales).
            targets: Each fit's ratings as z-scores, of shape (n_words, n_fits, n_scales), with NaN where it has none.
        """
        terms = _products(held_out)
        n_fits, n_scales = targets.shape[1:]
        coefficients = np.zeros((n_fits, terms.shape[1], n_scales), np.float32)
        for fit in range(n_fits):
            errors = targets[:, fit] - held_out
            for is_known, columns in group_by_known_rows(errors):
                known_terms = terms[is_known]
                gram = known_terms.T @ known_terms + PENALTY * np.eye(terms.shape[1])
                coefficients[fit][:, columns] = np.linalg.solve(gram, known_terms.T @ errors[is_known][:, columns])
        return cls(held_out.min(axis=0), held_out.max(axis=0), coefficients)

    def corrected(self, z_scores: np.ndarray) -> np.ndarray:
        """Correct predictions of shape (n_words, n_fits, n_scales)."""
        corrections = [
            _products(z_scores[:, fit].clip(self.lowest, self.highest)) @ coefficients
            for fit, coefficients in enumerate(self.coefficients)
        ]
        return z_scores + np.stack(corrections, axis=1)


def can_be_calibrated(n_words: int, n_scales: int) -> bool:
    """Say whether there are enough words for the polynomial's terms."""
    return n_words >= FEWEST_WORDS_PER_TERM * comb(n_scales + DEGREE, DEGREE)


def _products(z_scores: np.ndarray) -> np.ndarray:
    """Multiply up to three of each word's z-scores, in every way. The result has the shape (n_words, n_terms)."""
    factors = np.column_stack([np.ones(len(z_scores)), z_scores])
    first, second, third = np.transpose(list(combinations_with_replacement(range(factors.shape[1]), DEGREE)))
    return factors[:, first] * factors[:, second] * factors[:, third]
