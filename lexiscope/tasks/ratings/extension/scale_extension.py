"""Learn new scales from some rated words, test them by cross-validation, and predict them with intervals.

A word's *family* is all its senses, forms and spellings, which are held out together. A *predictor* is a further number
that the user has for each word, such as a language model's estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.modelling.missing_cells import group_by_known_rows
from lexiscope.modelling.model_averaging import AveragedRegression, fit_averaged_regression
from lexiscope.tasks.ratings.extension.features import FeatureSpace
from lexiscope.tasks.ratings.extension.profiles import Profiles
from lexiscope.tasks.ratings.intervals import COVERAGE
from lexiscope.tasks.ratings.model import MIN_DEVIATION, PredictedRatings

FEW_WORDS = 300
FOLDS_FOR_FEW_WORDS = 20  # since leaving out a large share of few words would understate the accuracy
FOLDS_FOR_MANY_WORDS = 5
FULL_FIT = -1  # the fit on all rated words; fit k is the one without fold k
NORMAL_QUANTILE = 1.645  # 90% of a normal distribution lies within so many standard deviations


@dataclass(frozen=True)
class Words:
    """Some words as an extension reads them.

    Attributes:
        profiles: What the run knows of them.
        families: For each word, a name that its whole family shares.
        predictors: The user's further numbers, of shape (n_words, n_predictors), with no missing cells.
    """

    profiles: Profiles
    families: Sequence[str]
    predictors: np.ndarray

    def subset(self, rows: np.ndarray) -> "Words":
        """Keep some of the words."""
        return Words(self.profiles.subset(rows), [self.families[row] for row in rows], self.predictors[rows])


class _Inputs(NamedTuple):
    """What the regressions read of some words."""

    features: np.ndarray
    candidates: np.ndarray
    unseen_variances: np.ndarray


class _ScaleGroup(NamedTuple):
    """Scales on which the same words were rated, with their regression in each fit."""

    columns: np.ndarray
    by_fit: dict[int, AveragedRegression]


class ScaleExtension:
    """A model of some scales, fitted once on all rated words and once without each fold of them.

    A word of a rated family is predicted by the fit without its fold, so no prediction copies a rating. An interval is
    a multiple of the regression's own standard deviation for the word. The multiple is set to cover 90% of the
    held-out ratings, as in conformal prediction.

    Args:
        rated: The rated words.
        ratings: Their ratings, of shape (n_words, n_scales), with NaN where one is missing.

    Attributes:
        held_out: The prediction of each rated word by the fit without it, in the shape of `ratings`.
    """

    def __init__(self, rated: Words, ratings: np.ndarray) -> None:
        self._space = FeatureSpace(rated.profiles)
        self._predictor_means = rated.predictors.mean(axis=0)
        self._predictor_deviations = np.maximum(rated.predictors.std(axis=0), MIN_DEVIATION)
        # Scales mostly end at whole numbers, and a sample of words seldom reaches the ends.
        self._lowest = np.floor(np.nanmin(ratings, axis=0))
        self._highest = np.ceil(np.nanmax(ratings, axis=0))

        self._fold_of_family = _deal_folds(rated.families)
        folds = self._fits_without(rated)
        inputs = self._inputs(rated)
        priors = np.append(rated.profiles.priors, 1)  # the last is that of no candidate
        self._groups = [
            _ScaleGroup(columns, _fit_all(inputs, priors, ratings[:, columns], is_rated, folds))
            for is_rated, columns in group_by_known_rows(ratings)
        ]

        means, deviations = self._estimate(inputs, folds)
        self.held_out = means.clip(self._lowest, self._highest)
        standardized_errors = (ratings - means) / deviations
        self._interval_multiples = np.array([_covering_multiple(errors) for errors in standardized_errors.T])

    def predict(self, words: Words) -> PredictedRatings:
        """Predict each word's ratings and their 90% intervals, by a fit that saw no rating of its family."""
        means, deviations = self._estimate(self._inputs(words), self._fits_without(words))
        margins = self._interval_multiples * deviations
        unbounded = (means, means - margins, means + margins)
        return PredictedRatings(*(values.clip(self._lowest, self._highest) for values in unbounded))

    def _fits_without(self, words: Words) -> np.ndarray:
        return np.array([self._fold_of_family.get(family, FULL_FIT) for family in words.families])

    def _inputs(self, words: Words) -> _Inputs:
        """Give each predictor as much room as all other features together, and make each borrowed value a candidate."""
        features = self._space.features(words.profiles)
        predictors = (words.predictors - self._predictor_means) / self._predictor_deviations
        no_candidate = np.zeros((len(predictors), 1))
        return _Inputs(
            features=np.hstack([features.values, predictors]),
            candidates=np.hstack([words.profiles.borrowed, no_candidate]),
            unseen_variances=features.unseen_variances,
        )

    def _estimate(self, inputs: _Inputs, fits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the means and the standard deviations, each of shape (n_words, n_scales), from each word's fit."""
        means = np.empty((len(fits), len(self._lowest)))
        deviations = np.empty_like(means)
        for fit in np.unique(fits):
            rows = np.flatnonzero(fits == fit)
            features, candidates, unseen_variances = (values[rows] for values in inputs)
            for columns, by_fit in self._groups:
                cells = np.ix_(rows, columns)
                means[cells] = by_fit[fit].predict(features, candidates)
                deviations[cells] = by_fit[fit].deviations(features, unseen_variances)
        return means, deviations


def _deal_folds(families: Sequence[str]) -> dict[str, int]:
    """Deal the families out at random, in a way that the order of the words does not change."""
    distinct = sorted(set(families))
    n_folds = FOLDS_FOR_FEW_WORDS if len(distinct) <= FEW_WORDS else FOLDS_FOR_MANY_WORDS
    folds = np.random.default_rng(0).permutation(len(distinct)) % n_folds
    return dict(zip(distinct, folds.tolist(), strict=True))


def _fit_all(
    inputs: _Inputs, priors: np.ndarray, ratings: np.ndarray, is_rated: np.ndarray, folds: np.ndarray
) -> dict[int, AveragedRegression]:
    """Fit a regression on all the rated words, and one without each fold."""
    by_fit = {}
    for fit in (FULL_FIT, *np.unique(folds).tolist()):
        rows = is_rated & (folds != fit)
        by_fit[fit] = fit_averaged_regression(inputs.features[rows], inputs.candidates[rows], priors, ratings[rows])
    return by_fit


def _covering_multiple(standardized_errors: np.ndarray) -> float:
    """Say how many standard deviations an interval must reach, from held-out errors with NaN where unrated.

    The errors' own quantile is right for any distribution, but varies much when they are few. That of a normal
    distribution with their spread is steadier. So the two are averaged.
    """
    sizes = np.abs(standardized_errors[~np.isnan(standardized_errors)])
    observed = np.quantile(sizes, COVERAGE, method="weibull")
    if_normal = NORMAL_QUANTILE * np.sqrt(np.mean(sizes**2))
    return float(observed + if_normal) / 2
