"""The `Task` class, which a new kind of human data extends.

An item is a word resolved to its lemma and its sense. A trial is one variant of one model, with one embedding, on one
data set. A variant is the model as configured ("default"), a control, a change of settings, or an ablation, which
leaves out one resource. A fused model is one that reads all embeddings and knowledge sources at once. An adviser is
another task's fitted model, whose predictions a model may read.

Queries import this module, so it imports neither pandas nor pydantic until they are needed.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
import pyarrow as pa

from lexiscope.core.items import Item
from lexiscope.core.metrics import Metric, Split
from lexiscope.core.progress import with_progress
from lexiscope.core.protocols import Dataset, Embedder, Language
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model
from lexiscope.modelling.regressor import Regressor
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.settings import ModelSpec, with_settings

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexiscope.tasks.config import TaskSection

# An ablation is a variant that is fitted without one embedding, source or adviser, whose name follows this.
ABLATION_PREFIX = "without-"

# Some rows of predictions, by column. A single string stands for the same value in every row.
PredictionColumns = Mapping[str, np.ndarray | list[str] | str]


class TaskData(Dataset, Protocol):
    """A data set whose rows can be divided into training and test rows."""

    def subset(self, rows: np.ndarray) -> Self:
        """Keep the rows at these positions, with no trace of the labels of the others."""


DataT = TypeVar("DataT", bound=TaskData)
ModelT = TypeVar("ModelT", bound=Model)


class DataSize(NamedTuple):
    """The dimensions of a data set, on which a model's need for memory depends."""

    items: int
    columns: int  # such as properties or scales


@dataclass(frozen=True)
class ScoringContext:
    """What a task's scoring is given, beside the data and the predictions.

    Attributes:
        language: The run's language.
        embeddings: All of the run's embeddings by name, so that their coverage can be reported.
        repeats: The number of splits or folds that the config asks for.
        advisers_items: The items that the task's advisers were trained on, by the name of their data set.
        label_files: The paths of the task's `label_files`.
        series: For each embedding that was learnt with several seeds, the name that they share.
    """

    language: Language
    embeddings: Mapping[str, Embedder]
    repeats: int
    advisers_items: Mapping[str, Sequence[Item]] = field(default_factory=dict)
    label_files: Sequence[Path] = ()
    series: Mapping[str, str] = field(default_factory=dict)


