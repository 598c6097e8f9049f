"""Write records as a table, CSV, JSON, a workbook or Parquet."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TextIO

from lexiscope.core.files import writing
from lexiscope.core.spreadsheet import CSV_ENCODING, write_csv
from lexiscope.errors import LexiscopeError

Records = Iterable[Mapping[str, object]]
MOST_NOTES = 20  # on the terminal


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def check_output(output: Path, format: Format | None) -> None:
    if output.exists():
        raise LexiscopeError(f"{output} exists already. Delete it, or choose another name.")
    if not output.parent.is_dir():
        raise LexiscopeError(f"{output}: there is no folder {output.parent}. Make it, or choose another place.")
    if not format and output.suffix.lower() not in (".csv", ".xlsx", ".json", ".parquet"):
        raise LexiscopeError(f"{output}: name it .csv, .xlsx, .json or .parquet, or give --format.")


def emit(
    records: Records,
    show: Callable[[TextIO], None],
    format: Format | None,
    output: Path | None = None,
    columns_if_empty: Sequence[str] = (),
) -> None:
    """Records are written as they come. `show` writes the table for people instead, which has the notes in it."""
    records = _with_notes_shown(records)
    if output:
        try:
            with writing(output) as partial:
                _save(records, show, format, output.suffix.lower(), partial, columns_if_empty)
                check_output(output, format)
        except OSError as error:
            raise LexiscopeError(f"Could not write {output} ({error.strerror or error}). No file was left.") from error
    else:
        _write(records, show, format or Format.TABLE, sys.stdout, columns_if_empty)


def _with_notes_shown(records: Records) -> Iterator[Mapping[str, object]]:
    shown = set()
    for record in records:
        if (note := record.get("note")) and note not in shown:
            shown.add(note)
            if len(shown) <= MOST_NOTES:
                print(printable(str(note)), file=sys.stderr)
        yield record
    if len(shown) > MOST_NOTES:
        print(f"{len(shown) - MOST_NOTES:,} more notes are in the table's `note` column.", file=sys.stderr)


def printable(text: str) -> str:
    """Control characters in users' text must not drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _save(
    records: Records,
    show: Callable[[TextIO], None],
    format: Format | None,
    suffix: str,
    path: Path,
    columns: Sequence[str],
) -> None:
    if suffix in (".parquet", ".xlsx"):
        from lexiscope.cli.binary import write_parquet, write_workbook

        (write_parquet if suffix == ".parquet" else write_workbook)(records, path, columns)
        return
    format = format or Format(suffix.removeprefix("."))
    with path.open("w", encoding=CSV_ENCODING if format == Format.CSV else "utf-8", newline="") as file:
        _write(records, show, format, file, columns)


def _write(
    records: Records, show: Callable[[TextIO], None], format: Format, file: TextIO, columns: Sequence[str]
) -> None:
    if format == Format.JSON:
        opening = "["
        for record in records:
            file.write(f"{opening}\n{json.dumps(record, ensure_ascii=False)}")
            opening = ","
        file.write("[]\n" if opening == "[" else "\n]\n")
    elif format == Format.CSV:
        remaining = iter(records)
        if first := next(remaining, None):
            write_csv(list(first), (record.values() for record in chain([first], remaining)), file)
        elif columns:
            write_csv(columns, [], file)
    else:
        show(file)
