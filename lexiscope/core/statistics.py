"""95% confidence intervals and tests against zero, for independent, resampled and paired observations.

Every random draw is seeded, so the same data always give the same interval.

References:
    Aronow, Samii and Assenova (2015). Cluster-robust variance estimation for dyadic data. Political Analysis 23.
    Devlin, Gnanadesikan and Kettenring (1975). Robust estimation and outlier detection with correlation
        coefficients. Biometrika 62.
    Efron and Tibshirani (1993). An Introduction to the Bootstrap.
    Hampel (1974). The influence curve and its role in robust estimation. JASA 69.
    Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics 6.
    Nadeau and Bengio (2003). Inference for the generalization error. Machine Learning 52.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

RESAMPLES = 1000
LOWER_QUANTILE = 0.025
UPPER_QUANTILE = 0.975
FEWEST_FOR_CORRELATION = 3


class Estimate(NamedTuple):
    """A statistic with its 95% confidence interval. What cannot be estimated is NaN."""

    value: float
    ci_low: float = np.nan
    ci_high: float = np.nan
    p_value: float = np.nan  # two-sided, against zero
    standard_error: float = np.nan
    degrees_of_freedom: float = np.inf


def t_estimate(value: float, standard_error: float, degrees_of_freedom: float) -> Estimate:
    """Give a statistic the interval and the p-value of Student's t distribution."""
    if degrees_of_freedom < 1:
        return Estimate(value)
    margin = special.stdtrit(degrees_of_freedom, UPPER_QUANTILE) * standard_error
    if standard_error:
        p_value = 2 * special.stdtr(degrees_of_freedom, -abs(value) / standard_error)
    else:
        p_value = float(value == 0)
    return Estimate(value, value - margin, value + margin, p_value, standard_error, degrees_of_freedom)


def estimate_mean(values: np.ndarray) -> Estimate:
    """Estimate the mean of independent observations, shape (observations,), with a one-sample t interval."""
    if len(values) == 0:
        return Estimate(np.nan)
    if len(values) == 1:
        return Estimate(values.mean())
    standard_error = values.std(ddof=1) / len(values) ** 0.5
    return t_estimate(values.mean(), standard_error, len(values) - 1)


def corrected_resampled_mean(values: np.ndarray, test_per_training: float) -> Estimate:
    """Estimate the mean score over random splits, by the corrected resampled t-test (Nadeau and Bengio 2003).

    The splits share training items, so their scores vary less than independent ones would.

    Args:
        values: The score on each split, shape (splits,). There must be two or more.
        test_per_training: The size of a test set divided by the size of a training set.
    """
    variance = (1 / len(values) + test_per_training) * values.var(ddof=1)
    return t_estimate(values.mean(), variance**0.5, len(values) - 1)


def bootstrap_weights(groups: int) -> np.ndarray:
    """Draw bootstrap resamples of some independent groups of observations (Efron and Tibshirani 1993).

    Returns:
        How often each group is drawn, shape (1 + RESAMPLES, groups). The first row is all ones: the data as they are.
    """
    equal_chances = np.full(groups, 1 / groups)
    counts = np.random.default_rng(0).multinomial(groups, equal_chances, RESAMPLES)
    return np.vstack([np.ones(groups), counts])


def bootstrap_estimate(values: np.ndarray) -> Estimate:
    """Give a statistic its percentile bootstrap interval (Efron and Tibshirani 1993).

    Args:
        values: The statistic under each row of `bootstrap_weights`, shape (1 + RESAMPLES,): first on the data as
            they are, then on each resample. Resamples on which it is undefined are left out.
    """
    observed = values[0]
    replicates = values[1:][np.isfinite(values[1:])]
    if len(replicates) == 0 or np.isnan(observed):
        return Estimate(observed)
    # The p-value is from the normal distribution. Counting replicates could give none below 1 / RESAMPLES, which is
    # too coarse once it is corrected for many tests.
    standard_error = replicates.std()
    p_value = 2 * special.ndtr(-abs(observed) / standard_error) if standard_error else float(observed == 0)
    ci_low, ci_high = np.quantile(replicates, [LOWER_QUANTILE, UPPER_QUANTILE])
    return Estimate(observed, ci_low, ci_high, p_value, standard_error)


