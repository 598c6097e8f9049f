"""Read back an answer that a query wrote."""

from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from lexiscope.errors import LexiscopeError
from lexiscope.queries.rows import Record
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables import headers
from lexiscope.sources.tables.files import open_sheets


def read_saved_answer(path: Path) -> list[Record]:
    """Give the rows of a CSV, xlsx, JSON or Parquet file. Those of the first two have text in every cell."""
    not_an_answer = f"{path} is no answer that lexiscope wrote. Give one that was saved with --output, with its header."
    try:
        match path.suffix.lower():
            case ".json":
                records = msgspec.json.decode(path.read_bytes(), type=list[Record])
            case ".parquet":
                records = pq.read_table(path).to_pylist()
            case _:
                records = _read_table(path, TableOptions())
    except (msgspec.DecodeError, pa.ArrowInvalid) as error:
        raise LexiscopeError(not_an_answer) from error
    if not (records and "run" in records[0]):
        raise LexiscopeError(not_an_answer)
    return records


def _read_table(path: Path, options: TableOptions) -> list[Record]:
    wanted = headers.Wanted(["run"], [], options, {})
    sheet, header = headers.find_header(open_sheets(path, options), wanted)
    if header is None:
        return []
    table = headers.under_header(sheet, header, wanted)
    return [dict(zip(table.headers, row.cells, strict=True)) for row in table.rows]
