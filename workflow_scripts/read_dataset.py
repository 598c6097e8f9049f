import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline import preparation
from lexiscope.sources.schemas import ReadOptions


def main(files: list[Path], reader: str, options: ReadOptions, language: str, cache: Cache, table: Path) -> None:
    shutil.copyfile(preparation.dataset_table(cache, files, reader, options, language), table)
