import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline import preparation


def main(wordnet: WordNetFiles, cache: Cache, index: Path) -> None:
    shutil.copyfile(preparation.link_index(cache, wordnet), index)
