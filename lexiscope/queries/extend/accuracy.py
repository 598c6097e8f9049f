"""How well an extension predicts the rated words that it was not trained on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

NORMAL_QUANTILE_95 = 1.96
LARGEST_CORRELATION = 0.9999  # keeps Fisher's transformation finite
USEFUL_CORRELATION = 0.5


@dataclass(frozen=True)
class ScaleAccuracy:
    """One scale's cross-validated accuracy.

    Attributes:
        scale: The scale's name.
        n: The number of rated words that were used.
        r: Pearson's correlation between their ratings and the predictions made without them.
        r_low: The lower end of its 95% confidence interval.
        r_high: The upper end.
        rmse: The root mean squared error of those predictions, in the scale's unit.
        r_without_predictors: `r` without the user's predictors, or None if there are none.
        predictor_r: Each predictor's own correlation with the ratings.
    """

    scale: str
    n: int
    r: float
    r_low: float
    r_high: float
    rmse: float
    r_without_predictors: float | None
    predictor_r: dict[str, float]

    def __str__(self) -> str:
        """Say it all in a line, with a caution if the scale is predicted poorly."""
        line = (
            f"{self.scale}: cross-validated r = {self.r:.2f} (95% CI {self.r_low:.2f} to {self.r_high:.2f}), "
            f"RMSE {self.rmse:.3g}, from {self.n:,} rated words."
        )
        if self.r_without_predictors is not None:
            alone = ", ".join(f"{name} alone {r:.2f}" for name, r in self.predictor_r.items())
            line += f" Without predictors r = {self.r_without_predictors:.2f}; {alone}."
        if self.r < USEFUL_CORRELATION:
            line += " That is too low to stand in for people. Have more words rated."
        return line


def accuracies(
    scales: Sequence[str],
    ratings: np.ndarray,
    held_out: np.ndarray,
    predictors: Mapping[str, np.ndarray],
    held_out_without_predictors: np.ndarray,
) -> Iterator[ScaleAccuracy]:
    """Score each scale.

    Args:
        scales: The scales' names.
        ratings: People's ratings, of shape (n_words, n_scales), with NaN where one is missing.
        held_out: The predictions made without each word, in the same shape.
        predictors: By name, the user's further numbers for the words, each of shape (n_words,).
        held_out_without_predictors: The predictions that use none of those.
    """
    for column, scale in enumerate(scales):
        is_rated = ~np.isnan(ratings[:, column])
        human = ratings[is_rated, column]
        predicted = held_out[is_rated, column]
        r = _correlation(human, predicted)
        r_low, r_high = _confidence_interval(r, len(human))
        r_without_predictors = _correlation(human, held_out_without_predictors[is_rated, column])
        yield ScaleAccuracy(
            scale=scale,
            n=len(human),
            r=r,
            r_low=r_low,
            r_high=r_high,
            rmse=float(np.sqrt(np.mean((human - predicted) ** 2))),
            r_without_predictors=r_without_predictors if predictors else None,
            predictor_r={name: _correlation(human, values[is_rated]) for name, values in predictors.items()},
        )


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Give Pearson's r, or 0 if either side does not vary."""
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def _confidence_interval(r: float, n: int) -> tuple[float, float]:
    """Give the 95% interval of a correlation among n pairs, by Fisher's transformation."""
    center = np.arctanh(np.clip(r, -LARGEST_CORRELATION, LARGEST_CORRELATION))
    margin = NORMAL_QUANTILE_95 / np.sqrt(n - 3)
    return float(np.tanh(center - margin)), float(np.tanh(center + margin))
