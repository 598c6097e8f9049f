"""Which embedding is best? The report, the end of a run and `evaluate` all show this one table."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from lexiscope.report.blocks import Cell, Number, Table, listing
from lexiscope.report.charts import COLOURS, Dot, DotChart, Panels
from lexiscope.report.study import SIGNIFICANCE, select
from lexiscope.tasks.base import Task
from lexiscope.tasks.registry import TASKS

AHEAD, BEHIND = "▲", "▼"
KEY = (
    f"{AHEAD} reliably ahead of every other embedding. {BEHIND} reliably behind the leader. "
    "Without a mark, no difference from the leader was detected."
)
CLOSE_PLACES = 0.25


class Entry(NamedTuple):
    embedding: str
    score: Number
    coverage: float


@dataclass(frozen=True)
class Contest:
    """The embeddings on one data set under one model, on the items that all of them have."""

    task: Task
    dataset: str
    model: str
    entries: list[Entry]  # the best first

    @classmethod
    def of(
        cls, task: Task, dataset: str, metrics: pd.DataFrame, tests: pd.DataFrame, coverage: pd.DataFrame
    ) -> "Contest | None":
        rows = select(metrics, variant="default", metric=task.headline, subset=["all", "common"])
        rows = rows[~rows["embedding"].isin(["all", "none"])]
        if (split := next((own for own in task.reported_splits if own in set(rows["split"])), None)) is None:
            return None
        rows = select(rows, split=split)
        model = task.quick_model if task.quick_model in set(rows["model"]) else rows["model"].iloc[0]
        rows = select(rows, model=model).sort_values("subset", kind="stable").drop_duplicates("embedding", keep="last")
        ranked = sorted(rows.itertuples(), key=lambda row: -task.metrics[task.headline].merit(row.value))
        tests = select(tests, kind="embeddings", model=model, split=split)
        reliable = {
            frozenset([row.embedding, row.other_embedding]) for row in tests.itertuples() if row.p_holm < SIGNIFICANCE
        }
        is_behind = [frozenset([ranked[0].embedding, row.embedding]) in reliable for row in ranked[1:]]
        marks = [AHEAD if is_behind and all(is_behind) else "", *(BEHIND if own else "" for own in is_behind)]
        shares = {row.embedding: row.covered / row.total for row in coverage.itertuples()}
        entries = [
            Entry(row.embedding, Number(row.value, row.ci_low, row.ci_high, mark=mark), shares.get(row.embedding, 1.0))
            for row, mark in zip(ranked, marks, strict=True)
        ]
        return cls(task, dataset, model, entries)

    @property
    def measure(self) -> str:
        return self.task.metrics[self.task.headline].title

    @property
    def leader(self) -> Entry:
        return self.entries[0]

    def place_of(self, embedding: str) -> int:
        """One that could not be scored comes last."""
        return next((at for at, own in enumerate(self.entries, 1) if own.embedding == embedding), len(self.entries) + 1)

    def verdict(self) -> str:
        level = [own.embedding for own in self.entries[1:] if own.score.mark != BEHIND]
        if len(self.entries) == 1:
            return f"{self.leader.embedding} scores {self.leader.score.text} on {self.dataset}"
        how = f"with no difference detected from {listing(level)}" if level else "reliably"
        return f"{self.leader.embedding} leads on {self.dataset}, {how}"


@dataclass(frozen=True)
class Scorecard:
    contests: list[Contest]

    @classmethod
    def of(cls, metrics: pd.DataFrame, comparisons: pd.DataFrame, coverage: pd.DataFrame) -> "Scorecard":
        """Each table has the columns `task` and `dataset`."""
        studies = dict.fromkeys(zip(metrics["task"], metrics["dataset"], strict=True))
        contests = (
            Contest.of(
                TASKS[task],
                dataset,
                *(select(own, task=task, dataset=dataset) for own in (metrics, comparisons, coverage)),
            )
            for task, dataset in studies
            if task in TASKS
        )
        return cls(list(filter(None, contests)))

    def __bool__(self) -> bool:
        return bool(self.contests)

    @property
    def by_task(self) -> list[list[Contest]]:
        return [list(own) for _, own in groupby(self.contests, lambda own: own.task.name)]

    @property
    def mean_places(self) -> dict[str, float]:
        """The best first. Each task counts once, however many data sets it has."""
        names = sorted({entry.embedding for own in self.contests for entry in own.entries})
        places = {name: fmean(fmean(own.place_of(name) for own in task) for task in self.by_task) for name in names}
        return dict(sorted(places.items(), key=lambda pair: pair[1]))

    @property
    def headline(self) -> str:
        (best, place), *others = self.mean_places.items()
        if not others:
            return f"{best} is the only embedding in this run. Add another to compare it with."
        if level := [name for name, own in others if own == place]:
            return f"No embedding is best overall: {listing([best, *level])} have the same mean place."
        led = [own for own in self.contests if own.leader.embedding == best]
        reliably = sum(own.leader.score.mark == AHEAD for own in led)
        behind = sum(
            entry[:1] == (best,) and entry.score.mark == BEHIND for own in self.contests for entry in own.entries
        )
        close = [name for name, own in others if own - place < CLOSE_PLACES]
        margin = f", but only just ahead of {listing(close)}, so choose by your task" if close else ""
        return (
            f"{best} ranks first overall{margin}. Of {len(self.contests)} data sets, {best} leads on {len(led)}, "
            f"is reliably best on {reliably}, and is reliably beaten on {behind}."
        )

    def sentences(self) -> Iterator[tuple[Task, str]]:
        for contests in self.by_task:
            clear = [own for own in contests if own.leader.score.mark == AHEAD]
            winners = dict.fromkeys(own.leader.embedding for own in clear)
            clauses = [
                f"{name} is reliably best on {listing(own.dataset for own in clear if own.leader.embedding == name)}"
                for name in winners
            ]
            clauses += [own.verdict() for own in contests if own not in clear]
            yield contests[0].task, f"{'; '.join(clauses)}."

    @property
    def table(self) -> Table:
        places = self.mean_places
        overall: list[Cell] = [
            Number(1 + sum(other < own for other in places.values()), style=".0f", remark=f"mean place {own:.2f}")
            for own in places.values()
        ]
        rows: list[list[Cell]] = [["overall rank", "", *overall]]
        for own in self.contests:
            cells = {name: score._replace(remark=f"covers {_percent(share)}") for name, score, share in own.entries}
            rows.append([f"{own.task.name}: {own.dataset}", f"{own.measure}, {own.model}", *map(cells.get, places)])
        return Table("Scorecard", ["data set", "measure and model", *places], rows)

    @property
    def chart(self) -> Panels:
        names = list(self.mean_places)
        colours = {name: COLOURS[place % len(COLOURS)] for place, name in enumerate(sorted(names))}
        charts = [
            DotChart(
                f"{own.task.title}: {own.dataset}",
                f"{own.measure}, model {own.model}",
                [
                    Dot(name, score, colours[name], is_filled=score.mark != BEHIND)
                    for name, score, _ in sorted(own.entries, key=lambda entry: names.index(entry.embedding))
                ],
            )
            for own in self.contests
        ]
        return Panels("Scorecard", charts, ("leader, or no difference from it detected", "reliably behind the leader"))

    def text(self) -> str:
        """For a terminal."""

        def written(cell: Cell) -> str:
            if not isinstance(cell, Number):
                return str(cell or "")
            is_partial = cell.remark.startswith("covers") and cell.remark != "covers 100%"
            return f"{cell} {cell.mark}".rstrip() + (f" {cell.remark}" if is_partial else "")

        lines = [list(map(written, row)) for row in (self.table.header, *self.table.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([self.headline, *table, *([KEY] if len(self.mean_places) > 1 else [])])


def _percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(100 * share)}%"
