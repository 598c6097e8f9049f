"""Train skip-gram on all the shards of a corpus."""

import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.corpora import TrainedVectors


def main(step: TrainedVectors, cache: Cache, table: Path) -> None:
    shutil.copyfile(step.make(cache), table)
