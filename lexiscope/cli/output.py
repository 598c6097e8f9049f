"""Write a query's records as a table, CSV, JSON or Parquet."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

from lexiscope.core.spreadsheet import write_csv
from lexiscope.errors import LexiscopeError

Records = list[dict[str, Any]]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def emit(query: str, records: Records, format: Format | None, output: Path | None) -> None:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if output and suffix == "parquet":
        import pandas as pd

        pd.DataFrame(records).to_parquet(output, index=False)
    elif output:
        if not format and suffix not in ("csv", "json"):
            raise LexiscopeError(f"{output}: name it .csv, .json or .parquet, or give --format.")
        format = format or Format(suffix)
        with output.open("x", encoding="utf-8", newline="") as file:
            _write(query, records, format, file)
    else:
        format = format or (Format.CSV if query == "matrix" else Format.TABLE)
        _write(query, records, format, sys.stdout)
    if format != Format.TABLE:
        for note in dict.fromkeys(filter(None, (record.get("note") for record in records))):
            print(printable(note), file=sys.stderr)


def printable(text: str) -> str:
    """Control characters in users' text must not drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _write(query: str, records: Records, format: Format, file: TextIO) -> None:
    if format == Format.JSON:
        file.write("[\n" + ",\n".join(json.dumps(record, ensure_ascii=False) for record in records) + "\n]\n")
    elif format == Format.CSV:
        write_csv(list(records[0]) if records else [], (record.values() for record in records), file)
    else:
        from lexiscope.cli.tables import show

        show(query, records, file)
