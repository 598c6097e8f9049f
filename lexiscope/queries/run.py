"""A run that has built its answers, opened for queries.

A *final* model was fitted on all of its data set. A *fused* one reads all embeddings and knowledge sources at once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Literal, TypeVar, cast

import numpy as np

from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json
from lexiscope.core.items import Item
from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.store import is_among, read_table
from lexiscope.core.trials import DEFAULT_VARIANT, Trial
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language.common import CommonWords
from lexiscope.language.english import English
from lexiscope.modelling.resources import Resources
from lexiscope.queries.final_model import FinalModel, TaskModel
from lexiscope.queries.human_ratings.dataset import HumanRatings
from lexiscope.queries.vocabulary import Vocabulary
from lexiscope.runs.choice import find_run
from lexiscope.runs.final_models import FinalModels
from lexiscope.runs.manifest import ModelRecord
from lexiscope.runs.migrations import read_manifest
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.registry import TASKS

Opened = TypeVar("Opened")


class Run:
    """A results folder, with the language, embeddings, knowledge sources and final models that answer from it."""

    def __init__(self, path: Path | None = None) -> None:
        """Open the results folder at `path`, or else the newest one under it that can answer."""
        self.folder = find_run(path or Path("results"))
        self.name = self.folder.root.resolve().name
        self._manifest_time_when_opened = self._manifest_time()
        self.manifest = read_manifest(self.folder)
        self.cache = self._open_cache()
        self.resources = self._open_resources().for_queries()
        self.language = self.resources.language
        dataset_tables = [self.folder.table(dataset.role, dataset.name) for dataset in self.manifest.datasets]
        looked_up_tables = [self.folder.table(dataset.role, dataset.name) for dataset in self.manifest.looked_up]
        self.vocabulary = Vocabulary(self.resources, dataset_tables, looked_up_tables)
        # By model, the ratings that searches have had predicted. The next search often needs the same words.
        self.predicted_ratings: dict[Trial, dict[Item, np.ndarray]] = defaultdict(dict)
        self._final_models = FinalModels(self.folder, self.manifest, self.resources, self.cache)
        self._opened: dict[tuple[object, ...], object] = {}

    def opened_once(self, key: tuple[object, ...], open_it: Callable[[], Opened]) -> Opened:
        """Open something that is slow to open, or give what an earlier query opened. A key starts with its class."""
        if key not in self._opened:
            self._opened[key] = open_it()
        return cast(Opened, self._opened[key])

    def _open_cache(self) -> Cache:
        """Use the config's cache only if it is here, since the run may be from another machine or person."""
        configured = Path(str(self.manifest.config.get("cache") or ""))
        return Cache(configured if configured.is_absolute() and configured.is_dir() else None)

    def _open_resources(self) -> Resources:
        folder = self.folder
        manifest = self.manifest
        embeddings = {name: folder.embedding(name, datasets) for name, datasets in manifest.embeddings.items()}
        indexes = {name: folder.index(name) for name in manifest.sources}
        # Senses are chosen as the fused models were trained to see them.
        fused_embeddings = next((record.embeddings for record in manifest.models if record.is_fused), [])
        language = folder.language(manifest.language)
        return open_resources(
            language,
            embeddings,
            indexes,
            self.cache,
            model_folders=manifest.encoder_folders,
            sense_embeddings=fused_embeddings,
        )

    @property
    def is_current(self) -> bool:
        """Whether the workflow has left the folder unchanged. New files must not be mixed with those held here."""
        return self._manifest_time() == self._manifest_time_when_opened

    def _manifest_time(self) -> int | None:
        manifest = self.folder.current_manifest()
        return manifest.stat().st_mtime_ns if manifest.exists() else None

    @property
    def origin(self) -> dict[str, str]:
        """The origin of a row that is not one model's answer."""
        return {"run": self.name}

    def english(self) -> English:
        """Give the run's language to a query about senses, which only English has."""
        if not isinstance(self.language, English):
            raise LexiscopeError(
                f"Senses come from WordNet, which is English, and the run {self.name} is in '{self.language.code}'."
            )
        return self.language

    def everyday_words(self) -> set[str]:
        """Read the language's common words and nouns, for which every encoder's vectors are stored."""
        common_words = read_json(self.folder.common_words, CommonWords)
        return {*common_words["nouns"], *common_words["words"]}

    def frequency(self, word: str) -> float:
        """Give wordfreq's frequency of a word, on the Zipf scale and to the two decimals that wordfreq has."""
        return round(self.language.zipf_frequency(word), 2)

    def dataset_names(self, task: str) -> list[str]:
        """List the data sets that a task models, in the config's order."""
        return [dataset.name for dataset in self.manifest.datasets if dataset.role == task]

    @cached_property
    def ratings(self) -> dict[str, HumanRatings]:
        """The data sets of ratings by name, in the config's order, with those that are only looked up."""
        records = [record for record in self.manifest.inputs if record.role == "ratings"]
        return {
            record.name: HumanRatings(record, self.folder.table("ratings", record.name), self.language)
            for record in records
        }

    def require_task(self, task: str) -> None:
        """Stop with the remedy unless the run has a final model of the task."""
        if not any(record.task == task for record in self.manifest.models):
            raise LexiscopeError(f"The run {self.name} has no {task} data set. Add one to its config and run again.")

    def value_counts(self, task: str, dataset: str, column: str) -> Counter[str]:
        """Count how often each value stands in a column of a data set."""
        counts = read_table(self.folder.table(task, dataset), [column])[column].value_counts()
        return Counter({row["values"]: row["counts"] for row in counts.to_pylist()})

    def final_model(
        self,
        task: str,
        model_class: type[TaskModel],
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> FinalModel[TaskModel]:
        """Open a final model: the fused one of those that have the given names, or else the one that scored best.

        Args:
            task: The task's name.
            model_class: The class that the task's models share, which types the result.
            dataset: The data set that it was fitted on. By default, the task's first.
            model: The model's name in the config.
            embedding: The embedding that it reads.
        """
        self.require_task(task)
        records = [record for record in self.manifest.models if record.task == task]
        scope = f"The run {self.name}"
        records = _having_name(records, "dataset", dataset or records[0].dataset, scope)
        records = _having_name(records, "model", model, scope)
        if model:
            scope += f" for the model {model}"
        records = _having_name(records, "embedding", embedding, scope)
        record = self._preferred(records)
        fitted = self._final_models.fitted(record)
        assert isinstance(fitted.model, model_class)
        return FinalModel(
            record=record,
            model=fitted.model,
            resources=fitted.resources,
            dataset=self.manifest.dataset(task, record.dataset),
            table_file=self.folder.table(task, record.dataset),
            vocabulary=self.vocabulary,
            run_name=self.name,
        )

    def _preferred(self, records: Sequence[ModelRecord]) -> ModelRecord:
        """Choose among some models of one data set: the fused one, or else the one that scored best."""
        if len(records) == 1:
            return records[0]
        for record in records:
            if record.is_fused:
                return record
        merits = self._headline_merits(records[0].task, records[0].dataset)
        return max(records, key=lambda record: merits.get((record.model, record.embedding), -inf))

    def _headline_merits(self, task_name: str, dataset: str) -> dict[tuple[str, str], float]:
        """Read the headline metric of each (model, embedding), signed so that higher is better."""
        task = TASKS[task_name]
        metrics_file = self.folder.analysis(task_name, "metrics")
        if self.folder.name_of(metrics_file) not in self.manifest.files:
            raise LexiscopeError(
                f"Several models on {dataset} match, and the run {self.name} has not tested which is best. "
                "Name both the --model and the --embedding, or finish the run."
            )
        wanted = {
            "dataset": dataset,
            "split": task.choosing_split,
            "metric": task.headline_metric,
            "variant": DEFAULT_VARIANT,
            "subset": ALL_ITEMS,
        }
        metrics = read_table(metrics_file)
        for column, value in wanted.items():
            metrics = metrics.filter(is_among(metrics[column], [value]))
        headline = task.metrics[task.headline_metric]
        return {(row["model"], row["embedding"]): headline.merit(row["value"]) for row in metrics.to_pylist()}


def _having_name(
    records: list[ModelRecord], field: Literal["dataset", "model", "embedding"], name: str | None, scope: str
) -> list[ModelRecord]:
    """Keep the records that have a name in any letter case. If none has, `scope` opens the error message."""
    if name is None:
        return records
    matching = [record for record in records if getattr(record, field).lower() == name.lower()]
    if not matching:
        valid = dict.fromkeys(getattr(record, field) for record in records)
        raise LexiscopeError(f"{scope}: {unknown_name(field, name, valid)}")
    return matching
