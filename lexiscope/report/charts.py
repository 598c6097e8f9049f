"""The charts, drawn by matplotlib."""

import io
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from math import ceil
from typing import ClassVar, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lexiscope.report.blocks import Number

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
INK, GRID = "#1c2330", "#dfe2e7"
INCHES_PER_ROW = 0.2
BAR, BAR_OPACITY = 8, 0.3  # an interval is wider than its dot, so that even a short one shows


def style() -> AbstractContextManager[None]:
    """Users' names must not be read as formulas, and one chart must always give the same file."""
    return matplotlib.rc_context(
        {
            "text.parse_math": False,
            "svg.hashsalt": "lexiscope",
            "svg.fonttype": "none",
            "pdf.fonttype": 42,
            "font.size": 9,
        }
    )


def _dot(colour: str, is_filled: bool = True, label: str = "") -> Line2D:
    return Line2D(
        [],
        [],
        marker="o",
        linestyle="",
        markersize=4,
        color=colour,
        markerfacecolor=colour if is_filled else "white",
        label=label,
    )


def _interval_key() -> Line2D:
    return Line2D([], [], color=INK, alpha=BAR_OPACITY, linewidth=BAR, solid_capstyle="butt", label="95% interval")


def _dashed(label: str) -> Line2D:
    return Line2D([], [], color=INK, linestyle="--", linewidth=0.8, label=label)


class Drawing(ABC):
    kind: ClassVar[str] = "chart"
    title: str

    @property
    @abstractmethod
    def inches(self) -> tuple[float, float]:
        """Without the legend."""

    @property
    @abstractmethod
    def description(self) -> str:
        """For a reader who cannot see it."""

    @property
    def texts(self) -> list[str]:
        return [self.title]

    @abstractmethod
    def keys(self) -> list[Line2D]: ...

    @abstractmethod
    def fill(self, figure: Figure) -> None: ...

    def figure(self) -> Figure:
        (width, height), keys = self.inches, self.keys()
        columns = min(len(keys), 2 if width > 5 else 1)
        with style():
            figure = Figure((width, height + INCHES_PER_ROW * ceil(len(keys) / columns)), layout="constrained")
            self.fill(figure)
            figure.legend(handles=keys, loc="outside lower center", ncols=columns, frameon=False, fontsize=8)
        return figure

    def files(self, formats: Sequence[str]) -> dict[str, bytes]:
        figure, files = self.figure(), {}
        # A letter that the font lacks is still shown in the SVG, where the browser finds it.
        with style(), warnings.catch_warnings(action="ignore", category=UserWarning):
            for format in formats:
                image = io.BytesIO()
                figure.savefig(
                    image, format=format, dpi=200, metadata={"Date" if format == "svg" else "CreationDate": None}
                )
                figure.set_layout_engine("none")
                files[format] = image.getvalue()
        return files


class Dot(NamedTuple):
    label: str
    number: Number
    colour: str = INK
    is_filled: bool = True


@dataclass(frozen=True)
class DotChart(Drawing):
    """A row for each estimate, with its interval."""

    title: str
    axis_title: str
    dots: Sequence[Dot]
    reference: tuple[float, str] | None = None  # a dashed line, and what it marks
    dot_keys: tuple[str, ...] = ("estimate",)  # what a filled dot means, and then a hollow one

    def __bool__(self) -> bool:
        return bool(self.dots)

    @property
    def inches(self) -> tuple[float, float]:
        return 5.4, 0.65 + INCHES_PER_ROW * len(self.dots)

    @property
    def description(self) -> str:
        return "; ".join(f"{dot.label}: {dot.number}" for dot in self.dots)

    @property
    def texts(self) -> list[str]:
        return [self.title, self.axis_title, *(dot.label for dot in self.dots)]

    def keys(self) -> list[Line2D]:
        dots = [_dot(INK, place == 0, label) for place, label in enumerate(self.dot_keys)]
        return [*dots, _interval_key(), *([_dashed(self.reference[1])] if self.reference else [])]

    def fill(self, figure: Figure) -> None:
        self.draw(figure.add_subplot())

    def draw(self, axes: Axes) -> None:
        rows = range(len(self.dots))
        for row, (_, number, colour, is_filled) in enumerate(self.dots):
            axes.plot(
                [number.low, number.high],
                [row, row],
                color=colour,
                alpha=BAR_OPACITY,
                linewidth=BAR,
                solid_capstyle="butt",
            )
            axes.plot(
                number.value, row, "o", color=colour, markersize=3.5, markerfacecolor=colour if is_filled else "white"
            )
        if self.reference is not None:
            axes.axvline(self.reference[0], color=INK, linestyle="--", linewidth=0.8)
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
class Panels(Drawing):
    """Several dot charts with one legend."""

    title: str
    charts: Sequence[DotChart]
    dot_keys: tuple[str, ...]

    @property
    def _grid(self) -> tuple[int, int]:
        columns = min(len(self.charts), 2)
        return ceil(len(self.charts) / columns), columns

    @property
    def inches(self) -> tuple[float, float]:
        rows, columns = self._grid
        return 1.6 + 3.6 * columns, rows * (max(chart.inches[1] for chart in self.charts) + 0.25)

    @property
    def description(self) -> str:
        return ". ".join(f"{chart.title}: {chart.description}" for chart in self.charts)

    def keys(self) -> list[Line2D]:
        return replace(self.charts[0], dot_keys=self.dot_keys).keys()

    def fill(self, figure: Figure) -> None:
        grid = figure.add_gridspec(*self._grid)
        for place, chart in enumerate(self.charts):
            axes = figure.add_subplot(grid[place])
            chart.draw(axes)
            axes.set_title(chart.title, loc="left", fontweight="bold", fontsize=9)


@dataclass(frozen=True)
class SquareChart(Drawing):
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

    def keys(self) -> list[Line2D]:
        points = (
            [_dot(COLOURS[0], label="a pair")]
            if self.cloud
            else [_dot(COLOURS[0], label="a bin, with its 95% interval")]
        )
        return [*points, _dashed("where the two are equal")]

    def fill(self, figure: Figure) -> None:
        axes = figure.add_subplot()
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
