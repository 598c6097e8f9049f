"""List the everyday words and their glosses, for the encoders."""

import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.vocabularies import CommonTextList


def main(step: CommonTextList, cache: Cache, texts: Path) -> None:
    shutil.copyfile(step.make(cache), texts)
