"""The charts, drawn by matplotlib."""

import io
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexiscope.report.blocks import Number

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
INK, GRID = "#1c2330", "#dfe2e7"
INCHES_PER_ROW = 0.2


def style() -> AbstractContextManager[None]:
    """Users' names must not be read as formulas, and one chart must always give the same file."""
    return matplotlib.rc_context(
        {"text.parse_math": False, "svg.hashsalt": "lexiscope", "svg.fonttype": "none", "font.size": 9}
    )


class Chart(ABC):
    kind: ClassVar[str] = "chart"

    @property
    @abstractmethod
    def inches(self) -> tuple[float, float]: ...

    @property
    @abstractmethod
    def description(self) -> str:
        """For a reader who cannot see it."""

    @abstractmethod
    def draw(self, axes: Axes) -> None: ...

    def data_url(self) -> str:
        with style():
            figure, image = Figure(self.inches, layout="constrained"), io.BytesIO()
            self.draw(figure.add_subplot())
            figure.savefig(image, format="svg", dpi=200, metadata={"Date": None})
        return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"


class Dot(NamedTuple):
    label: str
    number: Number
    colour: str = INK
    is_filled: bool = True


@dataclass(frozen=True)
class DotChart(Chart):
    """A row for each estimate, with its interval."""

    title: str
    axis_title: str
    dots: Sequence[Dot]
    reference: float | None = None  # a dashed line

    def __bool__(self) -> bool:
        return bool(self.dots)

    @property
    def inches(self) -> tuple[float, float]:
        return 5.4, 0.65 + INCHES_PER_ROW * len(self.dots)

    @property
    def description(self) -> str:
        return "; ".join(f"{dot.label}: {dot.number}" for dot in self.dots)

    def draw(self, axes: Axes) -> None:
        rows = range(len(self.dots))
        for row, (_, number, colour, is_filled) in enumerate(self.dots):
            axes.plot([number.low, number.high], [row, row], color=colour, linewidth=1.5)
            axes.plot(
                number.value, row, "o", color=colour, markersize=4.5, markerfacecolor=colour if is_filled else "white"
            )
        if self.reference is not None:
            axes.axvline(self.reference, color=INK, linestyle="--", linewidth=0.8)
        axes.set(xlabel=self.axis_title, ylim=(len(rows) - 0.4, -0.6))
        axes.set_yticks(rows, [dot.label for dot in self.dots])
        values = axes.secondary_yaxis("right")
        values.set_yticks(rows, [dot.number.text for dot in self.dots])
        for own in (axes, values):
            own.tick_params(length=0)
            own.spines[:].set_visible(False)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x", color=GRID)


@dataclass(frozen=True)
class SquareChart(Chart):
    """Two measures on one scale, with the diagonal on which they would be equal."""

    title: str
    x_label: str
    y_label: str
    estimates: Sequence[tuple[float, Number]] = ()
    cloud: Sequence[tuple[float, float]] = ()

    def __bool__(self) -> bool:
        return bool(self.estimates or self.cloud)

    @property
    def inches(self) -> tuple[float, float]:
        return 3.6, 3.6

    @property
    def description(self) -> str:
        return f"{self.y_label} against {self.x_label}"

    def draw(self, axes: Axes) -> None:
        if self.cloud:
            xs, ys = zip(*self.cloud, strict=True)
            axes.scatter(xs, ys, s=8, color=COLOURS[0], alpha=0.35, linewidths=0, rasterized=True)
        for x, y in self.estimates:
            axes.plot([x, x], [y.low, y.high], color=COLOURS[0], linewidth=1.5)
            axes.plot(x, y.value, "o", color=COLOURS[0], markersize=4)
        ends = [*axes.get_xlim(), *axes.get_ylim()]
        limits = min(ends), max(ends)
        axes.plot(limits, limits, color=INK, linestyle="--", linewidth=0.8)
        axes.set(xlim=limits, ylim=limits, xlabel=self.x_label, ylabel=self.y_label, aspect="equal", axisbelow=True)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(color=GRID)
