"""95% intervals and paired tests. Everything is seeded."""

from typing import NamedTuple

import numpy as np
from scipy import special

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    ci_low: float = np.nan
    ci_high: float = np.nan
    p_value: float = np.nan  # two-sided, against zero


def _student(mean: float, error: float, freedom: int) -> Estimate:
    if freedom < 1:
        return Estimate(mean)
    margin = special.stdtrit(freedom, 0.975) * error
    p_value = 2 * special.stdtr(freedom, -abs(mean) / error) if error else float(mean == 0)
    return Estimate(mean, mean - margin, mean + margin, p_value)


def mean_of(values: np.ndarray) -> Estimate:
    """Of independent items."""
    if len(values) < 2:
        return Estimate(values.mean() if len(values) else np.nan)
    return _student(values.mean(), values.std(ddof=1) / len(values) ** 0.5, len(values) - 1)


def mean_of_splits(values: np.ndarray, test_per_training: float) -> Estimate:
    """Of scores on overlapping random splits, with Nadeau and Bengio's (2003) correction to the variance."""
    error = ((1 / len(values) + test_per_training) * values.var(ddof=1)) ** 0.5
    return _student(values.mean(), error, len(values) - 1)


def resampling_weights(groups: int, seed: int = 0) -> np.ndarray:
    """How often each group is drawn, by resample. The first row is the data as they are."""
    draws = np.random.default_rng(seed).multinomial(groups, np.full(groups, 1 / groups), RESAMPLES)
    return np.vstack([np.ones(groups), draws])


def from_resamples(values: np.ndarray) -> Estimate:
    """From a statistic under each row of `resampling_weights`."""
    draws = values[1:][np.isfinite(values[1:])]
    if not len(draws) or np.isnan(values[0]):
        return Estimate(values[0])
    # From the standard error: counting draws would put a floor under p that corrections for many tests exceed.
    p_value = 2 * special.ndtr(-abs(values[0]) / draws.std()) if draws.std() else float(values[0] == 0)
    low, high = np.quantile(draws, [0.025, 0.975])
    return Estimate(values[0], low, high, p_value)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Adjust a family of p-values for their number."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * (np.isfinite(p_values).sum() - np.arange(len(order))))
    return np.minimum(adjusted, 1)[np.argsort(order)]
