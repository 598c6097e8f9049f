"""Fit a model on all of a data set, and store it for the queries.

The arguments come from the rule in rules/models.smk. `spec` is the model's class and settings, and `advisers` are the
other tasks' models that it consults.
"""

from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table
from lexiscope.language.files import LanguageFiles
from lexiscope.modelling.settings import ModelSpec
from lexiscope.modelling.stored import save_model
from lexiscope.runs.datasets import DatasetLoader
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.experiment import fit_final_model
from lexiscope.tasks.memory import check_memory_suffices
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles


def main(
    task: str,
    dataset: str,
    model: str,
    table: Path,
    language: LanguageFiles,
    embeddings: dict[str, EmbeddingFiles],
    indexes: dict[str, Path],
    advisers: dict[str, Path],
    options: dict[str, object],
    spec: ModelSpec,
    memory_limit: int | None,
    cache: Cache,
    fitted: Path,
) -> None:
    unfitted = TASKS[task].unfitted_model(spec)
    check_memory_suffices(TASKS[task], {model: unfitted}, dataset, read_table(table), memory_limit)
    resources = open_resources(language, embeddings, indexes, cache, advisers)
    data = DatasetLoader(resources.language, language, embeddings, cache).load(TASKS[task], table, options)
    save_model(fit_final_model(unfitted, data, resources), fitted)
