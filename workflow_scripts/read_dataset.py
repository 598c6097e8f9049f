import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table
from lexiscope.modelling.settings import Recipe
from lexiscope.pipeline import preparation
from lexiscope.sources.schemas import ReadOptions
from lexiscope.tasks.memory import refuse_unless_they_fit
from lexiscope.tasks.registry import TASKS


def main(
    task: str,
    name: str,
    files: list[Path],
    reader: str,
    options: ReadOptions,
    language: str,
    models: dict[str, Recipe],
    memory_limit: int | None,
    cache: Cache,
    table: Path,
) -> None:
    shutil.copyfile(preparation.dataset_table(cache, files, reader, options, language), table)
    prepared = {own: TASKS[task].prepared(recipe) for own, recipe in models.items()}
    refuse_unless_they_fit(TASKS[task], prepared, name, read_table(table), memory_limit)
