"""Check the arguments of `evaluate`, and turn its names into tasks and models."""

from collections.abc import Mapping, Sequence

from lexiscope.errors import LexiscopeError, check_known
from lexiscope.modelling.model import Model
from lexiscope.modelling.regressor import Regressor
from lexiscope.pipeline.plan import Plan
from lexiscope.tasks.config import check_name
from lexiscope.tasks.registry import TASKS

Models = str | Sequence[str] | Mapping[str, Regressor | str]
ModelsByTask = Mapping[str, Mapping[str, Model]]  # by task, and then by name


def check_embedding_names(embeddings: object) -> None:
    """Refuse embeddings that do not come under usable names, as when a mapping of words is passed by itself."""
    example = 'as in evaluate({"mine": vectors})'
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise LexiscopeError(f"Give each embedding a name, {example}.")
    for name, embedding in embeddings.items():
        if isinstance(embedding, list | tuple) or hasattr(embedding, "ndim"):
            raise LexiscopeError(
                f"{name!r} is given as an array. Pass a mapping from word to vector under a name, {example}."
            )
        _check_name(name)


def chosen_tasks(tasks: str | Sequence[str] | None, plan: Plan) -> list[str]:
    """List the tasks to run, each once: those asked for, or else all that have data."""
    names = [tasks] if isinstance(tasks, str) else list(dict.fromkeys(tasks or plan.tasks))
    for name in names:
        check_known("task", name, TASKS)
        if name not in plan.tasks:
            raise LexiscopeError(f"The config has no data set for the task {name}. Add one to {name}.datasets.")
    if not names:
        raise LexiscopeError("The config's data is only looked up, so there is nothing to score. Remove a `lookup`.")
    return names


def chosen_models(models: Models | None, tasks: list[str], plan: Plan) -> ModelsByTask:
    """Give each task those of `models` that it can run, or its default, the `quick_model`, if it can run none."""
    available = {task: {**TASKS[task].models, **plan.tasks[task].models} for task in tasks}
    chosen: dict[str, dict[str, Model]] = {task: {} for task in tasks}
    for name, request in _requests_by_name(models).items():
        _check_name(name)
        for task, model in _models_for_request(name, request, available).items():
            chosen[task][name] = model
    for task in tasks:
        if not chosen[task]:
            quick_model = TASKS[task].quick_model
            chosen[task][quick_model] = available[task][quick_model]
    return chosen


def _requests_by_name(models: Models | None) -> Mapping[str, Regressor | str]:
    if isinstance(models, Regressor):
        raise LexiscopeError('Give the regressor a name, as in models={"mine": regressor}.')
    if isinstance(models, Mapping):
        return models
    if isinstance(models, str):
        return {models: models}
    return {name: name for name in models or ()}


def _models_for_request(name: str, request: Regressor | str, available: ModelsByTask) -> dict[str, Model]:
    """Give, for each task that has one, the model that a model's name or a regressor stands for."""
    if isinstance(request, str):
        known_names = dict.fromkeys(known for models in available.values() for known in models)
        check_known("model", request, known_names)
        return {task: models[request] for task, models in available.items() if request in models}
    if not isinstance(request, Regressor) or isinstance(request, type):
        raise LexiscopeError(
            f"The model {name} is neither the name of a model nor a scikit-learn regressor, such as Ridge()."
        )
    wrapped = {task: TASKS[task].from_regressor(request) for task in available}
    usable = {task: model for task, model in wrapped.items() if model is not None}
    if not usable:
        raise LexiscopeError(
            f"None of the tasks {', '.join(available)} can use a regressor. Add norms or ratings to `tasks`."
        )
    return usable


def _check_name(name: str) -> None:
    try:
        check_name(str(name))
    except ValueError as error:
        raise LexiscopeError(f"In evaluate, {error}") from None
