"""One task on one data set, as the report looks things up in its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from lexiscope.core.metrics import System
from lexiscope.core.scores import Comparison, Score
from lexiscope.core.store import read_frame
from lexiscope.runs.folder import TaskFiles
from lexiscope.runs.manifest import InputRecord, Manifest
from lexiscope.tasks.base import Task, is_ablation

SIGNIFICANCE = 0.05
Row = TypeVar("Row", bound=NamedTuple)
Wanted = str | Sequence[str]


def select(frame: pd.DataFrame, **wanted: Wanted) -> pd.DataFrame:
    """The rows whose columns have these values, or one of a list of them."""
    matches = [frame[name].isin([value] if isinstance(value, str) else value) for name, value in wanted.items()]
    return frame[np.logical_and.reduce(matches)] if matches else frame


def rows_of(kind: type[Row], frame: pd.DataFrame, **wanted: Wanted) -> list[Row]:
    return [kind._make(row) for row in select(frame, **wanted)[list(kind._fields)].itertuples(index=False, name=None)]


def system_name(system: System) -> str:
    name = system.model if system.embedding in ("all", "none") else f"{system.model} on {system.embedding}"
    return name if system.variant == "default" else f"{name}, {system.variant}"


def is_confirmed(comparison: Comparison) -> bool:
    return bool(comparison.p_holm < SIGNIFICANCE)


def model_labelled_inputs(run: Manifest) -> list[str]:
    return [entry.name for entry in run.inputs if entry.model_labelled]


@dataclass(frozen=True)
class Study:
    task: Task
    entry: InputRecord  # the data set
    run: Manifest
    files: TaskFiles
    metrics: pd.DataFrame

    @property
    def dataset(self) -> str:
        return self.entry.name

    @property
    def anchor(self) -> str:
        return f"{self.task.name}-{self.dataset}"

    @property
    def metric(self) -> str:
        return self.task.headline

    @property
    def labels_name(self) -> str:
        return "model-labelled" if self.entry.model_labelled else "human"

    def merit(self, value: float) -> float:
        return self.task.metrics[self.metric].merit(value)

    def measure_name(self, split: str) -> str:
        return f"{self.task.metrics[self.metric].title} on {self.task.reported_splits[split]}"

    @cached_property
    def splits(self) -> list[str]:
        return [split for split in self.task.reported_splits if self.ranking(split)]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return self.analysis("comparisons", Comparison)

    def analysis(self, name: str, kind: type[Row], **wanted: Wanted) -> list[Row]:
        return rows_of(kind, read_frame(self.files.analyses[name]), dataset=self.dataset, **wanted)

    def all_scores(self, **wanted: Wanted) -> list[Score]:
        return rows_of(Score, self.metrics, **wanted)

    def scores(self, **wanted: Wanted) -> list[Score]:
        """Headline rows, unless a variant or a subset is named."""
        return self.all_scores(**{"variant": "default", "subset": "all", **wanted})

    def ranking(self, split: str, **wanted: Wanted) -> list[Score]:
        return sorted(self.scores(split=split, metric=self.metric, **wanted), key=lambda row: -self.merit(row.value))

    @cached_property
    def order(self) -> list[System]:
        """The models and embeddings, best first on the split that the task chooses by, or else on one that it has."""
        rankings = map(self.ranking, (self.task.choosing_split, *self.splits))
        return [row.system for row in next(filter(None, rankings), [])]

    def in_order(self, rows: list[Row]) -> list[Row]:
        """Of rows that begin with an embedding and a model."""
        places: dict[tuple[object, ...], int] = {system[:2]: place for place, system in enumerate(self.order)}
        return sorted(rows, key=lambda row: places.get(row[:2], len(places)))

    @property
    def featured(self) -> System | None:
        """The model that the findings and the search box are about: the fused one, or else the best."""
        return next((system for system in self.order if system.embedding == "all"), next(iter(self.order), None))

    def paired_test(self, first: System, second: System, split: str) -> Comparison | None:
        """Of first minus second, whichever way round it was stored."""
        if row := self._tests.get((second, first, split)):
            return row._replace(difference=-row.difference, ci_low=-row.ci_high, ci_high=-row.ci_low)
        return self._tests.get((first, second, split))

    @cached_property
    def _tests(self) -> dict[tuple[System, System, str], Comparison]:
        return {(row.system, row.rival, row.split): row for row in self.comparisons}

    def ablations(self, split: str) -> list[Comparison]:
        """Paired differences, the greatest loss first."""
        rows = (row for row in self.comparisons if row.split == split and is_ablation(row.variant))
        return sorted(rows, key=lambda row: self.merit(row.difference))

    def fused_sources(self) -> list[str] | None:
        """The sources that the final fused model consults, or None without one."""
        wanted = self.task.name, self.dataset, "all"
        return next((own.sources for own in self.run.models if (own.task, own.dataset, own.embedding) == wanted), None)
