"""How alike a design's cells turned out to be."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce
from scipy.special import stdtr

from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import DesignLayout
from lexiscope.queries.design.matching import ROUNDING, standardised_differences
from lexiscope.queries.design.measures import Measure
from lexiscope.queries.rows import Record

ALPHA = 0.05


class CellComparison(NamedTuple):
    """Two cells on one measure. docs/design.md describes the fields, which are the columns of the balance table."""

    measure: str
    role: str
    first_cell: str
    second_cell: str
    n: int
    first_mean: float
    first_sd: float
    second_mean: float
    second_sd: float
    standardised_difference: float | None  # None if the means differ, and neither cell has any spread
    largest_within_set: float
    equivalence_bound: float
    equivalence_p: float
    equivalent: bool

    def size(self) -> float:
        """Give the standardised difference without its sign."""
        return np.inf if self.standardised_difference is None else abs(self.standardised_difference)


def values_of(sets: Sequence[Sequence[Candidate]], measure: Measure) -> np.ndarray:
    """Give the chosen words' values, in the shape (sets, cells)."""
    return np.array([[candidate.values[measure].number for candidate in members] for members in sets], float)


def compare_cells(layout: DesignLayout, sets: Sequence[Sequence[Candidate]], bound: float) -> Iterator[CellComparison]:
    """Compare every two cells on every measure. `bound` is that of the equivalence tests, in standard deviations."""
    cells = layout.cells
    if len(cells) == 1:
        return
    for measure in layout.numeric:
        values = values_of(sets, measure)
        standardised = standardised_differences(values)
        means = values.mean(axis=0).tolist()
        deviations = values.std(axis=0, ddof=1).tolist()
        for first, second in combinations(range(len(cells)), 2):
            differences = values[:, first] - values[:, second]
            raw_bound = bound * ((deviations[first] ** 2 + deviations[second] ** 2) / 2) ** 0.5
            p_value = equivalence_p(differences, raw_bound)
            yield CellComparison(
                measure=measure.column,
                role=_role(layout, measure, first, second),
                first_cell=cells[first].name,
                second_cell=cells[second].name,
                n=len(sets),
                first_mean=means[first],
                first_sd=deviations[first],
                second_mean=means[second],
                second_sd=deviations[second],
                standardised_difference=_if_finite(standardised[first, second]),
                largest_within_set=float(np.abs(differences).max()),
                equivalence_bound=raw_bound,
                equivalence_p=p_value,
                equivalent=p_value < ALPHA,
            )


def equivalence_p(differences: np.ndarray, bound: float) -> float:
    """Test that the mean of paired differences lies within ±bound, by two one-sided t tests (Lakens 2017)."""
    margin = bound - abs(differences.mean())
    standard_error = differences.std(ddof=1) / len(differences) ** 0.5
    if standard_error < ROUNDING:
        return float(margin < -ROUNDING)
    return float(stdtr(len(differences) - 1, -margin / standard_error))


def _role(layout: DesignLayout, measure: Measure, first: int, second: int) -> str:
    if measure in layout.tolerances:
        return "matched"
    conditions = [cell.conditions_on(measure) for cell in layout.cells]
    if conditions[first] != conditions[second]:
        return "factor"
    return "same level" if len(set(conditions)) > 1 else "not matched"


def _if_finite(number: float) -> float | None:
    return float(number) if np.isfinite(number) else None


def summarise(layout: DesignLayout, balance: Sequence[CellComparison]) -> list[Record]:
    """Give each cell's mean on each measure, and below them the largest difference on each matched one."""
    if not balance:
        return []
    by_cell: dict[str, Record] = {cell.name: {"cell": cell.name} for cell in layout.cells}
    for row in balance:
        by_cell[row.first_cell][row.measure] = f"{row.first_mean:.2f} ({row.first_sd:.2f})"
        by_cell[row.second_cell][row.measure] = f"{row.second_mean:.2f} ({row.second_sd:.2f})"
    largest: Record = {"cell": "largest d"}
    equivalent: Record = {"cell": "equivalent"}
    for measure, rows in map_reduce(balance, lambda row: row.measure).items():
        is_matched = rows[0].role == "matched"
        largest[measure] = f"{max(row.size() for row in rows):.3f}" if is_matched else None
        equivalent[measure] = f"{sum(row.equivalent for row in rows)} of {len(rows)}" if is_matched else None
    return [*by_cell.values(), largest, equivalent]
