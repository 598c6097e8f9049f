"""Spreadsheets and delimited text as rows of text cells."""

import csv
import io
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.sources.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from lexiscope.sources.streams import open_stream

Row = tuple[int, list[str]]  # the line number, and the cells up to the last filled one
DELIMITERS = "\t,;|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad\x1a"))
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")


class QuotationError(LexiscopeError):
    """Either a mistake in the file, or a sign that it has another delimiter."""


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text split at one delimiter."""

    source: str
    rows: Callable[[], Iterator[Row]]  # without the empty ones
    delimiter: str = ""
    sheet: str = ""


def open_grids(
    path: Path, sheet: str | None = None, member: str | None = None, usual_member: str | None = None
) -> list[Grid]:
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise LexiscopeError(f"{path}: {path.suffix} files are not read. Save it as .xlsx or CSV.")
    with open_stream(path, member, usual_member) as stream:
        content = stream.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise LexiscopeError(
            f"{path} is larger than the limit of {MAX_TABLE_BYTES // 2**20} MB. Drop unused columns or rows."
        )
    if content.startswith(b"PK\x03\x04"):
        return _sheets(stream.name, content, sheet)
    if sheet:
        raise LexiscopeError(f"{path} is not an .xlsx workbook. Remove `sheet: {sheet}`.")
    if content.count(b"\n") > MAX_TABLE_ROWS:  # a sheet cannot hold so many
        raise LexiscopeError(f"{path} has more rows than the limit of {MAX_TABLE_ROWS:,}. Add up or drop some.")
    # The library's own ranking takes short UTF-8 files for Windows-1252, so ours decides.
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if text is None or "\0" in str(text):
        raise LexiscopeError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    return [
        Grid(stream.name, partial(_split, stream.name, str(text), delimiter), delimiter) for delimiter in DELIMITERS
    ]


def _split(source: str, text: str, delimiter: str) -> Iterator[Row]:
    def records() -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line and any(_swallows_rows(cell, delimiter, cells) for cell in cells):
                    raise csv.Error("a quoted cell runs on into the next rows")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise QuotationError(
                f'{source}, line {line}: {error}. Close or remove the quotation mark (") or shorten the cell.'
            ) from error

    return _tidy(records())


def _swallows_rows(cell: str, delimiter: str, cells: list[str]) -> bool:
    """Tell an unclosed quotation mark from a line break typed inside a cell."""
    later_lines = cell.strip().split("\n")[1:]
    return any(line.count(delimiter) >= len(cells) - 1 for line in later_lines)


def _sheets(source: str, content: bytes, wanted: str | None) -> list[Grid]:
    from openpyxl import load_workbook
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read

    def rows(sheet: ReadOnlyWorksheet) -> Iterator[Row]:
        sheet.reset_dimensions()  # some programs record the wrong ones
        values = enumerate(sheet.iter_rows(values_only=True), 1)
        try:
            yield from _tidy((number, [_cell_text(cell) for cell in row]) for number, row in values)
        except Exception as error:
            raise _damaged(source, error) from error

    try:
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise _damaged(source, error) from error
    titles = [sheet.title for sheet in book.worksheets]
    if wanted and wanted not in titles:
        raise LexiscopeError(f"{source}: {unknown_name('sheet', wanted, titles)}")
    names = {title: f"{source}, sheet '{title}'" for title in ([wanted] if wanted else titles)}
    return [Grid(name, partial(rows, book[title]), sheet=title) for title, name in names.items()]


def _damaged(source: str, error: Exception) -> LexiscopeError:
    return LexiscopeError(f"{source} is cut short or not an .xlsx workbook ({error}). Save it again.")


def _cell_text(value: object) -> str:
    if isinstance(value, bool):  # a spreadsheet turns the typed word into a boolean
        return str(value).lower()
    return "" if value is None else str(value)


def _tidy(rows: Iterable[Row]) -> Iterator[Row]:
    for number, raw_cells in rows:
        cells = [" ".join((cell if cell.isascii() else _normalize(cell)).split()) for cell in raw_cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _normalize(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).translate(INVISIBLE)
