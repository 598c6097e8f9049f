"""Write records as a table, CSV, JSON, a workbook or Parquet."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TextIO

from lexiscope.core.binary_tables import FurtherSheets, Records, write_parquet, write_workbook
from lexiscope.core.files import writing
from lexiscope.core.spreadsheet import CSV_ENCODING, write_csv
from lexiscope.errors import LexiscopeError

ShowTable = Callable[[TextIO], None]
MOST_NOTES = 20  # on the terminal
FILE_SUFFIXES = (".csv", ".xlsx", ".json", ".parquet")
# Python reads each byte of an argument that the locale cannot decode as one of these code points.
UNDECODED_BYTES = re.compile("[\udc80-\udcff]+")
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Format(StrEnum):
    """A way to write records as text."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def check_output(output: Path, format: Format | None) -> None:
    """Raise a `LexiscopeError` unless `output` is a new file, in a folder that exists, of a known format."""
    if output.exists():
        raise LexiscopeError(f"{output} exists already. Delete it, or choose another name.")
    if not output.parent.is_dir():
        raise LexiscopeError(f"{output}: there is no folder {output.parent}. Make it, or choose another place.")
    if not format and output.suffix.lower() not in FILE_SUFFIXES:
        raise LexiscopeError(f"{output}: name it .csv, .xlsx, .json or .parquet, or give --format.")


def is_workbook(output: Path) -> bool:
    return output.suffix.lower() == ".xlsx"


def write_records(
    records: Records,
    show: ShowTable,
    format: Format | None,
    output: Path | None = None,
    columns_if_empty: Sequence[str] = (),
    further_sheets: FurtherSheets = dict,
) -> None:
    """Write records as they come, and print their notes to standard error.

    Args:
        records: The rows, which all have the same columns.
        show: A function that writes the table for people, notes included. That format does not use `records`.
        format: The default is the table, or for a file what its name ends in.
        output: A new file to write, whole or not at all. The default is standard output.
        columns_if_empty: The header to write if there are no records.
        further_sheets: What else a workbook holds.
    """
    records = _with_notes_shown(map(_with_valid_text, records))
    if output is None:
        format = format or Format.TABLE
        _prepare_stdout(format)
        _write_text(records, show, format, sys.stdout, columns_if_empty)
        return
    try:
        with writing(output) as partial:
            if is_workbook(output):
                write_workbook(records, partial, columns_if_empty, further_sheets)
            else:
                _write_file(records, show, format, output.suffix.lower(), partial, columns_if_empty)
            check_output(output, format)  # a file of that name may have appeared meanwhile
    except OSError as error:
        raise LexiscopeError(f"Could not write {output} ({error.strerror or error}). No file was left.") from error


def printable(text: str) -> str:
    """Spell out the control characters of a user's text as escapes, so that they cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else _escape(character) for character in text)


def _escape(character: str) -> str:
    return character.encode("unicode_escape").decode()


def _with_valid_text(record: Mapping[str, object]) -> dict[str, object]:
    return {column: _without_surrogates(value) for column, value in record.items()}


def _without_surrogates(value: object) -> object:
    """Mend text that no format can hold: undecoded bytes are read as UTF-8, and other surrogates become U+FFFD."""
    if isinstance(value, list):
        return [_without_surrogates(member) for member in value]
    if not isinstance(value, str) or value.isascii():
        return value
    decoded = UNDECODED_BYTES.sub(lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), value)
    return LONE_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", decoded)


def _with_notes_shown(records: Records) -> Iterator[Mapping[str, object]]:
    """Pass records on, and print each distinct note as it goes by, up to a limit."""
    notes = set()
    for record in records:
        note = record.get("note")
        if note and note not in notes:
            notes.add(note)
            if len(notes) <= MOST_NOTES:
                print(printable(str(note)), file=sys.stderr)
        yield record
    if len(notes) > MOST_NOTES:
        print(f"{len(notes) - MOST_NOTES:,} more notes are in the table's `note` column.", file=sys.stderr)


def _prepare_stdout(format: Format) -> None:
    """Make CSV and JSON UTF-8 in any locale. A table keeps the terminal's encoding, and escapes what that lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a notebook's is not, and takes any text
        encoding = sys.stdout.encoding if format == Format.TABLE else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _write_file(
    records: Records, show: ShowTable, format: Format | None, suffix: str, path: Path, columns_if_empty: Sequence[str]
) -> None:
    if suffix == ".parquet":
        write_parquet(records, path, columns_if_empty)
    else:
        format = format or Format(suffix.removeprefix("."))
        encoding = CSV_ENCODING if format == Format.CSV else "utf-8"
        with path.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            _write_text(records, show, format, file, columns_if_empty)


def _write_text(
    records: Records, show: ShowTable, format: Format, file: TextIO, columns_if_empty: Sequence[str]
) -> None:
    if format == Format.JSON:
        _write_json(records, file)
    elif format == Format.CSV:
        _write_csv(records, file, columns_if_empty)
    else:
        show(file)


def _write_json(records: Records, file: TextIO) -> None:
    """Write an array with one record on each line."""
    is_empty = True
    for record in records:
        file.write("[\n" if is_empty else ",\n")
        file.write(json.dumps(record, ensure_ascii=False))
        is_empty = False
    file.write("[]\n" if is_empty else "\n]\n")


def _write_csv(records: Records, file: TextIO, columns_if_empty: Sequence[str]) -> None:
    remaining = iter(records)
    if first := next(remaining, None):
        write_csv(list(first), (record.values() for record in chain([first], remaining)), file)
    elif columns_if_empty:
        write_csv(columns_if_empty, [], file)
