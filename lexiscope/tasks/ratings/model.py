"""The base class of the ratings models, which handles the scales' units and the prediction intervals.

An item is a word resolved to its sense, and a scale is one thing that people rated, such as concreteness. A word's
family is all its senses, forms and spellings. `Ratings.values` holds the mean ratings, of shape (n_items, n_scales),
with NaN where one is missing.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.ratings.descriptions import Descriptions
from lexiscope.tasks.ratings.intervals import PredictionIntervals, distance_to_nearest

MIN_TRAINING_WORDS = 10
MIN_DEVIATION = 1e-9  # for a scale on which all words have the same rating
N_FOLDS = 5
N_FITS = 1 + N_FOLDS
FULL_FIT = 0  # the fit on all training words; fit k + 1 is the one without fold k
MAX_RESIDUALS = 3000
MAX_REFERENCE_WORDS = 4000


class PredictedRatings(NamedTuple):
    """Ratings and the ends of their 90% intervals, in the scales' units. Each has the shape (n_items, n_scales)."""

    score: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass
class RatingsModel(Model[Ratings]):
    """A model that predicts people's mean rating of a word on each scale of a data set.

    A subclass is a regression with many outputs: it declares its learned fields, and implements `views_of`, `learn`
    and `estimate`. This class standardises the ratings, and has each scale fitted several times over: once on all
    training words, and once without each of five folds of them. The full fit predicts new words. A training word is
    predicted by the fit without its fold, so that no prediction copies a rating. Those residuals set the intervals.
    """

    scales: list[str] = learned()
    # The training ratings' mean, standard deviation and range, each of shape (n_scales,).
    scale_means: np.ndarray = learned()
    scale_deviations: np.ndarray = learned()
    lowest: np.ndarray = learned()
    highest: np.ndarray = learned()
    # A word's interval widens with its distance from the nearest reference word. Those are a sample of training words.
    reference_center: np.ndarray = learned()  # the reference words' mean vector, (n_dimensions,)
    reference_vectors: np.ndarray = learned()  # their centred unit vectors, (n_reference_words, n_dimensions)
    intervals: PredictionIntervals = learned()
    # For each training word's family (all its senses, forms and spellings), the number of the fit made without it.
    held_out_fit_by_family: dict[str, int] = learned()

    @abstractmethod
    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Compute the named matrices that the model predicts from, each with a row for each item.

        An item's rows must depend on nothing that is learnt, and on no other item.
        """

    @abstractmethod
    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Fit a regression to each column of the targets, and set the subclass's learned fields.

        Args:
            views: The training words. Each has a vector in at least one of the embeddings.
            targets: z-scores of shape (n_items, n_fits * n_scales). A cell is NaN where the rating is missing or held
                out, and must not be learnt from. The first `len(self.scales)` columns hold nothing out, so choose any
                settings on those.

        Returns:
            What `estimate` would give for the training words.
        """

    @abstractmethod
    def estimate(self, views: Views) -> np.ndarray:
        """Predict every column of the targets that `learn` was given.

        Returns:
            z-scores of shape (n_items, n_fits * n_scales), or a single row if all items get the same.
        """

    def describe(self, items: Sequence[Item], resources: Resources) -> Descriptions:
        """Work out all that the model reads of some items. It need not be fitted for this."""
        return Descriptions(list(items), self.views_of(items, resources), resources.covers(items))

    def fit(self, data: Ratings, resources: Resources) -> Self:
        """Learn the scales and their intervals from the words that have a vector.

        Raises:
            LexiscopeError: If a scale has too few such words.
        """
        described = data.descriptions or self.describe(data.items, resources)
        training = data
        if not described.has_vector.all():
            rows = np.flatnonzero(described.has_vector)
            training = replace(data, descriptions=None).subset(rows)
            described = described.subset(rows)
        _check_enough_words(training, resources)
        self.scales = training.scales
        self.scale_means = np.nanmean(training.values, axis=0)
        self.scale_deviations = np.maximum(np.nanstd(training.values, axis=0), MIN_DEVIATION)
        self.lowest = np.nanmin(training.values, axis=0)
        self.highest = np.nanmax(training.values, axis=0)
        z_scores = (training.values - self.scale_means) / self.scale_deviations

        folds = training.family_groups(N_FOLDS)  # each item's fold, from 0, which its whole family shares
        self.held_out_fit_by_family = dict(zip(training.families.tolist(), (folds + 1).tolist(), strict=True))
        estimates = self.learn(described.views, _targets_of_all_fits(z_scores, folds))
        residuals = z_scores - self._from_fits(estimates, folds + 1)
        self._fit_intervals(training.items, residuals, folds, resources)
        return self

    def fit_without(self, word: str, language: Language) -> int:
        """Give the number of a fit that saw no rating of a word, in any sense, form or spelling."""
        return self.held_out_fit_by_family.get(language.family_key(word), FULL_FIT)

    def predict(self, items: Sequence[Item], resources: Resources) -> PredictedRatings:
        """Predict each item's ratings and their intervals, by a fit that never saw its word's ratings."""
        fits = [self.fit_without(item.text, resources.language) for item in items]
        return self.predict_described(self.describe(items, resources), np.array(fits), resources)

    def predict_described(self, described: Descriptions, fits: np.ndarray, resources: Resources) -> PredictedRatings:
        """Predict ratings within the range of the training ratings. `fits` has the number of each word's fit."""
        z_scores = self._from_fits(self.estimate(described.views), fits)
        centered = unit_rows(_concatenated_vectors(described.items, resources) - self.reference_center)
        # A held-out word may be a reference word itself, which must not make its interval narrow.
        distances = distance_to_nearest(centered, self.reference_vectors, skips_itself=fits != FULL_FIT)
        low, high = self.intervals.around(z_scores, distances)  # z-scores too, and wider apart for a distant word
        return PredictedRatings(self._in_scale_units(z_scores), self._in_scale_units(low), self._in_scale_units(high))

    def held_out_z_scores(self, items: Sequence[Item], resources: Resources, views: Views | None = None) -> np.ndarray:
        """Predict each item by a fit that never saw its word's ratings. Pass `views` if they are at hand.

        Returns:
            z-scores of shape (n_items, n_scales).
        """
        fits = [self.fit_without(item.text, resources.language) for item in items]
        return self._from_fits(self.estimate(views or self.views_of(items, resources)), np.array(fits))

    def _fit_intervals(
        self, items: Sequence[Item], residuals: np.ndarray, folds: np.ndarray, resources: Resources
    ) -> None:
        """Choose the reference words, and fit the intervals to the residuals of the held-out predictions."""
        reference_rows = np.random.default_rng(0).permutation(len(items))[:MAX_REFERENCE_WORDS]
        vectors = _concatenated_vectors(take(items, reference_rows), resources)
        self.reference_center = vectors.mean(axis=0)
        self.reference_vectors = unit_rows(vectors - self.reference_center).astype(np.float32)

        # The first of the reference words are those whose residuals are used.
        rows = reference_rows[:MAX_RESIDUALS]
        sample = self.reference_vectors[:MAX_RESIDUALS]
        distances = np.empty(len(rows))
        for fold in range(N_FOLDS):
            references_in_other_folds = self.reference_vectors[folds[reference_rows] != fold]
            is_in_fold = folds[rows] == fold
            distances[is_in_fold] = distance_to_nearest(sample[is_in_fold], references_in_other_folds)
        self.intervals = PredictionIntervals.fit(residuals[rows], distances)

    def _from_fits(self, estimates: np.ndarray, fits: np.ndarray) -> np.ndarray:
        """Pick each item's z-scores, of shape (n_items, n_scales), from the estimates of all the fits."""
        return np.take_along_axis(self._by_fit(estimates), fits[:, None, None], axis=1)[:, 0]

    def _by_fit(self, columns: np.ndarray) -> np.ndarray:
        """Reshape targets or estimates to (n_items, n_fits, n_scales)."""
        return columns.reshape(-1, N_FITS, len(self.scales))

    def _in_scale_units(self, z_scores: np.ndarray) -> np.ndarray:
        return (z_scores * self.scale_deviations + self.scale_means).clip(self.lowest, self.highest)


