"""Write people's judgements of whether properties are true of concepts as a table."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexiscope.errors import LexiscopeError
from lexiscope.sources.output import ColumnBatch, save_batches
from lexiscope.sources.schemas import JUDGEMENTS
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.files import open_sheets
from lexiscope.sources.tables.numbers import as_number
from lexiscope.sources.tables.table import UserTable


class JudgedGrid(NamedTuple):
    """Judgements of some concepts on some properties."""

    concepts: Sequence[str]
    properties: Sequence[str]
    truth: np.ndarray  # from 0 for false to 1 for true, or NaN where nobody judged, (concepts, properties)


def save_grids(grids: Sequence[JudgedGrid], source: Path, output: Path, test_concepts: Collection[str] = ()) -> None:
    """Write a row for each judged cell. `test_concepts` are those that the data set's authors held out."""
    save_batches((_judged_cells(grid, test_concepts) for grid in grids), JUDGEMENTS, source, output)


def _judged_cells(grid: JudgedGrid, test_concepts: Collection[str]) -> ColumnBatch:
    rows, columns = np.nonzero(~np.isnan(grid.truth))
    is_test = np.array([concept in test_concepts for concept in grid.concepts])
    return {
        "concept": pa.array(grid.concepts).take(rows),
        "property": pa.array(grid.properties).take(columns),
        "truth": pa.array(grid.truth[rows, columns], pa.float32()),
        "is_test": pa.array(is_test[rows]),
    }


def read_released_table(path: Path) -> UserTable:
    """Read a file of a published release, whose first row is its header."""
    sheet, *_ = open_sheets(path, TableOptions(encoding="utf-8"), None)
    header, *rows = sheet.rows
    if not rows:
        raise LexiscopeError(f"{path} has no rows under its header. Copy or download it again.")
    for line, cells in rows:
        if len(cells) != len(header.cells):
            problem = f"{len(cells)} cells under {len(header.cells)} headers"
            raise LexiscopeError(f"{path}, line {line}: {problem}. Copy or download the file again.")
    return UserTable(sheet.source, sheet.options, rows, header_line=header.line, headers=header.cells)


def released_codes(table: UserTable, allowed: Collection[int]) -> np.ndarray:
    """Read the numbers beside a released table's first column, in the shape (rows, other columns)."""
    code_of_cell = {cell: as_number(cell) for cell in {cell for row in table.rows for cell in row.cells[1:]}}
    codes = np.array([[code_of_cell[cell] for cell in row.cells[1:]] for row in table.rows])
    for row, column in np.argwhere(~np.isin(codes, list(allowed)))[:1].tolist():
        problem = f"'{table.rows[row].cells[column + 1][:40]}' is not one of {', '.join(map(str, allowed))}."
        raise table.error(row, f"{problem} Use the release's own file, or `format: table` for another layout.")
    return codes
