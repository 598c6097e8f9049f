import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.files import LanguageFiles
from lexiscope.pipeline import preparation


def main(language: LanguageFiles, cache: Cache, words: Path) -> None:
    shutil.copyfile(preparation.everyday_words(cache, language), words)
