import shutil
from dataclasses import replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline import preparation
from lexiscope.sources.schemas import ReadOptions


def main(
    files: list[Path], words: Path | None, reader: str, options: ReadOptions, threads: int, cache: Cache, table: Path
) -> None:
    shutil.copyfile(preparation.table(cache, files, reader, replace(options, words=words, threads=threads)), table)
