"""Score embeddings from Python, with the workflow's code and no results folder.

A *trial* is one model with one embedding on one data set. Its *advisers* are the models of other tasks whose
predictions it reads.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import pandas as pd

from lexiscope.api.embeddings import Embedding, embedder_for, learnt_embeddings
from lexiscope.api.evaluate_arguments import Models, check_embedding_names, chosen_models, chosen_tasks
from lexiscope.api.evaluation import Evaluation
from lexiscope.api.materials import Materials
from lexiscope.core.devices import on_device
from lexiscope.core.machine import usable_megabytes
from lexiscope.core.protocols import Dataset, Embedder
from lexiscope.core.trials import Trial
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.modelling.threads import one_thread
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import Overlay, merge_with_defaults
from lexiscope.pipeline.plan import Plan
from lexiscope.pipeline.schema import validate
from lexiscope.pipeline.trained_embeddings import series_among
from lexiscope.tasks.config import check_distinct_names
from lexiscope.tasks.experiment import fit_final_model, predict_trial
from lexiscope.tasks.memory import check_memory_suffices
from lexiscope.tasks.registry import TASKS
from lexiscope.tasks.scoring import join_task_metrics, score_trials, stack_named_frames

DEFAULT_CONFIG = "configs/quick.yaml"


def evaluate(
    embeddings: "Mapping[str, Embedding]",
    tasks: str | Sequence[str] | None = None,
    config: Overlay | Sequence[Overlay] | None = None,
    models: Models | None = None,
) -> Evaluation:
    """Do the work of `lexiscope.evaluate`, whose docstring describes the arguments and the result."""
    check_embedding_names(embeddings)
    keys = validate(merge_with_defaults(DEFAULT_CONFIG if config is None else config))
    run_config = Config(keys, needs_embedding=False)
    models_by_task = chosen_models(models, chosen_tasks(tasks, run_config.plan), run_config.plan)
    materials = Materials(run_config)
    with run_config.cache.in_use(), one_thread(), on_device(run_config.keys.device):
        embedders, series = _open_embeddings(embeddings, materials)
        tables_by_task = {
            task: _TaskRun(task, task_models, embedders, series, materials).score()
            for task, task_models in models_by_task.items()
        }

    def by_task(table: str) -> dict[str, pd.DataFrame]:
        return {task: tables[table] for task, tables in tables_by_task.items()}

    return Evaluation(
        scores=join_task_metrics(by_task("metrics")),
        comparisons=stack_named_frames(by_task("comparisons"), "task"),
        coverage=stack_named_frames(by_task("coverage"), "task"),
        gaps=stack_named_frames(by_task("gaps"), "task"),
        predictions=by_task("predictions"),
    )


def _open_embeddings(
    embeddings: "Mapping[str, Embedding]", materials: Materials
) -> tuple[dict[str, Embedder], dict[str, str]]:
    """Give an embedder for each embedding, or for each of its seeds, and the name of each seed's series."""
    learnt = {name: learnt_embeddings(name, embedding, materials.config) for name, embedding in embeddings.items()}
    series = series_among(chain.from_iterable(learnt.values()))
    check_distinct_names([*embeddings, *series])
    embedders: dict[str, Embedder] = {}
    for name, embedding in embeddings.items():
        if learnt[name]:
            embedders |= {source.name: materials.embedder(source) for source in learnt[name]}
        else:
            embedders[name] = embedder_for(name, embedding, materials)
    return embedders, series


class _TaskRun:
    """The trials and the scoring of one task, done in this process one after another."""

    def __init__(
        self,
        task: str,
        models: Mapping[str, Model],
        embedders: Mapping[str, Embedder],
        series: Mapping[str, str],
        materials: Materials,
    ) -> None:
        self._task = TASKS[task]
        self._series = series
        self._materials = materials
        self._shared_resources = Resources.of(materials.language, embedders, {})
        self._plan = _plan_for(task, models, list(self._shared_resources.embeddings), materials.config)
        self._task_plan = self._plan.tasks[task]

    def score(self) -> dict[str, pd.DataFrame]:
        """Run every trial, and give the task's tables by name."""
        task = self._task
        for dataset in self._task_plan.datasets:
            table = self._materials.dataset_table(task.name, dataset)
            check_memory_suffices(task, self._task_plan.models, dataset, table, usable_megabytes())
        datasets = {name: self._datasets_of(name) for name in (task.name, *task.advisers)}
        trials = self._plan.final_models(task.name)
        resources = self._shared_resources
        repeats = self._task_plan.repeats
        return score_trials(task, datasets, trials, self._predict, resources, repeats, task.label_files, self._series)

    def _datasets_of(self, task: str) -> dict[str, Dataset]:
        language = self._shared_resources.language
        return {name: self._materials.load_dataset(task, name, language) for name in self._plan.datasets(task)}

    def _predict(self, trial: Trial) -> pd.DataFrame:
        resources = self._resources_of(trial)
        data = self._materials.load_dataset(trial.task, trial.dataset, resources.language)
        model = self._plan.model(trial)
        return predict_trial(self._task, model, data, resources, trial.variant, self._task_plan.repeats)

    def _fit_adviser(self, adviser: Trial) -> Fitted[Model]:
        resources = self._resources_of(adviser)
        data = self._materials.load_dataset(adviser.task, adviser.dataset, resources.language)
        return fit_final_model(self._plan.model(adviser), data, resources)

    def _resources_of(self, trial: Trial) -> Resources:
        """Gather what a trial's model may consult."""
        plan = self._plan
        embedders = {name: self._shared_resources.embeddings[name] for name in plan.embeddings_of(trial)}
        indexes = {name: self._materials.index_path(name) for name in plan.sources_of(trial)}
        advisers = {adviser.as_adviser: self._fit_adviser(adviser) for adviser in plan.advisers_of(trial)}
        return replace(Resources.of(self._materials.language, embedders, indexes), advisers=advisers)


def _plan_for(task: str, models: Mapping[str, Model], embeddings: list[str], config: Config) -> Plan:
    """Give the config's plan with the caller's embeddings, and with the caller's models for one task."""
    plan = config.plan
    check_distinct_names([*embeddings, *plan.source_kinds, *TASKS])
    named_for_fused = set(config.keys.fused.embeddings or ()).intersection(embeddings)
    task_plan = replace(plan.tasks[task], models=models, variants={}, skipped={})
    return replace(
        plan,
        tasks={**plan.tasks, task: task_plan},
        embeddings=embeddings,
        fused_embeddings=sorted(named_for_fused or embeddings),
    )
