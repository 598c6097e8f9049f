"""The results of one task on one data set, with the look-ups that the report's sections share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS, System
from lexiscope.core.scores import Comparison, Score
from lexiscope.core.store import read_frame
from lexiscope.core.trials import ALL_DATASETS, DEFAULT_VARIANT
from lexiscope.runs.folder import TaskFiles
from lexiscope.runs.manifest import InputRecord, Manifest
from lexiscope.tasks.base import Task, is_ablation

SIGNIFICANCE_LEVEL = 0.05


class AboutModel(Protocol):
    """A record about one model on one embedding."""

    @property
    def embedding(self) -> str: ...

    @property
    def model(self) -> str: ...


Record = TypeVar("Record", bound=NamedTuple)
RecordAboutModel = TypeVar("RecordAboutModel", bound=AboutModel)
ColumnFilter = str | Sequence[str]  # the value that a column must have, or the values that it may have


def select_rows(frame: pd.DataFrame, **filters: ColumnFilter) -> pd.DataFrame:
    """Keep the rows that pass the filter of each named column."""
    is_kept = np.ones(len(frame), dtype=bool)
    for column, allowed in filters.items():
        values = [allowed] if isinstance(allowed, str) else allowed
        is_kept &= frame[column].isin(values).to_numpy()
    return frame[is_kept]


def select_records(record_type: type[Record], frame: pd.DataFrame, **filters: ColumnFilter) -> list[Record]:
    """Give the rows that pass the filters as named tuples, whose fields name the columns to take."""
    selected = select_rows(frame, **filters)
    columns = [selected[field].tolist() for field in record_type._fields]
    return [record_type._make(values) for values in zip(*columns, strict=True)]


def is_reliable(comparison: Comparison) -> bool:
    """Say whether a paired test is significant after Holm's (1979) correction for the number of tests."""
    return bool(comparison.p_holm < SIGNIFICANCE_LEVEL)


def model_labelled_inputs(run: Manifest) -> list[str]:
    """Name the run's inputs whose labels were made by a model. With any, its figures are not research results."""
    return [record.name for record in run.inputs if record.model_labelled]


