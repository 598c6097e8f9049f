"""Say why a design cannot be filled, and which changes would fill it. Each change has been tried."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np
from more_itertools import unique_everseen

from lexiscope.errors import LexiscopeError
from lexiscope.queries.design.candidates import Supply
from lexiscope.queries.design.cells import Cell, Range
from lexiscope.queries.design.measures import Measure
from lexiscope.queries.design.selection import Selection, Selector
from lexiscope.queries.find.conditions import Condition

ROOM_TO_MATCH = 1.5  # a cell with just enough words leaves nothing to choose, so more are advised
MOST_CELLS_ADVISED = 4
WIDENINGS = (0.25, 0.5, 1, 2)  # of a tolerance, in standard deviations
FEWEST_SETS = 2


def short_cells_error(selector: Selector, short: Sequence[Supply]) -> LexiscopeError:
    """Make the error for cells that have too few words."""
    short = sorted(short, key=lambda supply: supply.n_families)
    lines = []
    for place, supply in enumerate(short):
        conditions = ", ".join(str(allowed) for allowed in supply.cell.ranges if allowed.conditions)
        lines.append(
            f"The cell {supply.cell.name} has {supply.n_families} of the {selector.n_sets} words that it needs "
            f"({conditions or 'any word with all the measures'})."
        )
        if place < MOST_CELLS_ADVISED:
            remedies = [f"  - {remedy}" for remedy in unique_everseen(_remedies(selector, supply.cell))]
            lines += ["Any one of these would fill it:", *remedies] if remedies else [_advice_without_remedy(selector)]
    if short[0].n_families >= FEWEST_SETS:
        lines.append(f"With the conditions as they are, per_cell can be {short[0].n_families} at most.")
    return LexiscopeError("\n".join(["The design cannot be filled.", *lines]))


def too_few_sets_error(selector: Selector, best: Selection) -> LexiscopeError:
    """Make the error for cells that have enough words, but too few that are alike."""
    scarcest = min(selector.supplies, key=lambda supply: supply.n_families)
    lines = [
        f"The design cannot be filled. Only {len(best.sets)} of the {selector.n_sets} sets keep to the tolerances "
        f"and use no word twice. The shortest cell is {scarcest.cell.name}, with {scarcest.n_families} words.",
        "Widen its conditions, or make one of these changes:",
        *(f"  - {remedy}" for remedy in _wider_tolerances(selector)),
        f"  - per_cell: {len(best.sets)}" if len(best.sets) >= FEWEST_SETS else "  - match on fewer measures",
    ]
    return LexiscopeError("\n".join(lines))


def _advice_without_remedy(selector: Selector) -> str:
    advice = "No one change would fill it. Check that its conditions can hold together, and fit no other level too."
    return f"{advice} More `words` may help." if selector.pool.questions else advice


def _remedies(selector: Selector, cell: Cell) -> Iterator[str]:
    """Try predictions, then the cell's bounds wider all together and one by one, and then each other condition gone."""
    spec = selector.spec
    if spec.human_only and Supply(cell, selector.pool, selector.n_sets, human_only=False).grow_to(selector.n_sets):
        yield "human_only: false"
    bounds = [_Bound(allowed.measure, condition) for allowed in cell.ranges for condition in allowed.conditions]
    movable = [bound for bound in bounds if bound.outwards]
    if len(movable) > 1:
        yield from _wider_bounds(selector, cell, movable)
    for bound in bounds:
        restriction = Range(bound.measure, (bound.condition,))
        if bound.outwards:
            yield from _wider_bounds(selector, cell, [bound])
        elif restriction in selector.layout.shared:
            supply = Supply(cell.without([bound.condition]), selector.pool, selector.n_sets, human_only=spec.human_only)
            if supply.grow_to(selector.n_sets):
                yield f"leave out the condition '{restriction}'"


class _Bound(NamedTuple):
    """One of a cell's conditions, with its measure."""

    measure: Measure
    condition: Condition

    @property
    def outwards(self) -> int:
        """The direction in which the bound would move to admit more words, or 0 if it is no bound."""
        return {"<": 1, ">": -1}.get(self.condition.sign[0], 0)

    def excess(self, numbers: np.ndarray) -> np.ndarray:
        """Say how far beyond the bound each value lies, in standard deviations of the measure."""
        known = self.measure.preview[~np.isnan(self.measure.preview)]
        deviation = known.std() if len(known) else 0
        return self.outwards * (numbers - self.condition.number) / (deviation or 1)

    def admitting(self, numbers: np.ndarray) -> Condition:
        """Move the bound as little as will let some values in, to two decimals."""
        if self.condition.holds(numbers).all():
            return self.condition
        hundredths = ceil(round(100 * (self.outwards * numbers).max(), 6))
        return Condition(self.condition.name, f"{self.condition.sign[0]}=", self.outwards * hundredths / 100)


def _wider_bounds(selector: Selector, cell: Cell, bounds: Sequence[_Bound]) -> Iterator[str]:
    """Find how far some bounds must move, by examining the words in the order of their distance from them."""
    pool = selector.pool
    n_advised = ceil(ROOM_TO_MATCH * selector.n_sets)
    order = np.argsort(np.fmax.reduce([bound.excess(bound.measure.preview) for bound in bounds]), kind="stable")
    unbounded = cell.without([bound.condition for bound in bounds])
    supply = Supply(unbounded, pool, n_advised, human_only=selector.spec.human_only, order=order)
    supply.grow_to(n_advised)
    if supply.n_families < selector.n_sets:
        return
    candidates = supply.candidates
    values = {bound: np.array([candidate.values[bound.measure].number for candidate in candidates]) for bound in bounds}
    nearest_first = np.argsort(np.max([bound.excess(values[bound]) for bound in bounds], axis=0), kind="stable")
    distinct = unique_everseen(nearest_first, key=lambda place: pool.families.of(candidates[place].word.written))
    advised = list(distinct)[:n_advised]
    moved = {bound.condition: bound.admitting(values[bound][advised]) for bound in bounds}
    changes = ", and ".join(f"{new} in place of {old}" for old, new in moved.items() if new != old)
    yield f"{changes}, for {len(advised)} words or more"


def _wider_tolerances(selector: Selector) -> Iterator[str]:
    """Try the tolerances wider, all together and then one by one."""
    matching = selector.matching()
    names = [measure.name for measure in selector.layout.tolerances]
    limited = np.flatnonzero(np.isfinite(matching.tolerances)).tolist()
    for columns in unique_everseen([limited, *([column] for column in limited)] if limited else [], key=tuple):
        for share in WIDENINGS:
            tolerances = matching.tolerances.copy()
            tolerances[columns] = [
                _widened(tolerances[column], matching.values[:, column], share) for column in columns
            ]
            sets = replace(matching, tolerances=tolerances).choose_sets(selector.n_sets, selector.spec.seed)
            if len(sets) == selector.n_sets:
                yield ", and ".join(f"a tolerance of {tolerances[column]:g} for {names[column]}" for column in columns)
                break


def _widened(tolerance: float, values: np.ndarray, share: float) -> float:
    """Add a share of a measure's standard deviation to its tolerance, and round that as a user would."""
    wider = tolerance + share * values.std()
    return ceil(wider) if (values % 1 == 0).all() else float(f"{wider:.2g}")
