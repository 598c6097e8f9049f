"""Score the test predictions of all a task's trials. The workflow and `lexiscope.evaluate` both do so here.

A trial is one variant of one model, with one embedding, on one data set. A task's advisers are the other tasks whose
models its own may consult.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from lexiscope.core.items import Item
from lexiscope.core.metrics import Score
from lexiscope.core.protocols import Dataset
from lexiscope.core.trials import ALL_DATASETS, Trial
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.base import ScoringContext, Task, join_predictions


def score_trials(
    task: Task,
    datasets: Mapping[str, Mapping[str, Dataset]],
    trials: Sequence[Trial],
    predictions_of: Callable[[Trial], pd.DataFrame],
    resources: Resources,
    repeats: int,
    label_files: Sequence[Path],
    series: Mapping[str, str],
) -> dict[str, pd.DataFrame]:
    """Score all the trials of a task, one data set at a time.

    Args:
        task: The task to score.
        datasets: The data sets of this task and of its advisers, by task and then by name.
        trials: The trials to score.
        predictions_of: Gives a trial's test predictions, with the columns `variant`, `split` and the task's own.
        resources: The run's language and all its embeddings.
        repeats: The number of splits or folds that the trials were run with.
        label_files: Files that ship with lexiscope and that the task's scoring reads, such as categories of triples.
        series: For each embedding that was learnt with several seeds, the name that they share.

    Returns:
        By name, the predictions and the task's other tables, such as metrics, each with a `dataset` column first.
    """
    advisers_items = _advisers_items(task, datasets)
    context = ScoringContext(resources.language, resources.embeddings, repeats, advisers_items, label_files, series)
    tables_by_dataset: dict[str, dict[str, pd.DataFrame]] = {}
    for dataset, data in sorted(datasets[task.name].items()):
        predictions = join_predictions(
            predictions_of(trial).assign(embedding=trial.embedding, model=trial.model)
            for trial in sorted(trials)
            if trial.dataset == dataset
        )
        if predictions.empty:
            raise LexiscopeError(f"No test item of {dataset} has a vector. Use an embedding that has these words.")
        tables_by_dataset |= task.score_datasets(dataset, data, predictions, context)

    stacked_tables = {}
    for table_name in ("predictions", *task.table_names):
        frames = {dataset: tables[table_name] for dataset, tables in tables_by_dataset.items()}
        stacked_tables[table_name] = stack_named_frames(frames, "dataset")
    return stacked_tables


def _advisers_items(task: Task, datasets: Mapping[str, Mapping[str, Dataset]]) -> dict[str, Sequence[Item]]:
    """List the items of each advising data set whose labels state facts, and so could give an answer away."""
    items_by_dataset = {}
    for adviser in task.advisers:
        for dataset, data in sorted(datasets[adviser].items()):
            if data.claims():  # pairs of an item and what is said of it, such as zebra and stripes
                items_by_dataset[adviser if dataset == ALL_DATASETS else dataset] = data.items
    return items_by_dataset


def stack_named_frames(frames: Mapping[str, pd.DataFrame], column: str) -> pd.DataFrame:
    """Concatenate named frames into one, with each row's frame named in a new first column."""
    return pd.concat(frames, names=[column]).reset_index(column).reset_index(drop=True)


def join_task_metrics(by_task: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Join the tasks' metrics into the run's one table of metrics."""
    return stack_named_frames(by_task, "task")[["task", "dataset", *Score._fields]]