def _targets_of_all_fits(z_scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Put the z-scores side by side with one copy for each fold, in which that fold's rows are NaN."""
    without_each_fold = [np.where((folds == fold)[:, None], np.nan, z_scores) for fold in range(N_FOLDS)]
    return np.hstack([z_scores, *without_each_fold])


def _concatenated_vectors(items: Sequence[Item], resources: Resources) -> np.ndarray:
    """Join each item's vectors in all embeddings into one unit vector, with zeros where an embedding lacks it."""
    if not resources.embeddings:
        return np.zeros((len(items), 1), np.float32)
    # Each is (n_items, n_dimensions), with a row of NaN for an item that the embedding lacks.
    by_embedding = [unit_rows(embedder.embed_items(items)) for embedder in resources.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(by_embedding)))


def _check_enough_words(training: Ratings, resources: Resources) -> None:
    """Raise an error if a scale has too few rated words, counting all senses and forms of a word as one."""
    with_vectors = f" with a vector in {', '.join(resources.embeddings)}" if resources.embeddings else ""
    for scale, ratings in zip(training.scales, training.values.T, strict=True):
        n_words = len(np.unique(training.families[~np.isnan(ratings)]))
        if n_words < MIN_TRAINING_WORDS:
            raise LexiscopeError(
                f"The scale {scale} has {n_words} training words{with_vectors}, and a model needs "
                f"{MIN_TRAINING_WORDS}. Add words, leave the scale out of `scales`, or use an embedding that has these "
                "words."
            )
