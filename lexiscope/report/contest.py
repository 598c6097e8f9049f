"""The ranking of a run's embeddings on one data set, which makes one row of the scorecard."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.trials import ALL_EMBEDDINGS, DEFAULT_VARIANT, NO_EMBEDDING, OVER_SEEDS_VARIANT
from lexiscope.report.cells import AHEAD, BEHIND, Number
from lexiscope.report.study import is_reliable, select_rows
from lexiscope.report.wording import join_with_and
from lexiscope.tasks.base import Task


class Contestant(NamedTuple):
    """One embedding's result in a contest."""

    embedding: str
    score: Number  # its mark is AHEAD, BEHIND or none
    coverage: float  # the share of the data set's items that it has a vector for

    @property
    def is_reliably_ahead(self) -> bool:
        return self.score.mark == AHEAD

    @property
    def is_reliably_behind(self) -> bool:
        return self.score.mark == BEHIND


@dataclass(frozen=True)
class Contest:
    """The embeddings' headline scores on one data set under one model, on the items that all of them have."""

    task: Task
    dataset: str
    model: str
    contestants: list[Contestant]  # the best first

    @classmethod
    def of(
        cls, task: Task, dataset: str, metrics: pd.DataFrame, comparisons: pd.DataFrame, coverage: pd.DataFrame
    ) -> "Contest | None":
        """Rank the embeddings from one data set's rows of the three tables, unless no model used one of them alone."""
        scores = _comparable_scores(task, metrics)
        if scores.empty:
            return None
        headline = task.metrics[task.headline_metric]
        ranking = sorted(scores.itertuples(), key=lambda score: -headline.merit(score.value))
        best = ranking[0]
        kind = "series" if best.variant == OVER_SEEDS_VARIANT else "embeddings"
        tests = select_rows(comparisons, kind=kind, model=best.model, split=best.split)
        marks = _reliability_marks([score.embedding for score in ranking], tests)
        covered_shares = {items.embedding: items.covered / items.total for items in coverage.itertuples()}
        contestants = []
        for score, mark in zip(ranking, marks, strict=True):
            marked_score = Number(score.value, score.ci_low, score.ci_high, mark=mark)
            contestants.append(Contestant(score.embedding, marked_score, covered_shares.get(score.embedding, 1.0)))
        return cls(task, dataset, best.model, contestants)

    @property
    def metric_title(self) -> str:
        return self.task.metrics[self.task.headline_metric].title

    @property
    def leader(self) -> Contestant:
        return self.contestants[0]

    def place_of(self, embedding: str) -> int:
        """Give an embedding's place, counting from 1. One that could not be scored comes last."""
        for place, contestant in enumerate(self.contestants, start=1):
            if contestant.embedding == embedding:
                return place
        return len(self.contestants) + 1

    def has_reliably_beaten(self, embedding: str) -> bool:
        """Say whether the leader is reliably ahead of this embedding."""
        return any(rival.embedding == embedding and rival.is_reliably_behind for rival in self.contestants)

    def verdict(self) -> str:
        """Write a clause that names the leader, and the embeddings that it is not reliably ahead of."""
        leader, *rivals = self.contestants
        if not rivals:
            return f"{leader.embedding} scores {leader.score.value_text} on {self.dataset}"
        unbeaten = [rival.embedding for rival in rivals if not rival.is_reliably_behind]
        margin = f"with no difference detected from {join_with_and(unbeaten)}" if unbeaten else "reliably"
        return f"{leader.embedding} leads on {self.dataset}, {margin}"


def _comparable_scores(task: Task, metrics: pd.DataFrame) -> pd.DataFrame:
    """Pick one headline score for each embedding, all from one model and one split.

    The split is the task's main one, and the model its quick one, or else the first of each that has scores.
    An embedding that was learnt with several seeds competes once, by its mean over them.
    """
    variant = OVER_SEEDS_VARIANT if OVER_SEEDS_VARIANT in set(metrics["variant"]) else DEFAULT_VARIANT
    scores = select_rows(metrics, variant=variant, metric=task.headline_metric, subset=[ALL_ITEMS, "common"])
    scores = scores[~scores["embedding"].isin([ALL_EMBEDDINGS, NO_EMBEDDING])]
    scored_splits = [split for split in task.reported_splits if split in set(scores["split"])]
    scores = select_rows(scores, split=scored_splits[:1])
    if scores.empty:
        return scores
    model = task.quick_model if task.quick_model in set(scores["model"]) else scores["model"].iloc[0]
    scores = select_rows(scores, model=model)
    # "common" sorts after "all", so an embedding's score on the common items is kept where it has one.
    return scores.sort_values("subset", kind="stable").drop_duplicates("embedding", keep="last")


def _reliability_marks(ranked_embeddings: list[str], tests: pd.DataFrame) -> list[str]:
    """Mark each embedding that a paired test puts behind the leader, and the leader if all the others are."""
    reliable_pairs = {
        frozenset([test.embedding, test.other_embedding]) for test in tests.itertuples() if is_reliable(test)
    }
    leader, *rivals = ranked_embeddings
    rival_marks = [BEHIND if frozenset([leader, rival]) in reliable_pairs else "" for rival in rivals]
    leader_mark = AHEAD if set(rival_marks) == {BEHIND} else ""
    return [leader_mark, *rival_marks]