def bootstrap_median(values: np.ndarray) -> Estimate:
    """Estimate the median of independent observations, shape (observations,), with a bootstrap interval."""
    resamples = (np.repeat(values, counts.astype(int)) for counts in bootstrap_weights(len(values)))
    return bootstrap_estimate(np.array([np.median(resample) for resample in resamples]))


def holm_adjusted(p_values: np.ndarray) -> np.ndarray:
    """Adjust p-values, shape (tests,), for multiple testing by Holm's (1979) step-down method. NaN stays NaN."""
    ascending = np.argsort(p_values)
    tests_remaining = np.isfinite(p_values).sum() - np.arange(len(p_values))
    adjusted = np.maximum.accumulate(p_values[ascending] * tests_remaining)
    return np.minimum(adjusted, 1)[np.argsort(ascending)]


class LinearizedStatistic(NamedTuple):
    """A statistic with its empirical influence function (Hampel 1974).

    To first order, the statistic's sampling error is the mean of the influences. So a variance that holds for a
    mean holds for any statistic in this form.

    Attributes:
        value: The statistic.
        influences: The influence of each observation on it, shape (observations,).
    """

    value: float
    influences: np.ndarray

    def minus(self, subtrahend: "LinearizedStatistic") -> "LinearizedStatistic":
        """Subtract another statistic of the same observations, for a paired test."""
        return LinearizedStatistic(self.value - subtrahend.value, self.influences - subtrahend.influences)


def linearized_mean(values: np.ndarray) -> LinearizedStatistic:
    """Compute the mean of some observations, shape (observations,), and their influences on it."""
    mean = float(values.mean()) if len(values) else np.nan
    return LinearizedStatistic(mean, values - mean)


def linearized_correlation(first: np.ndarray, second: np.ndarray) -> LinearizedStatistic:
    """Compute Pearson's r of two variables, shape (observations,), and the influences on it (Devlin et al. 1975).

    It is NaN where there are too few observations, or where a variable is constant.
    """
    if len(first) < FEWEST_FOR_CORRELATION or np.ptp(first) == 0 or np.ptp(second) == 0:
        return LinearizedStatistic(np.nan, np.zeros(len(first)))
    first_z = (first - first.mean()) / first.std()
    second_z = (second - second.mean()) / second.std()
    correlation = float((first_z * second_z).mean())
    influences = first_z * second_z - correlation * (first_z * first_z + second_z * second_z) / 2
    return LinearizedStatistic(correlation, influences)


def dyadic_estimate(statistic: LinearizedStatistic, first_items: np.ndarray, second_items: np.ndarray) -> Estimate:
    """Give a statistic of pairs an interval from the dyadic cluster-robust variance (Aronow et al. 2015).

    Two pairs that share an item, at either end, are not independent.

    Args:
        statistic: The statistic, with one influence for each pair.
        first_items: The integer code of each pair's first item, shape (pairs,).
        second_items: The integer code of each pair's second item, shape (pairs,).
    """
    if np.isnan(statistic.value):
        return Estimate(statistic.value)
    variance = _dyadic_variance(statistic.influences, first_items, second_items)
    degrees_of_freedom = min(len(np.unique(first_items)), len(np.unique(second_items))) - 1
    return t_estimate(statistic.value, variance**0.5, degrees_of_freedom)


def _dyadic_variance(influences: np.ndarray, first_items: np.ndarray, second_items: np.ndarray) -> float:
    """Estimate the variance of the mean influence, from the products of all two pairs that share an item."""
    lower_items = np.minimum(first_items, second_items)
    higher_items = np.maximum(first_items, second_items)
    # A pair of an item with itself counts under that item only once.
    influences_of_two_items = influences * (lower_items != higher_items)
    sums_by_item = np.bincount(np.r_[lower_items, higher_items], np.r_[influences, influences_of_two_items])

    # A dyad is a pair with its reverse and its repeats. The sums by item count it twice, once under each item.
    dyad_codes = lower_items * (higher_items.max() + 1) + higher_items
    _, dyads = np.unique(dyad_codes, return_inverse=True)
    sums_by_dyad = np.bincount(dyads, influences_of_two_items)

    clustered = sums_by_item @ sums_by_item - sums_by_dyad @ sums_by_dyad
    # The clustered estimate can be negative by chance, so that of independent pairs is its floor.
    independent = influences @ influences
    return float(max(clustered, independent) / len(influences) ** 2)
