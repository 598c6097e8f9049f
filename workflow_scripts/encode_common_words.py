"""Encode the everyday vocabulary, or take a static model's table of vectors."""

from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.encoders import EncoderTables, texts_listed_so_far


def main(step: EncoderTables, texts_to_come: list[Path], cache: Cache, table: Path) -> None:
    step.write_common_table(cache, table, ahead=texts_listed_so_far(texts_to_come))
