"""Records as an Excel workbook or as Parquet, without holding them all in memory."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq
from more_itertools import chunked, peekable

from lexiscope.core.matrices import CELLS_PER_BLOCK
from lexiscope.errors import LexiscopeError

if TYPE_CHECKING:
    from openpyxl.worksheet._write_only import WriteOnlyWorksheet

Records = Iterable[Mapping[str, object]]
# Gives the records of a workbook's other sheets, by their titles. It is called once the first sheet is written.
FurtherSheets = Callable[[], Mapping[str, Records]]
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767
# All that the production `Char` of XML 1.0 leaves out.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
PARTS_PER_ROW_GROUP = 10


def write_workbook(
    records: Records, path: Path, columns_if_empty: Sequence[str] = (), further_sheets: FurtherSheets = dict
) -> None:
    """Write a workbook whose first sheet has the records, and in which no text is a formula."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    _write_sheet(book.create_sheet("lexiscope"), records, columns_if_empty)
    for title, further_records in further_sheets().items():
        if further_records:
            _write_sheet(book.create_sheet(title), further_records)
    # If openpyxl itself met a full disk, it would leave its archive open, to fail again when it is collected.
    archive = io.BytesIO()
    book.save(archive)
    path.write_bytes(archive.getbuffer())


def _write_sheet(sheet: "WriteOnlyWorksheet", records: Records, columns_if_empty: Sequence[str] = ()) -> None:
    sheet.freeze_panes = "A2"
    try:
        for row in _sheet_rows(records, columns_if_empty):
            sheet.append([_cell(value, sheet) for value in row])
        sheet.close()
    except BaseException:
        # Left open, the sheet's temporary file would print errors when it is collected. On a full disk, closing fails.
        with suppress(Exception):
            sheet.close()
        raise


def _sheet_rows(records: Records, columns_if_empty: Sequence[str]) -> Iterator[Iterable[object]]:
    """Yield the header and then each record's values, for as long as they fit in a sheet."""
    records = peekable(records)
    yield records.peek() if records else columns_if_empty
    for row_number, record in enumerate(records, start=2):
        if row_number > EXCEL_ROWS or len(record) > EXCEL_COLUMNS:
            raise LexiscopeError(
                f"Excel holds {EXCEL_ROWS:,} rows of {EXCEL_COLUMNS:,} columns at most. Write a .csv file."
            )
        yield record.values()


def _cell(value: object, sheet: "WriteOnlyWorksheet") -> object:
    """Prepare a value for a sheet. Text is marked as text, a list becomes JSON, and NaN is empty."""
    if isinstance(value, list):
        return _text_cell(json.dumps(value, ensure_ascii=False), sheet)
    if isinstance(value, str):
        return _text_cell(value, sheet)
    is_nan = value != value
    return None if is_nan else value


def _text_cell(text: str, sheet: "WriteOnlyWorksheet") -> object:
    from openpyxl.cell import WriteOnlyCell

    if len(text) > EXCEL_CELL_CHARACTERS:
        raise LexiscopeError(
            f"A cell would have over {EXCEL_CELL_CHARACTERS:,} characters, Excel's limit. Write a .csv file."
        )
    cell = WriteOnlyCell(sheet, NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text))
    cell.data_type = "s"  # a string, even if it starts with "="
    return cell


def write_parquet(records: Records, path: Path, columns_if_empty: Sequence[str] = ()) -> None:
    """Write a Parquet file.

    A column's type is known only at the end, since its first rows may be empty. So the records wait on disk, in parts.
    """
    with TemporaryDirectory(dir=path.parent) as folder:
        parts = _write_parts(records, Path(folder))
        schemas = [pa.ipc.open_file(str(part)).schema for part in parts]
        if schemas:
            schema = pa.unify_schemas(schemas, promote_options="permissive")
        else:
            schema = pa.schema(dict.fromkeys(columns_if_empty, pa.string()))
        with pq.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False) as writer:
            for row_group in chunked(parts, PARTS_PER_ROW_GROUP):
                tables = [pa.ipc.open_file(str(part)).read_all() for part in row_group]
                writer.write_table(pa.concat_tables([schema.empty_table(), *tables], promote_options="permissive"))


def _write_parts(records: Records, folder: Path) -> list[Path]:
    """Write records to numbered Arrow files, each with the types that its rows show."""
    records = peekable(records)
    if not records:
        return []
    rows_per_part = 1 + CELLS_PER_BLOCK // len(records.peek())
    parts = []
    for number, chunk in enumerate(chunked(records, rows_per_part)):
        table = pa.Table.from_pylist(chunk)
        part = folder / str(number)
        with pa.ipc.new_file(str(part), table.schema) as file:
            file.write(table)
        parts.append(part)
    return parts
