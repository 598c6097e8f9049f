"""The figure of a design: a panel for each measure, with a row of dots for each cell.

It is filled into an SVG template, since loading matplotlib would take as long as the whole design.
"""

from collections.abc import Sequence
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.queries.design.balance import values_of
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import DesignLayout
from lexiscope.queries.design.matching import standardised_differences
from lexiscope.queries.design.measures import Measure

TEMPLATE = Path(__file__).with_name("figure.svg.jinja")
MOST_TICKS = 6
ROUND_STEPS = (1, 2, 5, 10)
GOLDEN_RATIO = 0.618034  # its multiples spread evenly, which keeps equal values apart


class Dot(NamedTuple):
    """One word. Its place along the axis and across its row each run from 0 to 1."""

    along: float
    across: float
    label: str
    is_predicted: bool


class Panel(NamedTuple):
    """One measure."""

    title: str
    remark: str
    ticks: dict[str, float]  # the place of each label
    dots: list[list[Dot]]  # for each cell
    means: list[float]  # their places


def draw_figure(layout: DesignLayout, sets: Sequence[Sequence[Candidate]]) -> str:
    """Give the text of an SVG file, with the measures that the cells differ on first."""
    from jinja2 import Template

    measures = sorted(layout.numeric, key=lambda measure: measure in layout.tolerances)
    template = Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    cells = ["".join(filter(str.isprintable, cell.name)) for cell in layout.cells]
    return template.render(cells=cells, panels=[_panel(layout, sets, measure) for measure in measures])


def _panel(layout: DesignLayout, sets: Sequence[Sequence[Candidate]], measure: Measure) -> Panel:
    values = values_of(sets, measure)
    ticks = _ticks(values.min(), values.max())
    places = (values - ticks[0]) / (ticks[-1] - ticks[0])
    dots = [
        [_dot(members[cell], measure, places[number, cell], number) for number, members in enumerate(sets)]
        for cell in range(len(layout.cells))
    ]
    is_matched = measure in layout.tolerances and len(layout.cells) > 1
    remark = f"matched, largest d = {standardised_differences(values).max():.2f}" if is_matched else ""
    tick_places = {f"{tick:g}": place for tick, place in zip(ticks, np.linspace(0, 1, len(ticks)), strict=True)}
    return Panel(measure.column, remark, tick_places, dots, places.mean(axis=0).tolist())


def _dot(candidate: Candidate, measure: Measure, place: float, number: int) -> Dot:
    value = candidate.values[measure]
    word = "".join(filter(str.isprintable, candidate.word.use.text))
    return Dot(place, number * GOLDEN_RATIO % 1, f"{word}: {value.number:.3g}", value.source == "predicted")


def _ticks(lowest: float, highest: float) -> list[float]:
    """List evenly spaced round numbers that enclose a range."""
    if lowest == highest:
        return [lowest - 1, lowest, lowest + 1]
    least_step = (highest - lowest) / (MOST_TICKS - 1)
    power = 10.0 ** floor(log10(least_step))
    step = next(multiple * power for multiple in ROUND_STEPS if multiple * power >= least_step)
    return [step * count for count in range(floor(lowest / step), ceil(highest / step) + 1)]
