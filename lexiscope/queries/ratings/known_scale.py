"""The best that a run knows of words on one scale: people's rating from any data set, or else a prediction."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Disambiguation, Item, WordUse, take
from lexiscope.core.store import arrow_array
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.human_ratings.conversion import Conversion, conversion_between
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ratings.scales import RatedScale, chosen_scales
from lexiscope.queries.rows import Record, Source
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.sentences import predict_readings


class KnownValue(NamedTuple):
    """A word's value on a scale, with the data set whose raters or whose model gave it."""

    value: float
    source: Source
    dataset: str


def rating_columns(name: str, known: KnownValue | None) -> Record:
    """Give the columns of a word's value on a scale, with where it comes from."""
    return dict(zip((name, f"{name}_source", f"{name}_dataset"), known or (None, None, None), strict=True))


class KnownScale:
    """One scale across the data sets that have it, in one unit.

    The unit is that of the largest data set with a model or, failing that, of the largest. So data that is only looked
    up changes no unit. The others' ratings are converted to it, and fill its gaps.

    Args:
        run: The run whose data sets they are.
        scales: The scale in each of those data sets.
        choice: The model that predicts it.

    Attributes:
        unit: The scale of the data set whose unit this has.
        others: The scales of the other data sets, the largest first.
        dataset: The name of the unit's data set.
        name: The scale's name there.
        lowest: That data set's lowest rating. `highest`, `mean` and `deviation` are likewise of its ratings.
    """

    def __init__(self, run: Run, scales: Sequence[RatedScale], choice: ModelChoice) -> None:
        self._run = run
        self._choice = choice
        largest_first = sorted(scales, key=lambda scale: (scale.rating_count, scale.dataset.name), reverse=True)
        self.unit = max(largest_first, key=lambda scale: scale.is_modelled)
        self.others = [scale for scale in largest_first if scale != self.unit]
        self.dataset = self.unit.dataset.name
        self.name = self.unit.name
        ratings = self.unit.dataset.all_ratings(self.name)
        self.lowest = float(ratings.min())
        self.highest = float(ratings.max())
        self.mean = float(ratings.mean())
        self.deviation = float(ratings.std())

    @cached_property
    def human_scales(self) -> dict[RatedScale, Conversion]:
        """The scales whose ratings are people's and can be put in the unit, in the order in which they are asked."""
        conversions = {self.unit: Conversion()} if self.unit.is_human else {}
        for scale in self.others:
            if scale.is_human and (conversion := conversion_between(scale.word_ratings(), self.unit.word_ratings())):
                conversions[scale] = conversion
        return conversions

    def rated(self, items: Sequence[Item], uses: Sequence[WordUse] = ()) -> list[KnownValue | None]:
        """Give people's rating of each item in its sense, or None. No model is opened.

        Args:
            items: The words, each resolved to its sense.
            uses: The words as a user gave them, where they may have a part of speech.
        """
        uses = uses or [WordUse(item.text, item.sentence) for item in items]
        values: list[KnownValue | None] = [None] * len(items)
        for scale, convert in self.human_scales.items():
            rows = _gaps_in(values)
            found = scale.dataset.look_up(take(uses, rows), take(items, rows), [scale.name])
            means = {row: ratings[scale.name].mean for row, ratings in zip(rows, found, strict=True) if ratings}
            for row, value in zip(means, convert(np.array(list(means.values()))).tolist(), strict=True):
                values[row] = KnownValue(value, "human", scale.dataset.name)
        return values

    def predicted(self, items: Sequence[Item]) -> list[KnownValue | None]:
        """Predict each item without its word's ratings. It gets None if it has no vector, or the scale no model."""
        if not (items and self.unit.is_modelled):
            return [None] * len(items)
        final = self._choice.final_model(self._run, "ratings", RatingsModel, self.dataset)
        scores = self._run.predicted_ratings[final.record.trial]
        scores.update(_predict([item for item in items if item not in scores], final))
        column = final.model.scales.index(self.name)
        return [
            KnownValue(float(scores[item][column]), "predicted", self.dataset) if item in scores else None
            for item in items
        ]

    def best(self, items: Sequence[Item], uses: Sequence[WordUse] = ()) -> list[KnownValue | None]:
        """Give what `rated` does, with predictions in its gaps."""
        values = self.rated(items, uses)
        rows = _gaps_in(values)
        for row, value in zip(rows, self.predicted(take(items, rows)), strict=True):
            values[row] = value
        return values

    def of_words(self, words: Sequence[str]) -> np.ndarray:
        """Give people's rating of each of many lower-case words, as it stands, or NaN. This resolves no senses."""
        texts = arrow_array(words)
        values = np.full(len(words), np.nan)
        for scale, convert in self.human_scales.items():
            values = np.where(np.isnan(values), convert(scale.word_ratings().of(texts)), values)
        return values


def find_scale(run: Run, name: str) -> KnownScale | None:
    """Find a scale by a name such as `valence`, `aoa` or `glasgow.size`, or give None if the run has no such."""
    scales = chosen_scales(run, ModelChoice()) if run.ratings else []
    called = [scale for scale in scales if scale.is_called(name)]
    return KnownScale(run, called, ModelChoice()) if called else None


def _predict(items: Sequence[Item], final: FinalModel[RatingsModel]) -> dict[Item, np.ndarray]:
    """Predict all of a model's scales for the items that have a vector."""
    covered = list(compress(items, final.resources.covers(items))) if items else []
    readings = [Disambiguation(item, [(item.sense, 1.0)] if item.sense else []) for item in covered]
    return dict(zip(covered, predict_readings(final.model, readings, final.resources).score, strict=True))


def _gaps_in(values: Sequence[KnownValue | None]) -> list[int]:
    return [row for row, value in enumerate(values) if value is None]
