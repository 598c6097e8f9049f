"""Which embedding is best? The report, the end of a run and `evaluate` all answer from this one ranking."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean

import pandas as pd

from lexiscope.report.blocks import Table
from lexiscope.report.cells import MEANING_OF_MARK, Cell, Number
from lexiscope.report.charts import Dot, DotChart, DotChartGrid, Drawing, embedding_colours
from lexiscope.report.contest import Contest
from lexiscope.report.study import select_rows
from lexiscope.report.wording import join_with_and
from lexiscope.tasks.base import Task
from lexiscope.tasks.registry import TASKS

KEY_TO_MARKS = (
    "".join(f"{mark} {meaning}. " for mark, meaning in MEANING_OF_MARK.items())
    + "Without a mark, no difference from the leader was detected."
)
NARROW_LEAD = 0.25  # in mean places


@dataclass(frozen=True)
class Scorecard:
    """A contest between the embeddings on each data set, and their ranking overall. With no contest it is false."""

    contests: list[Contest]  # those of one task are adjacent

    @classmethod
    def of(cls, metrics: pd.DataFrame, comparisons: pd.DataFrame, coverage: pd.DataFrame) -> "Scorecard":
        """Hold a contest on each data set, from scoring's tables with the columns `task` and `dataset` added."""
        contests = []
        for task, dataset in dict.fromkeys(zip(metrics["task"], metrics["dataset"], strict=True)):
            if task not in TASKS:
                continue
            tables = [select_rows(table, task=task, dataset=dataset) for table in (metrics, comparisons, coverage)]
            if contest := Contest.of(TASKS[task], dataset, *tables):
                contests.append(contest)
        return cls(contests)

    def __bool__(self) -> bool:
        return bool(self.contests)

    @property
    def _contests_by_task(self) -> list[list[Contest]]:
        return [list(contests) for _, contests in groupby(self.contests, key=lambda contest: contest.task.name)]

    @cached_property
    def mean_places(self) -> dict[str, float]:
        """Each embedding's mean place in the contests, the best first."""
        embeddings = {contestant.embedding for contest in self.contests for contestant in contest.contestants}
        places = {embedding: self._mean_place(embedding) for embedding in sorted(embeddings)}
        return {embedding: places[embedding] for embedding in sorted(places, key=places.__getitem__)}

    def _mean_place(self, embedding: str) -> float:
        """Average an embedding's places within each task first, so that each task counts once."""
        task_means = []
        for contests in self._contests_by_task:
            task_means.append(fmean(contest.place_of(embedding) for contest in contests))
        return fmean(task_means)

    @property
    def verdict(self) -> str:
        """One or two sentences on which embedding is best overall."""
        places = self.mean_places
        best, *rivals = places
        if not rivals:
            return f"{best} is the only embedding in this run. Add another to compare it with."
        tied = [rival for rival in rivals if places[rival] == places[best]]
        if tied:
            return f"No embedding is best overall: {join_with_and([best, *tied])} have the same mean place."
        close = [rival for rival in rivals if places[rival] - places[best] < NARROW_LEAD]
        caveat = f", but only just ahead of {join_with_and(close)}, so choose by your task" if close else ""
        return f"{best} ranks first overall{caveat}. {self._tally(best)}"

    def _tally(self, embedding: str) -> str:
        """Write a sentence that counts an embedding's wins and losses."""
        wins = [contest for contest in self.contests if contest.leader.embedding == embedding]
        reliable_wins = sum(contest.leader.is_reliably_ahead for contest in wins)
        reliable_losses = sum(contest.has_reliably_beaten(embedding) for contest in self.contests)
        return (
            f"Of {len(self.contests)} data sets, {embedding} leads on {len(wins)}, "
            f"is reliably best on {reliable_wins}, and is reliably beaten on {reliable_losses}."
        )

    def task_verdicts(self) -> Iterator[tuple[Task, str]]:
        """Yield each task with a sentence on which embeddings lead on its data sets."""
        for contests in self._contests_by_task:
            yield contests[0].task, _task_verdict(contests)

    @property
    def table(self) -> Table:
        """A column for each embedding, the best first, with its overall rank and then its score in each contest."""
        embeddings = list(self.mean_places)
        header = ["data set", "measure and model", *embeddings]
        rows = [_contest_row(contest, embeddings) for contest in self.contests]
        if len(embeddings) == 1:
            return Table("Scorecard", header, rows)
        ranks: list[Cell] = ["overall rank", None, *map(self._rank_cell, embeddings)]
        return Table("Scorecard", header, rows, summary=ranks, note=KEY_TO_MARKS)

    def _rank_cell(self, embedding: str) -> Number:
        """Give an embedding's overall rank, which it shares with any that have the same mean place."""
        mean_place = self.mean_places[embedding]
        rank = 1 + sum(rival_place < mean_place for rival_place in self.mean_places.values())
        return Number(rank, format_spec=".0f", remark=f"mean place {mean_place:.2f}")

    @property
    def chart(self) -> Drawing:
        """A panel for each contest, with the embeddings in their overall order. A lone embedding gets one panel."""
        embeddings = list(self.mean_places)
        if len(embeddings) == 1:
            dots = [
                Dot(f"{contest.dataset}, {contest.metric_title}", contest.leader.score) for contest in self.contests
            ]
            return DotChart("Scorecard", f"score of {embeddings[0]}", dots)
        return DotChartGrid("Scorecard", [_contest_chart(contest, embeddings) for contest in self.contests])


def coverage_remark(covered_share: float) -> str:
    """Say how much of a data set an embedding covers. It is rounded down, so that 100% means all."""
    return f"covers {int(100 * covered_share)}%"


def _task_verdict(contests: Sequence[Contest]) -> str:
    """Write a sentence on one task's contests, with the reliable wins first."""
    datasets_by_winner: dict[str, list[str]] = defaultdict(list)
    undecided = []
    for contest in contests:
        if contest.leader.is_reliably_ahead:
            datasets_by_winner[contest.leader.embedding].append(contest.dataset)
        else:
            undecided.append(contest.verdict())
    wins = [
        f"{winner} is reliably best on {join_with_and(datasets)}" for winner, datasets in datasets_by_winner.items()
    ]
    return "; ".join([*wins, *undecided]) + "."


def _contest_row(contest: Contest, embeddings: list[str]) -> list[Cell]:
    cells = {
        contestant.embedding: contestant.score._replace(remark=coverage_remark(contestant.coverage))
        for contestant in contest.contestants
    }
    labels = [f"{contest.task.name}: {contest.dataset}", f"{contest.metric_title}, {contest.model}"]
    return [*labels, *map(cells.get, embeddings)]


def _contest_chart(contest: Contest, embeddings: list[str]) -> DotChart:
    colours = embedding_colours(embeddings)
    dots = []
    for contestant in sorted(contest.contestants, key=lambda contestant: embeddings.index(contestant.embedding)):
        colour = colours[contestant.embedding]
        dots.append(Dot(contestant.embedding, contestant.score, colour, is_filled=not contestant.is_reliably_behind))
    return DotChart(
        f"{contest.task.title}: {contest.dataset}",
        f"{contest.metric_title}, model {contest.model}",
        dots,
        filled_means="leader, or no difference from it detected",
        hollow_means="reliably behind the leader",
    )
