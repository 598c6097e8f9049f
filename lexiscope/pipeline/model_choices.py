"""Turn a task's section of the config into its models."""

from collections.abc import Set

from lexiscope.core.trials import ALL_DATASETS, NO_EMBEDDING
from lexiscope.errors import LexiscopeError, check_known
from lexiscope.modelling.model import Model
from lexiscope.modelling.settings import with_settings
from lexiscope.pipeline.plan import TaskPlan
from lexiscope.tasks.base import Task
from lexiscope.tasks.config import ModelEntry, TaskSection, check_distinct_names


def plan_task(task: Task, section: TaskSection, knowledge_kinds: Set[str]) -> TaskPlan:
    """Check and set up the models that a section asks for. `knowledge_kinds` are those of the run's sources."""
    if section.models is None:
        models = {name: model for name, model in task.models.items() if _has_input(model, knowledge_kinds)}
    else:
        models = _listed_models(task, section.models, knowledge_kinds)
    for dataset in section.datasets:
        for name in dataset.skip:
            check_known(f"{task.name} model", name, {*task.models, *models})
    return TaskPlan(
        datasets=[ALL_DATASETS] if task.pools_datasets else [dataset.name for dataset in section.datasets],
        models=models,
        repeats=section.repeats,
        variants={name: section.variants_of(model) for name, model in models.items()},
        skipped={dataset.name: dataset.skip for dataset in section.datasets},
    )


def _listed_models(task: Task, entries: list[ModelEntry], knowledge_kinds: Set[str]) -> dict[str, Model]:
    if not entries:
        raise LexiscopeError(
            f"{task.name}.models is empty. To switch the task off, empty {task.name}.datasets instead."
        )
    check_distinct_names(entry.name for entry in entries)
    models = {entry.name: _chosen_model(task, entry) for entry in entries}
    for name, model in models.items():
        if not _has_input(model, knowledge_kinds):
            raise LexiscopeError(
                f"The model {name} reads {' or '.join(model.knowledge)} knowledge, and the run has none. "
                f"Add such a source to `knowledge`, or remove {name} from {task.name}.models."
            )
    return models


def _has_input(model: Model, knowledge_kinds: Set[str]) -> bool:
    """Say whether the run has something for a model to read. One that reads knowledge alone may have nothing."""
    reads_only_knowledge = model.embeddings == NO_EMBEDDING and model.knowledge
    return not (reads_only_knowledge and knowledge_kinds.isdisjoint(model.knowledge))


def _chosen_model(task: Task, entry: ModelEntry) -> Model:
    """Give one of the task's models, with the settings that the config changes."""
    base_name = entry.like or entry.name
    check_known(f"{task.name} model", base_name, task.models)
    model = with_settings(task.models[base_name], entry.changes, entry.name)
    if model.given_vectors:
        raise LexiscopeError(
            f"{entry.name} cannot start from {', '.join(sorted(model.given_vectors))}. Given vectors know no new "
            f"words, so only {task.name}.variants may use them."
        )
    return model
