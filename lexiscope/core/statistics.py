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


def median_of(values: np.ndarray) -> Estimate:
    """Of independent items."""
    return from_resamples(
        np.array([np.median(np.repeat(values, own.astype(int))) for own in resampling_weights(len(values))])
    )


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


class Influences(NamedTuple):
    """A statistic, and how far each observation pulls it: to first order, its error is the mean of these."""

    value: float
    pulls: np.ndarray

    def minus(self, other: "Influences") -> "Influences":
        return Influences(self.value - other.value, self.pulls - other.pulls)


def influences_on_mean(values: np.ndarray) -> Influences:
    mean = float(values.mean()) if len(values) else np.nan
    return Influences(mean, values - mean)


def influences_on_correlation(x: np.ndarray, y: np.ndarray) -> Influences:
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return Influences(np.nan, np.zeros(len(x)))
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    r = float((x * y).mean())
    return Influences(r, x * y - r * (x * x + y * y) / 2)


def over_pairs(statistic: Influences, firsts: np.ndarray, seconds: np.ndarray) -> Estimate:
    """Two pairs that share an item, at either end, are not independent (Aronow, Samii and Assenova 2015)."""
    value, pulls = statistic
    if np.isnan(value):
        return Estimate(value)
    low, high = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
    by_item = np.bincount(np.r_[low, high], np.r_[pulls, pulls * (low != high)])
    # A pair, with its reverse and its repeats, has been counted under both of its items.
    by_pair = np.bincount(np.unique(low * (high.max() + 1) + high, return_inverse=True)[1], pulls * (low != high))
    variance = max(by_item @ by_item - by_pair @ by_pair, pulls @ pulls) / len(pulls) ** 2
    freedom = min(len(np.unique(firsts)), len(np.unique(seconds))) - 1
    return _student(value, float(variance) ** 0.5, freedom)
