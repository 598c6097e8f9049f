"""Fit a model on each split's training items, and predict the split's test items.

The arguments come from the rule in rules/models.smk. `spec` is the model's class and settings, and `advisers` are the
other tasks' models that it consults.
"""

from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table, write_frame
from lexiscope.core.trials import SHUFFLED_VARIANT
from lexiscope.language.files import LanguageFiles
from lexiscope.modelling.settings import ModelSpec
from lexiscope.runs.datasets import DatasetLoader
from lexiscope.runs.resources import open_resources, with_shuffled_vectors
from lexiscope.tasks.experiment import predict_trial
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
    given_vectors: dict[str, EmbeddingFiles],
    variant: str,
    repeats: int,
    memory_limit: int | None,
    cache: Cache,
    predictions: Path,
) -> None:
    unfitted = TASKS[task].unfitted_model(spec)
    check_memory_suffices(TASKS[task], {model: unfitted}, dataset, read_table(table), memory_limit)
    resources = open_resources(language, embeddings, indexes, cache, advisers, given_vectors)
    loader = DatasetLoader(resources.language, language, embeddings, cache)
    data = loader.load(TASKS[task], table, options)
    if variant == SHUFFLED_VARIANT:
        resources = with_shuffled_vectors(resources, embeddings)
    write_frame(predict_trial(TASKS[task], unfitted, data, resources, variant, repeats), predictions)
