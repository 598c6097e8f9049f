"""Encode those of a data set's texts that are not in the everyday vocabulary."""

from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.pipeline.preparation.encoders import EncoderTables, texts_listed_so_far


def main(step: EncoderTables, texts: Path, texts_to_come: list[Path], cache: Cache, encodings: Path) -> None:
    step.write_dataset_table(texts, cache, encodings, ahead=texts_listed_so_far(texts_to_come))
