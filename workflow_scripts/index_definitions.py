import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline import preparation
from lexiscope.pipeline.preparation import TaggerFiles


def main(
    source: str, table: Path | None, wordnet: WordNetFiles, tagger: TaggerFiles | None, cache: Cache, index: Path
) -> None:
    shutil.copyfile(preparation.definition_index(cache, source, table, wordnet, tagger), index)
