"""Tables as people save them, read by column name. This is on the query path: keep the imports light."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lexiscope.errors import LexiscopeError
from lexiscope.sources.grids import Grid, Row, open_grids
from lexiscope.sources.headers import Header, Wanted, find_header, first_rows, missing_header

PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


@dataclass(frozen=True)
class Table:
    header: Header
    rows: list[Row]  # each as wide as the header

    def error(self, row: int, problem: str) -> LexiscopeError:
        return LexiscopeError(f"{self.header.grid.source}, line {self.rows[row][0]}: {problem}")

    def __contains__(self, name: str) -> bool:
        return name in self.header.positions

    def cells(self, name: str) -> list[str]:
        position = self.header.positions[name]
        return [cells[position] for _, cells in self.rows]

    def filled(self, name: str) -> list[str]:
        cells = self.cells(name)
        if "" in cells:
            raise self.error(cells.index(""), f"the {name} is empty. Fill it in on every row, or delete this row.")
        return cells

    def describe(self, others: str = "ignored") -> str:
        header = self.header
        used = ", ".join(f"{name} from '{header.cells[at]}'" for name, at in header.positions.items())
        unused = [cell for at, cell in enumerate(header.cells) if cell and at not in header.positions.values()]
        ignored = f"; {others} {', '.join(unused[:8])}{', ...' if unused[8:] else ''}" if unused else ""
        return f"{header.grid.source}: read {len(self.rows):,} rows; {used}{ignored}"


def read_table(grids: list[Grid], wanted: Wanted) -> Table:
    header = find_header(grids, wanted)
    if header is None:
        raise missing_header(grids, wanted)
    return rows_under(header)


def read_item_table(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), headed: Sequence[str] = ()
) -> Table:
    """Of words, pairs or triples. `headed` columns are optional too, and are never guessed without a header."""
    grids, wanted = open_grids(path), Wanted(columns, [*optional, *headed], {}, exact=optional)
    header = find_header(grids, wanted) or _implied_header(grids, Wanted(columns, optional, {}, exact=optional))
    if header is None:
        raise missing_header(grids, wanted)
    table = rows_under(header)
    if len(header.cells) > 1:
        print(table.describe("other columns:"), file=sys.stderr)
    return table


def items_in(table: Table, columns: Sequence[str]) -> list[dict[str, str]]:
    """In order, with repeats. An empty optional cell has no key."""
    header = table.header
    values = {name: table.filled(name) if name in columns else table.cells(name) for name in header.positions}
    for name in columns:
        if len(header.cells) > len(columns) and all(map(str.isdigit, values[name])):
            raise table.error(0, f"the column taken for the {name} has only numbers. Head the right one '{name}'.")
    return [
        {name: cell for name, cell in zip(values, row, strict=True) if cell}
        for row in zip(*values.values(), strict=True)
    ]


def read_items(
    path: Path, columns: Sequence[str], optional: Sequence[str] = (), headed: Sequence[str] = ()
) -> list[dict[str, str]]:
    return items_in(read_item_table(path, columns, optional, headed), columns)


def other_columns(table: Table, kept: Sequence[str]) -> list[dict[str, object]]:
    """By row, the cells of the columns that were not asked for, and of those in `kept`."""
    header = table.header
    used = {at for name, at in header.positions.items() if name not in kept}
    columns: dict[str, Sequence[object]] = {}
    for at, name in enumerate(header.cells):
        if at not in used and header.line:
            name = name if name and name not in columns else f"{name or 'column'}_{at + 1}"
            columns[name] = _as_numbers([cells[at] for _, cells in table.rows])
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _as_numbers(cells: list[str]) -> Sequence[object]:
    """Only where that loses nothing: 007 is a name."""
    if not all(PLAIN_NUMBER.fullmatch(cell) for cell in cells if cell):
        return [cell or None for cell in cells]
    kind = float if any("." in cell for cell in cells) else int
    return [kind(cell) if cell else None for cell in cells]


def _implied_header(grids: list[Grid], wanted: Wanted) -> Header | None:
    """Stand in for the header of a file that has just the wanted columns, in order."""
    filled = [(grid, rows) for grid in grids if (rows := first_rows(grid))]
    if not filled or (len(filled) > 1 and filled[0][0].sheet):
        return None
    grid, rows = min(filled, key=lambda candidate: _characters_per_row(candidate[1]))
    width = max(len(cells) for _, cells in rows)
    has_numbers = width > 1 and any(cell[:1].isdigit() for cell in rows[-1][1])
    partly_named = len(wanted.positions(rows[0][1])) > 1
    if has_numbers or partly_named or not len(wanted.required) <= width <= len(wanted.names):
        return None
    return Header(grid, 0, wanted.names, {name: at for at, name in enumerate(wanted.names)})


def _characters_per_row(rows: list[Row]) -> float:
    """Fewest with the right delimiter, since the others leave it inside the cells."""
    return sum(len(cell) for _, cells in rows for cell in cells) / len(rows)


def rows_under(header: Header) -> Table:
    source, width = header.grid.source, len(header.cells)
    rows = []
    for line, cells in header.grid.rows():
        # Files joined end to end repeat their header.
        if line <= header.line or (width > 1 and cells == header.cells):
            continue
        if len(cells) > width:
            raise LexiscopeError(
                f"{source}, line {line}: {len(cells)} cells under {width} headers. Give each column a "
                "header, and put quotation marks around any value that holds the separator."
            )
        rows.append((line, cells + [""] * (width - len(cells))))
    if not rows:
        raise LexiscopeError(f"{source}, line {header.line}: no rows follow the header. Add some.")
    return Table(header, rows)
