"""Find the words that meet a cell's conditions: no more than are needed, and those with people's values first."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexiscope.queries.design.cells import Cell, Level, Range
from lexiscope.queries.design.measures import Measure, Value
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.word_list import ListedWord

FIRST_BATCH_PER_WORD = 10  # how many words are examined at first, for each that is wanted
FIRST_PREDICTIONS_PER_WORD = 4  # fewer, since each takes far longer
SMALLEST_BATCH = 200
LARGEST_BATCH = 2000
BATCH_GROWTH = 3
MOST_CANDIDATES = 3000  # of one cell; more would cost time and add little


class Candidate(NamedTuple):
    """A word that meets a cell's conditions."""

    word: ListedWord
    values: dict[Measure, Value]

    @property
    def n_predicted(self) -> int:
        return sum(value.source == "predicted" for value in self.values.values())


class Supply:
    """The candidates of one cell, which are found batch by batch.

    Args:
        cell: The cell.
        pool: The words to choose from.
        n_wanted: How many words the cell needs.
        human_only: Whether to do without predictions.
        order: The pool's rows, in the order in which to examine them. By default, the cheapest first.
    """

    def __init__(
        self, cell: Cell, pool: WordPool, n_wanted: int, *, human_only: bool, order: np.ndarray | None = None
    ) -> None:
        self.cell = cell
        self.candidates: list[Candidate] = []
        self._pool = pool
        self._n_wanted = n_wanted
        self._batch_size = int(np.clip(FIRST_BATCH_PER_WORD * n_wanted, SMALLEST_BATCH, LARGEST_BATCH))
        order = np.argsort(pool.costs, kind="stable") if order is None else order
        is_known, is_predictable = _screened(pool, cell.ranges)
        self._known_rows = order[is_known[order]]
        self._predictable_rows = order[(is_predictable & ~is_known)[order] & (not human_only)]
        self._has_predicted = False

    @property
    def n_families(self) -> int:
        """How many of the candidates could be used together."""
        return len({self._pool.families.of(candidate.word.written) for candidate in self.candidates})

    @property
    def can_grow_without_predictions(self) -> bool:
        return len(self._known_rows) > 0 and len(self.candidates) < MOST_CANDIDATES

    @property
    def can_grow(self) -> bool:
        return len(self._known_rows) + len(self._predictable_rows) > 0 and len(self.candidates) < MOST_CANDIDATES

    def grow(self) -> None:
        """Examine the next batch. Words that need a prediction come only after all the others."""
        if len(self._known_rows):
            rows, self._known_rows = np.split(self._known_rows, [self._batch_size])
        else:
            self._start_predicting()
            rows, self._predictable_rows = np.split(self._predictable_rows, [self._batch_size])
        self.candidates += self._examined(self._pool.resolve(rows))
        self._batch_size = min(BATCH_GROWTH * self._batch_size, LARGEST_BATCH)

    def grow_to(self, n_families: int) -> bool:
        """Grow until there are enough candidates, and say whether there are."""
        while self.n_families < n_families and self.can_grow:
            self.grow()
        return self.n_families >= n_families

    def _start_predicting(self) -> None:
        if self._has_predicted:
            return
        self._has_predicted = True
        self._batch_size = FIRST_PREDICTIONS_PER_WORD * self._n_wanted
        for allowed in self.cell.ranges:
            if allowed.measure.is_yes_or_no and allowed.holds(np.array(1.0)):
                self._predictable_rows = allowed.measure.likeliest_first(self._predictable_rows)

    def _examined(self, words: Sequence[ListedWord]) -> list[Candidate]:
        candidates = [Candidate(word, {}) for word in words]
        for allowed in self.cell.ranges:
            _add_values(candidates, allowed.measure, may_predict=self._has_predicted)
            candidates = list(compress(candidates, _meet(candidates, allowed)))
        for rival in self.cell.rivals:
            candidates = list(compress(candidates, ~_are_in_level(candidates, rival)))
        return candidates


def _screened(pool: WordPool, ranges: Sequence[Range]) -> tuple[np.ndarray, np.ndarray]:
    """Mark the pool's words that may meet some ranges: without any prediction, and with or without one."""
    is_known = np.ones(len(pool), bool)
    is_predictable = np.ones(len(pool), bool)
    may_hold = np.ones(len(pool), bool)
    for allowed in ranges:
        measure = allowed.measure
        is_known &= measure.is_known
        is_predictable &= measure.is_known | measure.is_predictable
        if allowed.conditions:
            may_hold &= allowed.holds(measure.preview) | np.isnan(measure.preview)
    return may_hold & is_known, may_hold & is_predictable


def _add_values(candidates: Sequence[Candidate], measure: Measure, *, may_predict: bool) -> None:
    unmeasured = [candidate for candidate in candidates if measure not in candidate.values]
    values = measure.values([candidate.word for candidate in unmeasured], may_predict=may_predict)
    for candidate, value in zip(unmeasured, values, strict=True):
        if value:
            candidate.values[measure] = value


def _meet(candidates: Sequence[Candidate], wanted: Range) -> np.ndarray:
    values = [candidate.values.get(wanted.measure) for candidate in candidates]
    return wanted.holds(np.array([value.number if value else np.nan for value in values], float))


def _are_in_level(candidates: Sequence[Candidate], level: Level) -> np.ndarray:
    """Mark the candidates that are known to meet a level. They are copied, so as to keep only their own values."""
    copies = [Candidate(candidate.word, dict(candidate.values)) for candidate in candidates]
    for allowed in level.ranges:
        _add_values(copies, allowed.measure, may_predict=False)
    return np.all([_meet(copies, allowed) for allowed in level.ranges], axis=0)
