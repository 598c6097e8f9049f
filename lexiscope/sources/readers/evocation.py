"""The controlled evocation set: three files, aligned by line, of synset pairs and their ratings."""

import math
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

from lexiscope.errors import LexiscopeError
from lexiscope.sources.lines import read_lines
from lexiscope.sources.output import in_batches, write_batches
from lexiscope.sources.schemas import ASSOCIATION, ReadOptions
from lexiscope.sources.streams import find_file

REMEDY = "Use the files of the evocation release, unchanged."


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    if options.min_frequency or options.normalize:
        raise LexiscopeError(f"{path} holds ratings, not counts. Remove `min_frequency` and `normalize`.")
    files = [
        find_file(path, f"controlled.{part}", f"controlled.{part}.txt")
        for part in ("word-pos-sense", "standard", "raw")
    ]
    pairs, standard, raw = list(_pairs(files[0])), list(_ratings(files[1])), list(_ratings(files[2]))
    if not len(pairs) == len(standard) == len(raw):
        raise LexiscopeError(
            f"{path}: the files must align by line, but {files[0].name} has {len(pairs):,} lines, "
            f"{files[1].name} {len(standard):,} and {files[2].name} {len(raw):,}. {REMEDY}"
        )
    rows = (
        (*pair, fmean(scores), fmean(raw_scores), median(scores), _variance_of_mean(scores))
        for pair, scores, raw_scores in zip(pairs, standard, raw, strict=True)
    )
    write_batches(in_batches(rows, ASSOCIATION.names), ASSOCIATION, path, output)


def _pairs(path: Path) -> Iterator[list[str]]:
    for number, line in read_lines(path):
        pair = [name.strip() for name in line.decode(errors="replace").split(",")]
        if len(pair) != 2 or not all(pair):
            raise LexiscopeError(f"{path}, line {number}: not two synset names and a comma. {REMEDY}")
        yield pair


def _ratings(path: Path) -> Iterator[list[float]]:
    for number, line in read_lines(path):
        try:
            ratings = [float(field) for field in line.split()]
        except ValueError:
            ratings = [math.nan]
        if not math.isfinite(sum(ratings)):
            raise LexiscopeError(f"{path}, line {number}: a rating is not a number. {REMEDY}")
        yield ratings


def _variance_of_mean(ratings: list[float]) -> float | None:
    count, mean = len(ratings), fmean(ratings)
    return sum((rating - mean) ** 2 for rating in ratings) / (count - 1) / count if count > 1 else None
