"""Work out from a design's factors what the words of each cell must meet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from more_itertools import flatten, map_reduce

from lexiscope.errors import LexiscopeError
from lexiscope.queries.design.measures import FormMeasure, Measure, OwnCategory, OwnColumn, Rating, WordClass
from lexiscope.queries.design.property_measure import Property
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.conditions import NUMBER, SIGN, SPAN, Condition, parse_conditions
from lexiscope.queries.find.ranges import all_hold
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ratings.known_scale import KnownScale
from lexiscope.queries.ratings.scales import chosen_scales, scales_called, usual_name
from lexiscope.queries.word_measures import WORD_MEASURES, word_measure

NAMES_OF_POS = ("pos", "part of speech", "word class")
NEGATION = re.compile(r"not +", re.IGNORECASE)


class Range(NamedTuple):
    """What a word's value on one measure must meet. Without conditions, it need only have a value."""

    measure: Measure
    conditions: tuple[Condition, ...] = ()

    def holds(self, numbers: np.ndarray) -> np.ndarray:
        return all_hold(self.conditions, numbers) & ~np.isnan(numbers)

    def without(self, dropped: Sequence[Condition]) -> "Range":
        return Range(self.measure, tuple(condition for condition in self.conditions if condition not in dropped))

    def __str__(self) -> str:
        if self.measure.is_yes_or_no:
            return self.measure.name if self.holds(np.array(1.0)) else f"not {self.measure.name}"
        return " and ".join(map(str, self.conditions))


class Level(NamedTuple):
    """One level of a factor."""

    factor: str
    name: str
    ranges: list[Range]


@dataclass(frozen=True)
class Cell:
    """One level of each factor.

    Attributes:
        levels: Those levels.
        ranges: All that its words must meet.
        rivals: The factors' other levels. A word that meets one of them too would be no clear case.
    """

    levels: Sequence[Level]
    ranges: Sequence[Range]
    rivals: Sequence[Level]

    @property
    def name(self) -> str:
        return "_".join(level.name for level in self.levels) or "all"

    def conditions_on(self, measure: Measure) -> tuple[Condition, ...]:
        return tuple(flatten(allowed.conditions for allowed in self.ranges if allowed.measure is measure))

    def without(self, dropped: Sequence[Condition]) -> "Cell":
        """Make the same cell with fewer conditions."""
        return replace(self, ranges=[allowed.without(dropped) for allowed in self.ranges])


class DesignLayout:
    """A design's cells and measures.

    Args:
        spec: What the user asked for.
        pool: The words to choose from.
        own_measures: Those that the design's paradigm adds, and that each word must have.

    Attributes:
        levels: The levels of each factor.
        shared: The ranges that all cells have.
        tolerances: The matched measures, each with the most by which a set's words may differ on it.
        numeric: The measures that get a column, with the matched ones first.
        cells: Every combination of the levels.
    """

    def __init__(self, spec: DesignSpec, pool: WordPool, own_measures: Iterable[Measure] = ()) -> None:
        self._pool = pool
        self._scales = chosen_scales(pool.run, ModelChoice()) if pool.run.ratings else []
        self._measures = {measure.name: measure for measure in own_measures}
        self._property = cache(lambda text: Property(text, pool))
        self.levels = {factor: self._levels_of(factor, levels) for factor, levels in spec.factors.items()}
        self.tolerances = {self._measure(name): np.inf if most is None else most for name, most in spec.match.items()}
        self.shared = self._ranges(parse_conditions(spec.where))
        if spec.pos:
            self.shared.append(_of_kind(WordClass(spec.pos, pool)))
        if spec.property:
            self.shared.append(self._property_range(spec.property))
        self.numeric = list(dict.fromkeys([*self.tolerances, *self._measures.values()]))
        self.cells = [self._cell(levels) for levels in product(*self.levels.values())]
        for factor in self.levels:
            if self._measures.get(usual_name(factor)) in self.tolerances:
                raise LexiscopeError(
                    f"{factor} is a factor, so its levels cannot also match on it. Take it out of `match`."
                )

    def _cell(self, levels: Sequence[Level]) -> Cell:
        ranges = [*flatten(level.ranges for level in levels), *self.shared]
        restricted = {allowed.measure for allowed in ranges}
        ranges.sort(key=lambda allowed: allowed.measure.effort)
        ranges += [Range(measure) for measure in self.numeric if measure not in restricted]
        return Cell(levels, ranges, [level for level in flatten(self.levels.values()) if level not in levels])

    def _levels_of(self, factor: str, conditions: dict[str, str]) -> list[Level]:
        return [Level(factor, name, self._level_ranges(factor, text.strip())) for name, text in conditions.items()]

    def _level_ranges(self, factor: str, text: str) -> list[Range]:
        """Read a level as a range, a part of speech, a text in the user's column, or else a property."""
        is_range = SIGN.search(text) or SPAN.fullmatch(text) or NUMBER.fullmatch(text)
        if is_range or factor in WORD_MEASURES or self._is_scale(factor):
            return self._ranges(parse_conditions([text], subject=factor))
        if usual_name(factor) in NAMES_OF_POS:
            return [_of_kind(WordClass(text, self._pool))]
        if header := self._pool.header_called(factor):
            return [_of_kind(OwnCategory(header, text, self._pool))]
        return [self._property_range(text)]

    def _property_range(self, text: str) -> Range:
        negation = NEGATION.match(text)
        wanted = text[negation.end() :] if negation else text
        return _of_kind(self._property(wanted), is_wanted=not negation)

    def _ranges(self, conditions: Sequence[Condition]) -> list[Range]:
        by_measure = map_reduce(conditions, lambda condition: self._measure(condition.name))
        return [Range(measure, tuple(its_conditions)) for measure, its_conditions in by_measure.items()]

    def _measure(self, name: str) -> Measure:
        """Give one measure for all the names that it has."""
        if usual_name(name) not in self._measures:
            self._measures[usual_name(name)] = self._new_measure(name)
        return self._measures[usual_name(name)]

    def _new_measure(self, name: str) -> Measure:
        pool = self._pool
        if name in WORD_MEASURES:
            return FormMeasure(word_measure(pool.run, name), pool)
        if not self._is_scale(name) and (header := pool.header_called(name)):
            return OwnColumn(name, header, pool)
        if not self._scales:
            valid = ", ".join([*WORD_MEASURES, *pool.headers])
            raise LexiscopeError(f"The run {pool.run.name} has no ratings, so no '{name}'. Its measures are {valid}.")
        scales = scales_called(name, self._scales, [*WORD_MEASURES, *pool.headers])
        return Rating(name, KnownScale(pool.run, scales, ModelChoice()), pool)

    def _is_scale(self, name: str) -> bool:
        return any(scale.is_called(name) for scale in self._scales)


def _of_kind(measure: Measure, *, is_wanted: bool = True) -> Range:
    return Range(measure, (Condition(measure.name, "=", float(is_wanted)),))
