from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table, write_frame
from lexiscope.language.files import LanguageFiles
from lexiscope.modelling.settings import Recipe
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.experiment import predict_trial
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles


def main(
    task: str,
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
    cache: Cache,
    predictions: Path,
) -> None:
    own = TASKS[task]
    offered = open_resources(language, embeddings, sources, cache, advisers, given, shuffled=variant == "shuffled")
    data = own.load(read_table(table), options, offered.language)
    write_frame(predict_trial(own, own.prepared(recipe), data, offered, variant, repeats), predictions)
