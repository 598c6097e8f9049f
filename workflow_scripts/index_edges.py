import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.files import LanguageFiles
from lexiscope.pipeline import preparation


def main(
    source: str, table: Path, sightings: list[Path], language: LanguageFiles, kind: str, cache: Cache, index: Path
) -> None:
    shutil.copyfile(preparation.edge_index(cache, source, table, kind, sightings, language), index)
