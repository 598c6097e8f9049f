import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline import preparation


def main(source: Path, ordinary_senses: Path, cache: Cache, synsets: Path, words: Path) -> None:
    tables = preparation.wordnet_tables(cache, source, ordinary_senses)
    shutil.copyfile(tables.synsets, synsets)
    shutil.copyfile(tables.words, words)
