"""What all models of ratings share: the scales' units, and the intervals."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.ratings.intervals import ANCHORS, Margins, unfamiliarity

MIN_TRAINING_WORDS = 10
PARTS = 5
ERRORS_PER_PART = 600
ITEMS_AT_ONCE = 4096


class Predicted(NamedTuple):
    """Each is item by scale, in the scales' own units."""

    score: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass
class RatingsModel(Model[Ratings]):
    scales: list[str] = learned()
    center: np.ndarray = learned()
    spread: np.ndarray = learned()
    lowest: np.ndarray = learned()
    highest: np.ndarray = learned()
    usual: np.ndarray = learned()  # the training words' mean vector
    anchors: np.ndarray = learned()  # some of their vectors, less that
    margins: Margins = learned()
    part_of: dict[str, int] = learned()  # by family, the fit that was made without it, from 1

    def fit(self, data: Ratings, resources: Resources) -> Self:
        """Each scale is learnt several times over: from all words, and without each fifth of them.

        The first gives the predictions, and the others give held-out ones, for the intervals and for advice.
        """
        training = data.subset(np.flatnonzero(resources.covers(data.items)))
        self._check(training, resources)
        values, self.scales = training.values, training.scales
        self.center, self.spread = np.nanmean(values, axis=0), np.maximum(np.nanstd(values, axis=0), 1e-9)
        self.lowest, self.highest = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
        standard, parts = (values - self.center) / self.spread, training.parts(PARTS)
        held_out = [parts == part for part in range(PARTS)]
        self.part_of = dict(zip(training.families.tolist(), (parts + 1).tolist(), strict=True))
        self.learn(
            training.items,
            np.hstack([standard, *(np.where(own[:, None], np.nan, standard) for own in held_out)]),
            resources,
        )

        sample = np.random.default_rng(0).permutation(len(parts))[:ANCHORS]
        vectors = _joined(take(training.items, sample), resources)
        self.usual = mean_row(vectors)
        self.anchors = unit_rows(vectors - self.usual).astype(np.float32)
        errors, unfamiliar = [], []
        for place, own in enumerate(held_out, 1):
            rows = np.random.default_rng(0).permutation(np.flatnonzero(own))[:ERRORS_PER_PART]
            items = take(training.items, rows)
            errors.append(standard[rows] - np.split(self.estimate(items, resources), PARTS + 1, axis=1)[place])
            unfamiliar.append(self._unfamiliarity(items, self.anchors[~own[sample]], resources))
        self.margins = Margins.fit(np.vstack(errors), np.concatenate(unfamiliar))
        return self

    def predict(self, items: Sequence[Item], resources: Resources) -> Predicted:
        """Within the range of the training ratings."""
        blocks = [items[start : start + ITEMS_AT_ONCE] for start in range(0, len(items), ITEMS_AT_ONCE)]
        scores = np.vstack([self.estimate(block, resources)[:, : len(self.scales)] for block in blocks])
        ends = self.margins.around(scores, self._unfamiliarity(items, self.anchors, resources))
        return Predicted(
            *((own * self.spread + self.center).clip(self.lowest, self.highest) for own in (scores, *ends))
        )

    def standard_scores(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """In standard deviations from each scale's mean, and never from the word's own ratings."""
        fits = [self.part_of.get(resources.language.family(item.text), 0) for item in items]
        return self.estimate(items, resources).reshape(len(items), PARTS + 1, -1)[np.arange(len(items)), fits]

    @abstractmethod
    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        """From standardised targets, whose missing cells are NaN. The first columns are the whole scales."""

    @abstractmethod
    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """All the targets' columns."""

    def _unfamiliarity(self, items: Sequence[Item], anchors: np.ndarray, resources: Resources) -> np.ndarray:
        return unfamiliarity(unit_rows(_joined(items, resources) - self.usual), anchors)

    def _check(self, training: Ratings, resources: Resources) -> None:
        for scale, column in zip(training.scales, training.values.T, strict=True):
            if (count := len(np.unique(training.families[~np.isnan(column)]))) < MIN_TRAINING_WORDS:
                having = f" with a vector in {', '.join(resources.embeddings)}" if resources.embeddings else ""
                raise LexiscopeError(
                    f"The scale {scale} has {count} training words{having}, and a model needs {MIN_TRAINING_WORDS}. "
                    "Add words, leave the scale out of `scales`, or use an embedding that has these words."
                )


def _joined(items: Sequence[Item], resources: Resources) -> np.ndarray:
    parts = [unit_rows(embedder.embed(items)) for embedder in resources.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(parts))) if parts else np.zeros((len(items), 1))


def by_missing_cells(targets: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The groups of columns that have the same rows, each as those rows and its columns."""
    patterns, groups = np.unique(~np.isnan(targets), axis=1, return_inverse=True)
    return [(np.flatnonzero(rows), np.flatnonzero(groups == group)) for group, rows in enumerate(patterns.T)]
