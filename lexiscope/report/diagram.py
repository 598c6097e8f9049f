"""The workflow's jobs, by script, as boxes and arrows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lexiscope.report.charts import GRID, INK, Drawing
from lexiscope.runs.receipts import JobOutline


class Box(NamedTuple):
    jobs: int
    x: float
    row: int


@dataclass(frozen=True)
class Diagram(Drawing):
    title: str
    boxes: dict[str, Box]
    arrows: list[tuple[str, str]]

    @classmethod
    def of(cls, jobs: Sequence[JobOutline]) -> "Diagram":
        needs: dict[str, set[str]] = defaultdict(set)
        for job in jobs:
            needs[job.script] |= set(job.needs) - {job.script}
        behind: dict[str, set[str]] = {}
        row: dict[str, int] = {}
        arrows = []
        for script in TopologicalSorter(needs).static_order():
            implied = {earlier for need in needs[script] for earlier in behind[need]}
            behind[script] = needs[script] | implied
            row[script] = max((row[need] + 1 for need in needs[script]), default=0)
            arrows += [(need, script) for need in needs[script] - implied]
        counts = Counter(job.script for job in jobs)
        boxes: dict[str, Box] = {}
        for number in range(max(row.values()) + 1):
            # Under what they need, so that few arrows cross.
            pull = {own: fmean([boxes[need].x for need in needs[own]] or [0]) for own in row if row[own] == number}
            for place, script in enumerate(sorted(pull, key=lambda own: (pull[own], own))):
                boxes[script] = Box(counts[script], place - (len(pull) - 1) / 2, number)
        return cls("The jobs of this config", boxes, sorted(arrows))

    @property
    def _columns(self) -> float:
        return 2 * max(box.x for box in self.boxes.values()) + 1

    @property
    def _rows(self) -> int:
        return max(box.row for box in self.boxes.values()) + 1

    @property
    def inches(self) -> tuple[float, float]:
        return 1.7 * self._columns, 0.7 * self._rows

    @property
    def description(self) -> str:
        return "; ".join(f"{start} feeds {end}" for start, end in self.arrows)

    def keys(self) -> list[Line2D]:
        return [Line2D([], [], color="grey", marker=">", markersize=4, label="a result that the next job reads")]

    def fill(self, figure: Figure) -> None:
        axes = figure.add_subplot()
        for start, end in ((self.boxes[start], self.boxes[end]) for start, end in self.arrows):
            # An arrow that skips a row bends round the boxes in it.
            bend = 0.25 if end.row - start.row > 1 else 0
            style = {"arrowstyle": "->", "color": "grey", "connectionstyle": f"arc3,rad={bend}"}
            axes.annotate("", (end.x, end.row - 0.27), (start.x, start.row + 0.27), arrowprops=style, zorder=1)
        for script, box in self.boxes.items():
            label = f"{script}\n{box.jobs} {'job' if box.jobs == 1 else 'jobs'}"
            frame = {"boxstyle": "round", "facecolor": "#f5f6f8", "edgecolor": GRID}
            axes.text(box.x, box.row, label, ha="center", va="center", color=INK, bbox=frame, zorder=2)
        axes.set(xlim=(-self._columns / 2, self._columns / 2), ylim=(self._rows - 0.5, -0.5))
        axes.set_axis_off()
