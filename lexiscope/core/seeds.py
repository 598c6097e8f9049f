"""Estimates for embeddings that were each learnt several times, with different random seeds.

A *series* is the embeddings that differ in their seed alone. Its score is their mean, and is uncertain for two
reasons: other items might have been tested, and other seeds might have been drawn. The two variances are added. Each
holds a little of the other, so the intervals err on the wide side. An embedding that has no seed is a series of one.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from lexiscope.core.statistics import Estimate, t_estimate

Member = TypeVar("Member")


class Variance(NamedTuple):
    """One source's part of an estimate's variance."""

    value: float
    degrees_of_freedom: float


def mean_over_seeds(scores: Sequence[Estimate]) -> Estimate:
    """Estimate a series' score from that of each seed."""
    values = np.array([score.value for score in scores])
    from_items = Variance(fmean(score.standard_error**2 for score in scores), scores[0].degrees_of_freedom)
    return _estimate(values.mean(), [from_items, _variance_from_seeds(values)])


def difference_over_seeds(
    first: Sequence[Member], second: Sequence[Member], paired_test: Callable[[Member, Member], Estimate]
) -> Estimate:
    """Estimate the first series' score minus the second's.

    Args:
        first: The members of one series.
        second: Those of another.
        paired_test: Estimates one member's score minus another's. It is also asked about two of the same series.
    """
    tests = [paired_test(*pair) for pair in product(first, second)]
    differences = np.reshape([test.value for test in tests], (len(first), len(second)))

    def variance_within(series: Sequence[Member]) -> float:
        return sum(paired_test(*pair).standard_error ** 2 for pair in combinations(series, 2)) / len(series) ** 2

    # Variances of differences are squared distances, so this is the identity for the distance between two centroids.
    variance_between = fmean(test.standard_error**2 for test in tests)
    item_variance = np.maximum(variance_between - variance_within(first) - variance_within(second), 0)
    variances = [
        Variance(item_variance, tests[0].degrees_of_freedom),
        _variance_from_seeds(differences.mean(axis=1)),
        _variance_from_seeds(differences.mean(axis=0)),
    ]
    return _estimate(differences.mean(), variances)


def _variance_from_seeds(values: np.ndarray) -> Variance:
    """Give the variance of the mean of the seeds' values. With one seed it cannot be known, and counts as none."""
    if len(values) == 1:
        return Variance(0, np.inf)
    return Variance(values.var(ddof=1) / len(values), len(values) - 1)


def _estimate(value: float, variances: Sequence[Variance]) -> Estimate:
    """Add up the variances, with the degrees of freedom of Satterthwaite (1946)."""
    total = sum(variance.value for variance in variances)
    spread = sum(variance.value**2 / variance.degrees_of_freedom for variance in variances)
    degrees_of_freedom = total**2 / spread if spread else np.inf
    return t_estimate(value, total**0.5, degrees_of_freedom)
