from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table
from lexiscope.language.files import LanguageFiles
from lexiscope.modelling.settings import Recipe
from lexiscope.modelling.stored import save_model
from lexiscope.runs.resources import open_resources
from lexiscope.tasks.experiment import fit_final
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
    memory_limit: int | None,
    cache: Cache,
    fitted: Path,
) -> None:
    own, rows = TASKS[task], read_table(table)
    unfitted = own.prepared(recipe)
    refuse_unless_they_fit(own, {model: unfitted}, dataset, rows, memory_limit)
    offered = open_resources(language, embeddings, sources, cache, advisers)
    data = own.load(rows, options, offered.language)
    save_model(fit_final(unfitted, data, offered), fitted)
