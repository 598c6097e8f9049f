"""Gather the scores of embeddings that differ in their random seed alone, which make a *series*."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexiscope.core.metrics import System
from lexiscope.core.seeds import difference_over_seeds, mean_over_seeds
from lexiscope.core.statistics import Estimate
from lexiscope.core.trials import ALL_EMBEDDINGS, NO_EMBEDDING, OVER_SEEDS_VARIANT


class Measure(NamedTuple):
    """What is measured of a system, or of the difference between two."""

    split: str
    subset: str
    metric: str


class SeriesScores:
    """A record of single embeddings' scores and paired tests, from which those of their series follow.

    A series is scored as a system whose variant is `over-seeds`. Its `n` is its number of seeds.

    Args:
        series: By the name of an embedding, that of its series. Any other embedding is a series of one.
    """

    def __init__(self, series: Mapping[str, str]) -> None:
        self._series = series
        self._scores: dict[Measure, dict[System, Estimate]] = defaultdict(dict)
        self._differences: dict[Measure, dict[tuple[System, System], Estimate]] = defaultdict(dict)

    def add_score(self, system: System, measure: Measure, score: Estimate) -> None:
        if self._is_member(system):
            self._scores[measure][system] = score

    def add_difference(self, first: System, second: System, measure: Measure, difference: Estimate) -> None:
        if self._is_member(first) and self._is_member(second):
            self._differences[measure][first, second] = difference
            self._differences[measure][second, first] = difference._replace(value=-difference.value)

    def scores(self) -> Iterator[tuple[System, Measure, Estimate, int]]:
        """Yield each score of each series, with its number of seeds."""
        for measure, scores in self._scores.items():
            for series, members in self._members_by_series(scores).items():
                yield series, measure, mean_over_seeds([scores[member] for member in members]), len(members)

    def differences(self) -> Iterator[tuple[System, System, Measure, Estimate, int]]:
        """Yield each paired test of two series under one model, with the number of seeds that both have together."""
        for measure, tests in self._differences.items():
            members = self._members_by_series(dict.fromkeys(system for system, _ in tests))
            for first, second in combinations(members, 2):
                if first.model == second.model:
                    difference = difference_over_seeds(members[first], members[second], partial(_test_of, tests))
                    yield first, second, measure, difference, len(members[first]) + len(members[second])

    def _is_member(self, system: System) -> bool:
        """Say whether a system is a default model on one embedding, in a run that has any series."""
        has_one_embedding = system.embedding not in (ALL_EMBEDDINGS, NO_EMBEDDING)
        return bool(self._series) and system.is_default_variant and has_one_embedding

    def _members_by_series(self, systems: Iterable[System]) -> dict[System, list[System]]:
        members = defaultdict(list)
        for system in systems:
            series = self._series.get(system.embedding, system.embedding)
            members[System(series, system.model, OVER_SEEDS_VARIANT)].append(system)
        return members


def _test_of(tests: Mapping[tuple[System, System], Estimate], first: System, second: System) -> Estimate:
    """Find a paired test, which is undefined where the two have no test item in common."""
    return tests.get((first, second), Estimate(np.nan))
