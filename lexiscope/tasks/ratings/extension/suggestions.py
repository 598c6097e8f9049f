"""Choose the words whose ratings would say most about the others of a list.

Each word in turn is the one that most lowers the variance of the predictions, summed over the list. That variance does
not depend on the ratings, so all can be chosen before any is rated. This is greedy A-optimal design, or the active
learning of Cohn, Ghahramani and Jordan (1996).
"""

from collections.abc import Sequence

import numpy as np

from lexiscope.tasks.ratings.extension.features import FeatureSpace
from lexiscope.tasks.ratings.extension.profiles import Profiles

TYPICAL_NOISE = 0.3  # among the regression's levels


def most_informative(words: Profiles, families: Sequence[str], count: int, n_rated: int = 0) -> list[int]:
    """Choose up to `count` words of a list, the most informative first, and none of a family that has been rated.

    Args:
        words: The `n_rated` words that are rated already, and then those of the list.
        families: For each of them, a name that all its senses, forms and spellings share.
        count: How many to choose.
        n_rated: How many words are rated already.

    Returns:
        Positions in the list.
    """
    intercept = np.ones((len(words), 1))  # the scale's mean is unknown too
    features = np.hstack([FeatureSpace(words).features(words).values, intercept])
    covariance = _covariance_given(features[n_rated:], rated_features=features[:n_rated])
    listed_families = np.array(families[n_rated:])
    is_available = ~np.isin(listed_families, families[:n_rated])
    chosen: list[int] = []
    while len(chosen) < count and is_available.any():
        variances = np.diag(covariance) + TYPICAL_NOISE
        gains = np.einsum("ij,ij->i", covariance, covariance) / variances
        best = int(np.argmax(np.where(is_available, gains, -np.inf)))
        chosen.append(best)
        is_available &= listed_families != listed_families[best]
        covariance -= np.outer(covariance[best], covariance[best] / variances[best])
    return chosen


def _covariance_given(features: np.ndarray, rated_features: np.ndarray) -> np.ndarray:
    """Give the covariance of some words' unknown ratings once other words are rated, of shape (n_words, n_words)."""
    precision = np.eye(features.shape[1]) + rated_features.T @ rated_features / TYPICAL_NOISE
    return (features @ np.linalg.solve(precision, features.T)).astype(np.float32)
