"""The kinds of chart that a section can hold, drawn by matplotlib."""

import io
import textwrap
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import cycle
from math import ceil
from typing import ClassVar, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from lexiscope.report.cells import Number

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
BLUE = "#0072b2"
PALETTE = (BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
INK = "#1c2330"  # the near-black of the page's text
GRID_GREY = "#dfe2e7"

# Lengths in inches.
LINE_HEIGHT = 0.2  # of a row of dots, or of the legend
DOT_CHART_WIDTH = 5.4
AXIS_HEIGHT = 0.65  # of a dot chart's ticks, axis title and margins
PANEL_WIDTH = 3.6
PANEL_MARGIN_WIDTH = 1.6
PANEL_TITLE_HEIGHT = 0.25
SQUARE_SIDE = 3.6
WIDTH_FOR_TWO_LEGEND_COLUMNS = 5
HEADING_CHARACTERS_PER_INCH = 14

RASTER_DPI = 200  # of a cloud of points, which would be too large as vectors
INTERVAL_LINE_WIDTH = 8  # in points: wider than a dot, so that even a short interval shows
INTERVAL_OPACITY = 0.3
DASHED_LINE_WIDTH = 0.8
LABEL_GAP = 4  # in points, between a row and its value


class Inches(NamedTuple):
    """The size of a chart."""

    width: float
    height: float


def embedding_colours(embeddings: Iterable[str]) -> dict[str, str]:
    """Give each embedding a colour, which is the same in every chart of the same embeddings."""
    return dict(zip(sorted(embeddings), cycle(PALETTE)))


def _matplotlib_settings() -> AbstractContextManager[None]:
    return matplotlib.rc_context(
        {
            "text.parse_math": False,  # a user's name with dollar signs is no formula
            "svg.hashsalt": "lexiscope",  # the same chart always gives the same file
            "svg.fonttype": "none",  # text stays text
            "pdf.fonttype": 42,  # TrueType, which publishers ask for
            "font.size": 9,
        }
    )


def _dot_legend_entry(label: str, colour: str = INK, *, is_filled: bool = True) -> Line2D:
    face = colour if is_filled else "white"
    return Line2D([], [], marker="o", linestyle="", markersize=4, color=colour, markerfacecolor=face, label=label)


def _dashed_legend_entry(label: str) -> Line2D:
    return Line2D([], [], color=INK, linestyle="--", linewidth=DASHED_LINE_WIDTH, label=label)


def _interval_legend_entry(label: str) -> Line2D:
    return Line2D(
        [], [], color=INK, alpha=INTERVAL_OPACITY, linewidth=INTERVAL_LINE_WIDTH, solid_capstyle="butt", label=label
    )


def _remove_frame(axes: Axes) -> None:
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


class Drawing(ABC):
    """A chart with a legend, as a block of a section.

    A new kind of chart is a dataclass with a `title` and the four abstract members. If it can be empty, its `__bool__`
    says so, and it is then left off the page.
    """

    kind: ClassVar[str] = "chart"
    title: str

    @property
    @abstractmethod
    def size(self) -> Inches:
        """The size without the legend."""

    @property
    @abstractmethod
    def alt_text(self) -> str:
        """A description for a reader who cannot see the chart."""

    @abstractmethod
    def legend_entries(self) -> list[Line2D]:
        """Give a labelled sample of each kind of mark. There must be at least one."""

    @abstractmethod
    def draw(self, figure: Figure) -> None:
        """Draw everything but the legend on an empty figure."""

    @property
    def explainable_texts(self) -> list[str]:
        """The chart's titles and labels, which are searched for terms that the glossary should explain."""
        return [self.title]

    def figure(self, heading: Sequence[str] = ()) -> Figure:
        """Draw the chart on a new figure, with the lines of a heading above it and its legend underneath."""
        width, height = self.size
        heading_width = int(HEADING_CHARACTERS_PER_INCH * width)
        heading_lines = [line for text in heading for line in textwrap.wrap(text, heading_width)]
        entries = self.legend_entries()
        legend_columns = min(len(entries), 2 if width > WIDTH_FOR_TWO_LEGEND_COLUMNS else 1)
        line_count = len(heading_lines) + ceil(len(entries) / legend_columns)
        with _matplotlib_settings():
            figure = Figure((width, height + LINE_HEIGHT * line_count), layout="constrained")
            self.draw(figure)
            if heading_lines:
                figure.suptitle("\n".join(heading_lines), fontsize=9)
            figure.legend(handles=entries, loc="outside lower center", ncols=legend_columns, frameon=False, fontsize=8)
        return figure

    def files(self, formats: Sequence[str], heading: Sequence[str]) -> dict[str, bytes]:
        """Give the content of the chart's file in each format, `svg` or `pdf`. The files carry no date."""
        figure = self.figure(heading)
        contents = {}
        # Matplotlib warns of a letter that its font lacks, but the browser finds that letter for the SVG.
        with _matplotlib_settings(), warnings.catch_warnings(action="ignore", category=UserWarning):
            # A figure that keeps its layout engine is laid out again, and drawn twice, for each file.
            ConstrainedLayoutEngine().execute(figure)
            figure.set_layout_engine(None)
            for file_format in formats:
                date_key = "Date" if file_format == "svg" else "CreationDate"
                buffer = io.BytesIO()
                figure.savefig(buffer, format=file_format, dpi=RASTER_DPI, metadata={date_key: None})
                contents[file_format] = buffer.getvalue()
        return contents


class Dot(NamedTuple):
    """One row of a dot chart."""

    label: str
    estimate: Number
    colour: str = INK
    is_filled: bool = True


class ReferenceLine(NamedTuple):
    """A dashed line across a dot chart, and what the legend calls it."""

    value: float
    label: str


@dataclass(frozen=True)
class DotChart(Drawing):
    """A row for each estimate, with a dot at its value and a bar for its interval.

    Attributes:
        title: Its caption, which also names its files.
        axis_title: What the estimates measure.
        dots: The rows, from the top. A chart with fewer than two compares nothing, and is left off the page.
        reference: A value to compare the estimates with.
        filled_means: What the legend says of a filled dot.
        hollow_means: What it says of a hollow one, where there can be any.
    """

    title: str
    axis_title: str
    dots: Sequence[Dot]
    reference: ReferenceLine | None = None
    filled_means: str = "estimate"
    hollow_means: str = ""

    def __bool__(self) -> bool:
        return len(self.dots) > 1

    @property
    def size(self) -> Inches:
        return Inches(DOT_CHART_WIDTH, AXIS_HEIGHT + LINE_HEIGHT * len(self.dots))

    @property
    def alt_text(self) -> str:
        return "; ".join(f"{dot.label}: {dot.estimate}" for dot in self.dots)

    @property
    def explainable_texts(self) -> list[str]:
        return [self.title, self.axis_title, *(dot.label for dot in self.dots)]

    def legend_entries(self) -> list[Line2D]:
        entries = [_dot_legend_entry(self.filled_means)]
        if self.hollow_means:
            entries.append(_dot_legend_entry(self.hollow_means, is_filled=False))
        entries.append(_interval_legend_entry("95% interval"))
        if self.reference:
            entries.append(_dashed_legend_entry(self.reference.label))
        return entries

    def draw(self, figure: Figure) -> None:
        self.draw_on_axes(figure, figure.add_subplot())

    def draw_on_axes(self, figure: Figure, axes: Axes) -> None:
        """Draw the dots, with their labels on the left and their values on the right."""
        rows = range(len(self.dots))
        values = [dot.estimate.value for dot in self.dots]
        lows = [dot.estimate.low for dot in self.dots]
        highs = [dot.estimate.high for dot in self.dots]
        colours = [dot.colour for dot in self.dots]
        faces = [dot.colour if dot.is_filled else "white" for dot in self.dots]
        axes.hlines(rows, lows, highs, colors=colours, alpha=INTERVAL_OPACITY, linewidth=INTERVAL_LINE_WIDTH)
        axes.scatter(values, rows, s=12, facecolors=faces, edgecolors=colours, zorder=3)
        if self.reference:
            axes.axvline(self.reference.value, color=INK, linestyle="--", linewidth=DASHED_LINE_WIDTH)
        axes.set(xlabel=self.axis_title, ylim=(len(rows) - 0.4, -0.6))  # downwards, with a little room at each end
        axes.set_yticks(rows, [dot.label for dot in self.dots])
        right_margin = offset_copy(axes.get_yaxis_transform(), figure, x=LABEL_GAP, units="points")
        for row, dot in enumerate(self.dots):
            axes.text(1, row, dot.estimate.value_text, transform=right_margin, va="center_baseline")
        _remove_frame(axes)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x", color=GRID_GREY)
        axes.set_axisbelow(True)


@dataclass(frozen=True)
class DotChartGrid(Drawing):
    """One or more dot charts as titled panels, two abreast. They share the legend of the first."""

    title: str
    panels: Sequence[DotChart]

    @property
    def _column_count(self) -> int:
        return min(len(self.panels), 2)

    @property
    def _row_count(self) -> int:
        return ceil(len(self.panels) / self._column_count)

    @property
    def size(self) -> Inches:
        row_height = max(panel.size.height for panel in self.panels) + PANEL_TITLE_HEIGHT
        return Inches(PANEL_MARGIN_WIDTH + PANEL_WIDTH * self._column_count, self._row_count * row_height)

    @property
    def alt_text(self) -> str:
        return ". ".join(f"{panel.title}: {panel.alt_text}" for panel in self.panels)

    def legend_entries(self) -> list[Line2D]:
        return self.panels[0].legend_entries()

    def draw(self, figure: Figure) -> None:
        grid = figure.add_gridspec(self._row_count, self._column_count)
        for index, panel in enumerate(self.panels):
            axes = figure.add_subplot(grid[index])
            panel.draw_on_axes(figure, axes)
            axes.set_title(panel.title, loc="left", fontsize=9)


@dataclass(frozen=True)
class AgreementChart(Drawing):
    """Two measures on one scale, with the diagonal on which they would be equal.

    Attributes:
        title: Its caption, which also names its files.
        x_label: The measure across.
        y_label: The measure upwards.
        bins: An x and a y with its interval, for each bin of the data.
        pairs: An x and a y for each point of a cloud. A chart has either bins or pairs.
    """

    title: str
    x_label: str
    y_label: str
    bins: Sequence[tuple[float, Number]] = ()
    pairs: Sequence[tuple[float, float]] = ()

    def __bool__(self) -> bool:
        return bool(self.bins or self.pairs)

    @property
    def size(self) -> Inches:
        return Inches(SQUARE_SIDE, SQUARE_SIDE)

    @property
    def alt_text(self) -> str:
        return f"{self.y_label} against {self.x_label}"

    def legend_entries(self) -> list[Line2D]:
        dot_label = "a pair" if self.pairs else "a bin"
        if any(estimate.has_interval for _, estimate in self.bins):
            dot_label += ", with its 95% interval"
        return [_dot_legend_entry(dot_label, BLUE), _dashed_legend_entry("where the two are equal")]

    def draw(self, figure: Figure) -> None:
        axes = figure.add_subplot()
        if self.pairs:
            x_values, y_values = zip(*self.pairs, strict=True)
            axes.scatter(x_values, y_values, s=8, color=BLUE, alpha=0.35, linewidths=0, rasterized=True)
        for x_value, estimate in self.bins:
            axes.plot([x_value, x_value], [estimate.low, estimate.high], color=BLUE, linewidth=1.5)
            axes.plot(x_value, estimate.value, "o", color=BLUE, markersize=4)
        axis_ends = [*axes.get_xlim(), *axes.get_ylim()]
        limits = (min(axis_ends), max(axis_ends))
        axes.plot(limits, limits, color=INK, linestyle="--", linewidth=DASHED_LINE_WIDTH)
        axes.set(xlim=limits, ylim=limits, xlabel=self.x_label, ylabel=self.y_label, aspect="equal", axisbelow=True)
        _remove_frame(axes)
        axes.grid(color=GRID_GREY)