class Task(ABC, Generic[DataT, ModelT]):
    """One kind of human data, with the models that predict it and the way to test them.

    A task is the package `lexiscope.tasks.NAME`, with an instance of its subclass in `registry.py`. The subclass
    sets the attributes below and implements `load`, `trial_splits` and `predict_split`. It may also override
    `covered_rows`, `training_data`, `predict_ablations`, `size` and `from_regressor`.

    Two modules of the package are found by name, so that neither a query nor a fit imports them:

    - `scoring` has the function that `Task.score` describes.
    - `config` is optional, and has the class that `Task.config_section_class` describes.

    Attributes:
        name: The name of the task's package, config section, workflow target and folders of results.
        title: The heading of its chapter in the report.
        introduction: The paragraph that opens that chapter.
        readers: For each value of a data set's `format`, the dotted name of the module whose `convert` turns such a
            file into the table that `load` takes. The first is the default.
        models: The unfitted models with their default settings, by the names that a config uses.
        quick_model: The name of a fast model on one embedding. `evaluate` runs it by default, and the workflow also
            runs it on shuffled vectors, as a control.
        metrics: Every metric that scoring may report, by name. The first is the headline metric.
        reported_splits: The splits that the report shows, each with a description of its test items, the main
            one first. They are values of the metrics' `split` column.
        choosing_split: The split whose headline metric chooses the model that answers queries.
        example_query: A command with English words, such as "properties flamingo", that a finished run suggests.
        gap_explanation: A sentence that tells the report's reader what the values in the `gaps` table are.
        analyses: The names of the tables that scoring returns beside the predictions and the four standard ones.
        advisers: The tasks whose fitted fused models this task's fused model may consult.
        evidence_megabytes: The memory that the fused model may need for the knowledge sources.
        label_files: Files that ship with lexiscope and that scoring reads. A change in one reruns the scoring.
        cached_data_class: The class that `load` returns, if that is slow enough for jobs to share it through the
            cache. It must be a dataclass of plain data, items and arrays.
        pools_datasets: Whether the models are fitted on all the task's data sets together, as the data set `all`.
            Its table has their rows, with a further column `dataset`. The task then overrides `score_datasets`.
    """

    name: str
    title: str
    introduction: str
    readers: Mapping[str, str]
    models: Mapping[str, ModelT]
    quick_model: str
    metrics: Mapping[str, Metric]
    reported_splits: Mapping[str, str]
    choosing_split: str
    example_query: str = ""
    gap_explanation: str = ""
    analyses: tuple[str, ...] = ()
    advisers: tuple[str, ...] = ()
    evidence_megabytes: int = 4500
    label_files: tuple[Path, ...] = ()
    cached_data_class: type[DataT] | None = None
    pools_datasets: bool = False

    @abstractmethod
    def load(self, table: pa.Table, options: Mapping[str, object], language: Language) -> DataT:
        """Turn a reader's table into the data that the models are fitted on.

        Args:
            table: What one of `readers` wrote.
            options: The `data_options` of the data set's config entry, and its `test` words if it has any. Pass
                those to `core.holdout.in_listed_families`, so that they mean what they do in every task.
            language: Makes an `Item` of each word, and gives its family: a key for all its senses, forms and spellings.
        """

    @abstractmethod
    def trial_splits(self, data: DataT, variant: str, repeats: int) -> list[Split]:
        """Divide the data's rows into training and test rows, once for each fit of a trial.

        The splits must not depend on the labels, and must be the same at each call, since all models share them.

        Args:
            data: The whole data set.
            variant: "default" for a model as configured. A control or an ablation may get fewer of the same splits.
            repeats: The number of splits or folds that the config asks for. A task may ignore it.
        """

    @abstractmethod
    def predict_split(
        self, model: ModelT, data: DataT, split: Split, resources: Resources, variant: str
    ) -> Iterator[PredictionColumns]:
        """Predict the test rows of one split.

        Args:
            model: A model that was fitted on the split's training rows.
            data: The whole data set. The model must be shown none of its labels.
            split: The split, whose `test` has only `covered_rows`, and so may be empty.
            resources: What the model was fitted with.
            variant: The name of the model's variant.

        Yields:
            The predictions, in any number of blocks, with whichever columns the task's scoring needs. The columns
            `variant` and `split` are filled in, unless a block has them.
        """

    def covered_rows(self, data: DataT, resources: Resources) -> np.ndarray:
        """Say which rows have the vectors that a prediction needs. Override it where a row is not a single item.

        Returns:
            A boolean mask, shape (rows,).
        """
        return resources.covers(data.items)

    def training_data(self, data: DataT, split: Split, variant: str) -> DataT:
        """Select what a model is fitted on for one split, which is all that it sees of the labels."""
        return data.subset(split.training)

    def size(self, table: pa.Table) -> DataSize:
        """Count the items and columns of a reader's table, for `Model.fitting_megabytes`."""
        return DataSize(items=table.num_rows, columns=1)

    def from_regressor(self, regressor: Regressor) -> ModelT | None:
        """Wrap a user's scikit-learn regressor as a model, or return None if the task cannot use one."""
        return None

    def predict_test(self, model: ModelT, data: DataT, resources: Resources, variant: str, repeats: int) -> "DataFrame":
        """Fit a fresh copy of a model on the training rows of each split, and predict the split's test rows.

        Returns:
            The columns `variant` and `split`, and those of `predict_split`.
        """
        import pandas as pd

        is_covered = self.covered_rows(data, resources)
        frames = []
        for split in with_progress(self.trial_splits(data, variant, repeats)):
            fitted = replace(model).fit(self.training_data(data, split, variant), resources)  # on an unfitted copy
            covered_split = split._replace(test=split.test[is_covered[split.test]])
            for columns in self.predict_split(fitted, data, covered_split, resources, variant):
                frames.append(pd.DataFrame({"variant": variant, "split": split.name, **columns}))
        return join_predictions(frames)

    def predict_ablations(
        self, model: ModelT, data: DataT, resources: Resources, left_out: Sequence[str], repeats: int
    ) -> "DataFrame":
        """Do as `predict_test` does, without each of the `left_out` resources in turn. Override it to share work."""
        return join_predictions(
            self.predict_test(model, data, resources.without(name), ABLATION_PREFIX + name, repeats)
            for name in with_progress(left_out)
        )

    def score(self, data: DataT, predictions: "DataFrame", context: ScoringContext) -> dict[str, "DataFrame"]:
        """Compare predictions with the labels, by `score(data, predictions, context, metrics)` of the task's `scoring`.

        Args:
            data: The whole data set.
            predictions: What `predict_test` gave for every trial, with the columns `embedding` and `model` added.
            context: The run's language, its embeddings and the rest of what scoring may need.

        Returns:
            By name, the `predictions` to publish, the four tables of `core.scores.ScoreTables`, and the `analyses`.
        """
        scoring_module = import_module(f"lexiscope.tasks.{self.name}.scoring")
        return scoring_module.score(data, predictions, context, self.metrics)

    def score_datasets(
        self, name: str, data: DataT, predictions: "DataFrame", context: ScoringContext
    ) -> dict[str, dict[str, "DataFrame"]]:
        """Give what `score` does, by the name of the data set. A pool gives an entry for each of its members."""
        return {name: self.score(data, predictions, context)}

    def config_section_class(self) -> type["TaskSection"]:
        """Find the class that validates the task's section of the config.

        For a task called `size`, it is `SizeSection` in the task's `config` module. A task without that module gets
        the generic `TaskSection`, whose keys are `datasets` and `models`.
        """
        module_name = f"lexiscope.tasks.{self.name}.config"
        if find_spec(module_name) is None:
            return import_module("lexiscope.tasks.config").TaskSection
        return getattr(import_module(module_name), f"{self.name.capitalize()}Section")

    @property
    def headline_metric(self) -> str:
        """The name of the metric by which the task's models are ranked."""
        return next(iter(self.metrics))

    @property
    def table_names(self) -> tuple[str, ...]:
        """The names of the tables that scoring returns, apart from the predictions."""
        return ("metrics", "comparisons", "coverage", "gaps", *self.analyses)

    def model_class(self, kind: str) -> type[ModelT]:
        """Find the class of one of the task's models by the class's name, as a stored model gives it."""
        return type(self._default_model(kind))

    def unfitted_model(self, spec: ModelSpec) -> ModelT:
        """Make the unfitted model of a given class and settings. `spec.kind` is the class's name, such as Bilinear."""
        return with_settings(self._default_model(spec.kind), spec.settings, spec.kind)

    def _default_model(self, class_name: str) -> ModelT:
        for model in self.models.values():
            if type(model).__name__ == class_name:
                return model
        raise LexiscopeError(f"This lexiscope has no {self.name} model of the kind {class_name}. Upgrade it.")


def is_ablation(variant: str) -> bool:
    """Say whether a variant is a fused model without one of its embeddings, sources or advisers."""
    return variant.startswith(ABLATION_PREFIX)


def join_predictions(frames: Iterable["DataFrame"]) -> "DataFrame":
    """Concatenate frames of predictions. Where they have no rows, the result has only the column `variant`."""
    import pandas as pd

    # An empty frame may lack columns, which would turn the others' integers into floats.
    filled_frames = [frame for frame in frames if len(frame)]
    if not filled_frames:
        return pd.DataFrame({"variant": pd.Series(dtype=str)})
    return pd.concat(filled_frames, ignore_index=True)
