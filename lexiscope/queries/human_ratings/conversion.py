"""Express one data set's ratings in the unit of another that has the same scale.

This is equipercentile linking (Kolen and Brennan, Test Equating, Scaling, and Linking) on the words that both rated:
a rating becomes the one that has the same percentile. That also suits units which are not proportional, such as years
and bands of age.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.queries.human_ratings.dataset import WordRatings

FEWEST_SHARED_WORDS = 30
LEAST_CORRELATION = 0.5  # below this, two scales share no more than their name
SAME_UNIT_TOLERANCE = 0.1  # how far the ends of two ranges in one unit may lie apart, as a share of the range
QUANTILES = np.linspace(0, 1, 101)


class Conversion(NamedTuple):
    """Matching points of two units, in rising order. It has none if the units are the same."""

    given_points: np.ndarray = np.empty(0)
    wanted_points: np.ndarray = np.empty(0)

    @property
    def keeps_values(self) -> bool:
        return len(self.given_points) == 0

    def __call__(self, ratings: np.ndarray) -> np.ndarray:
        """Convert some ratings. NaN stays NaN."""
        return ratings if self.keeps_values else np.interp(ratings, self.given_points, self.wanted_points)


def conversion_between(given: WordRatings, wanted: WordRatings) -> Conversion | None:
    """Find how `given` ratings convert to the unit of the `wanted`, or None if their shared words do not show that."""
    words = min(given.words, wanted.words, key=len)
    pairs = np.array([given.of(words), wanted.of(words)])
    shared = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if shared.shape[1] < FEWEST_SHARED_WORDS or not np.ptp(shared, axis=1).all():
        return None
    if np.corrcoef(shared)[0, 1] < LEAST_CORRELATION:
        return None
    given_points, wanted_points = np.quantile(shared, QUANTILES, axis=1).T
    distances_of_ends = np.abs(given_points - wanted_points)[[0, -1]]
    if distances_of_ends.max() <= SAME_UNIT_TOLERANCE * np.ptp(wanted_points):
        return Conversion()
    return Conversion(given_points, wanted_points)
