"""CSV that a spreadsheet opens as it is written."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from lexiscope.core.store import write_frame

if TYPE_CHECKING:
    from pandas import DataFrame

CSV_ENCODING = "utf-8-sig"  # without the mark at its start, Excel garbles accents
NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def cell(value: object) -> object:
    """Text that would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and not NEGATIVE_NUMBER.fullmatch(value)
        return f"'{value}" if is_formula else value
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if value else "[]"
    return None if value != value else value  # NaN is an empty cell


def write_csv(header: Sequence[str], rows: Iterable[Iterable[object]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)


def write_both(frame: "DataFrame", parquet: Path, text: Path, encoding: str = "utf-8") -> None:
    write_frame(frame, parquet)
    with text.open("w", encoding=encoding, newline="") as file:
        write_csv(list(frame), frame.itertuples(index=False), file)
