"""Score the predictions of all of one task's models against the test labels."""

from pathlib import Path

from pandas import DataFrame

from lexiscope.cache.entries import Cache
from lexiscope.core.protocols import Dataset
from lexiscope.core.store import read_frame, write_frame
from lexiscope.core.trials import Trial
from lexiscope.language.files import LanguageFiles
from lexiscope.runs.datasets import DatasetLoader
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.registry import TASKS
from lexiscope.tasks.scoring import score_trials
from lexiscope.vectors.stored import EmbeddingFiles


def main(
    task: str,
    trials: list[tuple[Trial, Path]],
    tables: dict[str, dict[str, Path]],
    language: LanguageFiles,
    embeddings: dict[str, EmbeddingFiles],
    labels: list[Path],
    options: dict[str, dict[str, dict[str, object]]],
    repeats: int,
    series: dict[str, str],
    cache: Cache,
    **outputs: Path,
) -> None:
    """Write each table in `outputs`. `tables` and `options` are by task and data set, and cover consulted tasks too."""
    resources = open_resources(language, embeddings, {}, cache)
    loader = DatasetLoader(resources.language, language, embeddings, cache)
    trial_files = dict(trials)

    def load_datasets(task_name: str) -> dict[str, Dataset]:
        return {
            name: loader.load(TASKS[task_name], path, options[task_name][name])
            for name, path in tables[task_name].items()
        }

    def predictions_of(trial: Trial) -> DataFrame:
        return read_frame(trial_files[trial])

    datasets = {task_name: load_datasets(task_name) for task_name in tables}
    scored = score_trials(TASKS[task], datasets, list(trial_files), predictions_of, resources, repeats, labels, series)
    for name, path in outputs.items():
        write_frame(scored[name], path)
