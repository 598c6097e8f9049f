"""The geometry of the charts. The templates draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, isfinite, log10
from typing import ClassVar, NamedTuple

import numpy as np

from lexiscope.report.blocks import Number

MOST_STEPS = 5
DENSITY_GRID = 150


class Axis:
    """Round ticks that span some values."""

    def __init__(self, values: Sequence[float]) -> None:
        finite = list(filter(isfinite, values))
        low, high = min(finite), max(finite)
        least_step = ((high - low) or abs(high) or 1) / MOST_STEPS
        power = 10 ** floor(log10(least_step))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
        first = floor(round(low / step, 6))
        last = max(ceil(round(high / step, 6)), first + 1)
        self.ticks = [multiple * step for multiple in range(first, last + 1)]
        self.minor_ticks = self.ticks[1 - first % 2 :: 2]  # a narrow screen drops these, and never zero

    def percent(self, value: float) -> float:
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


class Dot(NamedTuple):
    group: str
    label: str
    number: Number
    colour: str  # a class of the style sheet


@dataclass(frozen=True)
class DotChart:
    """A row for each estimate, with its interval."""

    kind: ClassVar[str] = "dots"
    title: str
    dots: Sequence[Dot]
    reference: float | None = None  # a dashed line

    def __bool__(self) -> bool:
        return bool(self.dots)

    @cached_property
    def axis(self) -> Axis:
        ends = [value for dot in self.dots for value in dot.number[:3]]
        return Axis(ends if self.reference is None else [*ends, self.reference])

    @property
    def groups(self) -> dict[str, list[Dot]]:
        groups: dict[str, list[Dot]] = {}
        for dot in self.dots:
            groups.setdefault(dot.group, []).append(dot)
        return groups


@dataclass(frozen=True)
class SquareChart:
    """Two measures on one scale, with the diagonal on which they would be equal."""

    kind: ClassVar[str] = "square"
    title: str
    x_label: str
    y_label: str
    estimates: Sequence[tuple[float, Number]] = ()
    cloud: Sequence[tuple[float, float]] = ()

    def __bool__(self) -> bool:
        return bool(self.estimates or self.cloud)

    @cached_property
    def axis(self) -> Axis:
        ends = [value for x, y in self.estimates for value in (x, *y[:3])]
        return Axis([*ends, *(value for point in self.cloud for value in point)])

    @property
    def cloud_paths(self) -> list[str]:
        """SVG paths of the grid cells with at least 1, 2, 4 and 8 points. Drawn over each other, they show density."""
        if not self.cloud:
            return []
        low, high = self.axis.ticks[0], self.axis.ticks[-1]
        cells = np.rint((np.array(self.cloud) - low) / (high - low) * DENSITY_GRID)
        places, counts = np.unique(cells * 100 / DENSITY_GRID, axis=0, return_counts=True)
        return ["".join(f"M{x:.1f} {100 - y:.1f}h0" for x, y in places[counts >= least]) for least in (1, 2, 4, 8)]
