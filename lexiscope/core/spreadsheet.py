"""CSV that a spreadsheet opens as it is written."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any, TextIO


def cell(value: Any) -> Any:
    """Text that would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if value else "[]"
    return None if value != value else value  # NaN is an empty cell


def write_csv(header: Sequence[str], rows: Iterable[Iterable[Any]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)
