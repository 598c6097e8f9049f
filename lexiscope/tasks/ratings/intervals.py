"""90% prediction intervals for ratings, which widen with a word's distance from the training words.

A residual's variance is taken to be proportional to `base variance + distance`. The residuals of held-out training
words are divided by the root of that, and their 5% and 95% quantiles give the interval's ends. This follows locally
weighted conformal prediction (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman 2018).
"""

from dataclasses import dataclass

import numpy as np

COVERAGE = 0.9
TAIL_PROBABILITIES = ((1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
BASE_VARIANCE_CHOICES = (0.1, 0.3, 1, 3)  # as multiples of the mean distance
MIN_RESIDUALS_PER_SCALE = 30  # a scale with fewer takes the quantiles of all scales together
LOG_SMOOTHING = 1e-12  # keeps the logarithm finite if every residual is 0
COSINE_OF_EQUALS = 0.999
ROWS_AT_ONCE = 512


def distance_to_nearest(
    vectors: np.ndarray, references: np.ndarray, skips_itself: np.ndarray | None = None
) -> np.ndarray:
    """Return one minus each vector's highest cosine with a reference vector.

    Args:
        vectors: Unit vectors of shape (n_items, n_dimensions).
        references: Unit vectors of shape (n_references, n_dimensions).
        skips_itself: A mask of the vectors for which an equal reference does not count, of shape (n_items,).

    Returns:
        Shape (n_items,).
    """
    highest_cosines = np.empty(len(vectors))
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        cosines = vectors[rows] @ references.T
        if skips_itself is not None and skips_itself[rows].any():
            cosines[(cosines > COSINE_OF_EQUALS) & skips_itself[rows, None]] = 0
        highest_cosines[rows] = cosines.max(axis=1)
    return np.maximum(1 - highest_cosines, 0)


@dataclass(frozen=True)
class PredictionIntervals:
    """How far below and above a predicted z-score the interval reaches, on each scale."""

    base_variance: float  # that of a word at distance 0, in units of distance
    lower_quantiles: np.ndarray  # the lower quantile of the normalised residuals, at most 0, (n_scales,)
    upper_quantiles: np.ndarray  # their upper quantile, at least 0, (n_scales,)

    @classmethod
    def fit(cls, residuals: np.ndarray, distances: np.ndarray) -> "PredictionIntervals":
        """Choose the likeliest base variance, and take the quantiles of each scale's normalised residuals.

        Args:
            residuals: Human minus held-out predicted z-scores, of shape (n_words, n_scales), with NaN where unrated.
            distances: Each word's distance from the nearest word that its prediction was trained on, (n_words,).
        """
        mean_distance = float(distances.mean()) or 1
        base_variance = min(
            (multiple * mean_distance for multiple in BASE_VARIANCE_CHOICES),
            key=lambda choice: _negative_log_likelihood(residuals, choice + distances),
        )
        normalized = _normalize(residuals, base_variance + distances)
        lower, upper = _tail_quantiles(normalized)
        return cls(base_variance, np.minimum(lower, 0), np.maximum(upper, 0))

    def around(self, z_scores: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the low and the high ends of the intervals, each in the shape of `z_scores`.

        Args:
            z_scores: The predictions, of shape (n_words, n_scales).
            distances: Each word's distance from the nearest training word, of shape (n_words,).
        """
        deviations = np.sqrt(self.base_variance + distances)[:, None]
        return z_scores + deviations * self.lower_quantiles, z_scores + deviations * self.upper_quantiles


def _normalize(residuals: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Divide each word's row of residuals by its standard deviation."""
    return residuals / np.sqrt(variances)[:, None]


def _negative_log_likelihood(residuals: np.ndarray, variances: np.ndarray) -> float:
    """Measure, up to constants, how badly the residuals fit normal ones whose variances are in these proportions."""
    common_factor = np.nanmean(_normalize(residuals, variances) ** 2)
    return float(np.log(common_factor + LOG_SMOOTHING) + np.log(variances).mean())


def _tail_quantiles(residuals: np.ndarray) -> np.ndarray:
    """Return the lower and upper quantile of each column of (n_words, n_scales), in the shape (2, n_scales)."""
    pooled = residuals[~np.isnan(residuals)]
    quantiles = []
    for column in residuals.T:
        known = column[~np.isnan(column)]
        sample = known if len(known) >= MIN_RESIDUALS_PER_SCALE else pooled
        # Weibull's positions, i / (n + 1), give the stated coverage for a new word even from few residuals.
        quantiles.append(np.quantile(sample, TAIL_PROBABILITIES, method="weibull"))
    return np.transpose(quantiles)
