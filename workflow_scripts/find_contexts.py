"""Tokenise or parse one shard of a corpus, and write its training lines."""

import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.corpora import ContextShard


def main(step: ContextShard, cache: Cache, lines: Path) -> None:
    shutil.copyfile(step.make(cache), lines)
