from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table, write_frame
from lexiscope.language.files import LanguageFiles
from lexiscope.modelling.settings import Recipe
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.experiment import predict_trial
from lexiscope.tasks.memory import refuse_unless_they_fit
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles


def main(
    task: str,
    dataset: str,
    model: str,
    table: Path,
    language: LanguageFiles,
    embeddings: dict[str, EmbeddingFiles],
    sources: dict[str, Path],
    advisers: dict[str, Path],
    options: dict[str, object],
    recipe: Recipe,
    given: dict[str, EmbeddingFiles],
    variant: str,
    repeats: int,
    memory_limit: int | None,
    cache: Cache,
    predictions: Path,
) -> None:
    own, rows = TASKS[task], read_table(table)
    unfitted = own.prepared(recipe)
    refuse_unless_they_fit(own, {model: unfitted}, dataset, rows, memory_limit)
    offered = open_resources(language, embeddings, sources, cache, advisers, given, shuffled=variant == "shuffled")
    data = own.load(rows, options, offered.language)
    write_frame(predict_trial(own, unfitted, data, offered, variant, repeats), predictions)
