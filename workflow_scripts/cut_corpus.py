"""Check a corpus, and cut it into blocks."""

import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.corpora import CorpusBlocks


def main(step: CorpusBlocks, cache: Cache, blocks: Path, summary: Path) -> None:
    cached = step.make(cache)
    shutil.copyfile(cached.blocks, blocks)
    shutil.copyfile(cached.summary, summary)