@dataclass(frozen=True)
class Study:
    """The results of one task on one data set. A chapter reads everything that it shows from this.

    A *system* is a model with its embedding and its variant. The *headline metric* is the task's first. Methods that
    take `filters` keep the rows whose columns have the given value, or one of a list of values:

        study.scores(split="test", metric=["pearson", "spearman"])

    Attributes:
        task: The task, with its metrics and the descriptions of its splits.
        dataset_record: What the manifest records of the data set.
        run: The manifest of the whole run.
        files: The task's predictions, analyses and data. The first two also hold its other data sets.
        metrics: This study's rows of metrics.parquet.
    """

    task: Task
    dataset_record: InputRecord
    run: Manifest
    files: TaskFiles
    metrics: pd.DataFrame

    @property
    def dataset(self) -> str:
        """The data set's name."""
        return self.dataset_record.name

    @property
    def anchor(self) -> str:
        """The HTML id of the study's chapter."""
        return f"{self.task.name}-{self.dataset}"

    @property
    def label_origin(self) -> str:
        """The adjective that says where the data set's labels come from."""
        return "model-labelled" if self.dataset_record.model_labelled else "human"

    @property
    def headline_metric(self) -> str:
        """The headline metric's name in the tables, such as `pearson`."""
        return self.task.headline_metric

    @property
    def headline_title(self) -> str:
        """The headline metric's name for a reader, such as "Pearson r"."""
        return self.task.metrics[self.headline_metric].title

    def headline_title_on(self, split: str) -> str:
        """Name the headline metric on a split, as in "Pearson r on held-out pairs"."""
        return f"{self.headline_title} on {self.task.reported_splits[split]}"

    def split_cell(self, split: str) -> str | None:
        """Give a split's name for a table. It is left out where the task has no other to tell it from."""
        return split if len(self.task.reported_splits) > 1 else None

    def merit(self, value: float) -> float:
        """Turn a value of the headline metric, or a difference in it, so that more is better."""
        return self.task.metrics[self.headline_metric].merit(value)

    def read_dataset(self) -> pd.DataFrame:
        """Read the data set itself, in the columns that the task's readers give it."""
        return read_frame(self.files.tables[self.dataset])

    def analysis(self, name: str, record_type: type[Record], **filters: ColumnFilter) -> list[Record]:
        """Read the data set's rows of one of the tables that the task's scoring wrote.

        Args:
            name: One of the task's `tables`, such as `coverage`.
            record_type: A named tuple, whose fields name the columns to take.
            **filters: Values that other columns must have.
        """
        return select_records(record_type, read_frame(self.files.analyses[name]), dataset=self.dataset, **filters)

    def all_scores(self, **filters: ColumnFilter) -> list[Score]:
        """Give the scores that pass the filters, of any variant and on any subset of the items."""
        return select_records(Score, self.metrics, **filters)

    def scores(self, **filters: ColumnFilter) -> list[Score]:
        """Give the default variant's scores on all items, unless the filters name another `variant` or `subset`."""
        return self.all_scores(**{"variant": DEFAULT_VARIANT, "subset": ALL_ITEMS, **filters})

    def scores_by_part(self, kind: str, **filters: ColumnFilter) -> list[Score]:
        """Give the scores on the subsets named `kind:part`, such as `scale:valence`, with the part as their subset."""
        prefix = f"{kind}:"
        scores = [score for score in self.all_scores(**filters) if score.subset.startswith(prefix)]
        return [score._replace(subset=score.subset.removeprefix(prefix)) for score in scores]

    def ranking(self, split: str, **filters: ColumnFilter) -> list[Score]:
        """Give the scores in the headline metric on a split, the best first."""
        scores = self.scores(split=split, metric=self.headline_metric, **filters)
        return sorted(scores, key=lambda score: -self.merit(score.value))

    @cached_property
    def splits(self) -> list[str]:
        """Those of the task's reported splits that have scores, the main one first."""
        return [split for split in self.task.reported_splits if self.ranking(split)]

    @cached_property
    def ranked_systems(self) -> list[System]:
        """The systems, best first on the split that the task chooses models by, or else on the first with scores."""
        for split in (self.task.choosing_split, *self.splits):
            if ranking := self.ranking(split):
                return [score.system for score in ranking]
        return []

    @property
    def featured_system(self) -> System | None:
        """The system that answers queries: the fused one, or else the best. It is None if nothing was scored."""
        for system in self.ranked_systems:
            if system.is_fused:
                return system
        return next(iter(self.ranked_systems), None)

    def best_model_first(self, records: Iterable[RecordAboutModel]) -> list[RecordAboutModel]:
        """Sort records in the order of `ranked_systems`. Those about an unranked model come last."""
        ranks = {(system.embedding, system.model): rank for rank, system in enumerate(self.ranked_systems)}
        return sorted(records, key=lambda record: ranks.get((record.embedding, record.model), len(ranks)))

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """All paired tests between the study's systems."""
        return self.analysis("comparisons", Comparison)

    def comparison(self, first: System, second: System, split: str) -> Comparison | None:
        """Find the paired test of two systems. Its difference is first minus second, whichever way it was stored."""
        if reverse := self._comparison_by_sides.get((second, first, split)):
            return reverse._replace(difference=-reverse.difference, ci_low=-reverse.ci_high, ci_high=-reverse.ci_low)
        return self._comparison_by_sides.get((first, second, split))

    @cached_property
    def _comparison_by_sides(self) -> dict[tuple[System, System, str], Comparison]:
        return {(test.system, test.other_system, test.split): test for test in self.comparisons}

    def ablations(self, split: str) -> list[Comparison]:
        """Give the paired tests of the fused model without one input against the whole, the greatest loss first."""
        tests = [test for test in self.comparisons if test.split == split and is_ablation(test.variant)]
        return sorted(tests, key=lambda test: self.merit(test.difference))

    def fused_sources(self) -> list[str]:
        """Name the knowledge sources that the final fused model consults. Without such a model there are none."""
        for model in self.run.models:
            if model.is_fused and model.task == self.task.name and model.dataset in (self.dataset, ALL_DATASETS):
                return model.sources
        return []
