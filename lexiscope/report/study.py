"""A run's tables, as the report looks things up in them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lexiscope.core.scores import System
from lexiscope.core.store import read_frame, reading
from lexiscope.runs.folder import ResultsFolder, Trial
from lexiscope.tasks.registry import TASKS

SIGNIFICANCE = 0.05
# The splits that a task reports, the main one first.
SPLITS = {"norms": ("mean",), "association": ("pairs", "unseen"), "attributes": ("test", "validation")}


def select(frame: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """The rows whose columns have these values, or one of a list of them. An absent table has no columns."""
    if frame.empty:
        return frame
    matches = [frame[name].isin(value if isinstance(value, list) else [value]) for name, value in wanted.items()]
    return frame[np.logical_and.reduce(matches)]


def records(frame: pd.DataFrame, **wanted: Any) -> list[Any]:
    return list((select(frame, **wanted) if wanted else frame).itertuples(index=False))


def read_if_present(path: Path) -> pd.DataFrame:
    return read_frame(path) if path.exists() else pd.DataFrame()


def system_of(row: Any) -> System:
    return System(row.embedding, row.model, row.variant)


def rival_of(comparison: Any) -> System:
    return System(comparison.other_embedding, comparison.other_model, comparison.other_variant)


def system_name(system: System) -> str:
    name = system.model if system.embedding in ("all", "none") else f"{system.model} on {system.embedding}"
    return name if system.variant == "default" else f"{name}, {system.variant}"


def is_confirmed(comparison: Any) -> bool:
    return bool(comparison.p_holm < SIGNIFICANCE)


def model_labelled_inputs(run: dict[str, Any]) -> list[str]:
    return [entry["name"] for entry in run["inputs"] if entry["model_labelled"]]


def is_users_file(entry: dict[str, Any], run: dict[str, Any]) -> bool:
    config, role = run["config"], entry["role"]
    if role == "wordnet":
        return entry["title"] is None
    if role in TASKS:
        listed = config[role]["datasets"]
    elif role == "knowledge":
        listed = config[role]
    else:
        listed = [*config["embeddings"], *config["extra_embeddings"], *config["association"]["given_vectors"]]
    return any(given["name"] == entry["name"] and ("path" in given or "model" in given) for given in listed)


@dataclass(frozen=True)
class Study:
    """One task on one data set."""

    folder: ResultsFolder
    run: dict[str, Any]
    entry: dict[str, Any]  # the data set among the run's inputs
    metrics: pd.DataFrame

    @property
    def task(self) -> str:
        return self.entry["role"]

    @property
    def dataset(self) -> str:
        return self.entry["name"]

    @property
    def anchor(self) -> str:
        return f"{self.task}-{self.dataset}"

    @property
    def metric(self) -> str:
        return TASKS[self.task].headline[1]

    @property
    def labels_name(self) -> str:
        return "model-labelled" if self.entry["model_labelled"] else "human"

    @cached_property
    def splits(self) -> list[str]:
        return [split for split in SPLITS[self.task] if self.ranking(split)]

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self.analysis("comparisons")

    def analysis(self, name: str) -> pd.DataFrame:
        return select(read_if_present(self.folder.analysis(self.task, name)), dataset=self.dataset)

    def scores(self, **wanted: Any) -> list[Any]:
        """Headline rows, unless a variant or a subset is named."""
        return records(self.metrics, **{"variant": "default", "subset": "all", **wanted})

    def ranking(self, split: str, **wanted: Any) -> list[Any]:
        return sorted(self.scores(split=split, metric=self.metric, **wanted), key=lambda row: -row.value)

    @cached_property
    def order(self) -> list[System]:
        """The models and embeddings, best first on the split that the task chooses by, or else on one that it has."""
        rankings = map(self.ranking, (TASKS[self.task].headline[0], *self.splits))
        return list(map(system_of, next(filter(None, rankings), [])))

    def in_order(self, rows: list[Any]) -> list[Any]:
        places = {system[:2]: place for place, system in enumerate(self.order)}
        return sorted(rows, key=lambda row: places.get((row.embedding, row.model), len(places)))

    @property
    def featured(self) -> System | None:
        """The model that the findings and the search box are about: the fused one, or else the best."""
        return next((system for system in self.order if system.embedding == "all"), next(iter(self.order), None))

    def paired_test(self, first: System, second: System, split: str) -> Any:
        """The comparison of first minus second, whichever way round it was stored, or None."""
        if row := self._tests.get((second, first, split)):
            return row._replace(difference=-row.difference, ci_low=-row.ci_high, ci_high=-row.ci_low)
        return self._tests.get((first, second, split))

    @cached_property
    def _tests(self) -> dict[tuple[System, System, str], Any]:
        return {(system_of(row), rival_of(row), row.split): row for row in records(self.comparisons)}

    def ablations(self, split: str) -> list[Any]:
        """Paired differences, the greatest loss first."""
        rows = records(self.comparisons, kind="variants", split=split)
        return sorted((row for row in rows if row.variant.startswith("without-")), key=lambda row: row.difference)

    def fused_sources(self) -> list[str] | None:
        """The sources that the final fused model consults, or None without one."""
        for model in self.run["models"]:
            trial = Trial(*(model[field] for field in Trial._fields))
            path = self.folder.final_model(trial)
            if trial[:2] == (self.task, self.dataset) and trial.embedding == "all" and path.exists():
                with reading(path), np.load(path) as arrays:  # one small array of a large file
                    return arrays["sources"].tolist()
        return None


def studies(folder: ResultsFolder, run: dict[str, Any], metrics: pd.DataFrame) -> list[Study]:
    return [
        Study(folder, run, entry, select(metrics, task=task, dataset=entry["name"]))
        for task in TASKS
        for entry in run["inputs"]
        if entry["role"] == task and task in run["scored"]
    ]
