import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline import preparation
from lexiscope.vectors.stored import vocabulary_of
from lexiscope.vectors.tables import StoredTable


def main(vectors: Path, wordnet: WordNetFiles | None, cache: Cache, table: Path) -> None:
    shutil.copyfile(preparation.synset_words(cache, vocabulary_of(StoredTable(vectors)), wordnet), table)
