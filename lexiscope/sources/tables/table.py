"""The rows and columns of a user's table, and what to tell the user about them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.sources.table_options import TableOptions

MOST_LISTED = 12
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\ufeff]")
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)


class SheetRow(NamedTuple):
    """One row of a file, with the number of its line."""

    line: int
    cells: list[str]  # as typed, without the spaces around them


class UnreadableCell(str):
    """A workbook's cell that holds no word or number. It is refused only in a column that is used."""

    problem: str


@dataclass(frozen=True)
class UserTable:
    """A text file or a sheet. Once its header is found, `rows` are those below it, each as wide as `headers`."""

    source: str  # how messages name it
    options: TableOptions
    rows: list[SheetRow]
    delimiter: str = ""
    sheet: str = ""
    header_line: int = 0  # 0 in a file with no header
    headers: list[str] = field(default_factory=list)
    positions: dict[str, int] = field(default_factory=dict)  # of our columns, by name
    notes: list[str] = field(default_factory=list)  # shown even by a quiet run; copies of a table share them

    def __contains__(self, name: str) -> bool:
        return name in self.positions

    def place(self, row: int | None = None) -> str:
        """Name the file and the line of a row, or else of the header."""
        return f"{self.source}, line {max(self.header_line, 1) if row is None else self.rows[row].line}"

    def error(self, row: int | None, problem: str) -> LexiscopeError:
        return LexiscopeError(f"{self.place(row)}: {plain(problem)}")

    def typed(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.rows]

    def texts(self, name: str) -> list[str]:
        """Give one of our columns as plain text, or empty cells if the table lacks it."""
        if name not in self:
            return [""] * len(self.rows)
        cells = self.typed(self.positions[name])
        for row, cell in enumerate(cells):
            if isinstance(cell, UnreadableCell):
                raise self.error(row, cell.problem)
        return list(map(plain, cells))

    def filled(self, name: str) -> list[str]:
        """Give one of our columns as plain text, refusing an empty cell."""
        cells = self.texts(name)
        if "" in cells:
            raise self.error(cells.index(""), f"the {name} is empty. Fill it in on every row, or delete this row.")
        return cells

    def unused(self) -> list[int]:
        """List the positions of the headed columns that are none of ours."""
        return [column for column, text in enumerate(self.headers) if text and column not in self.positions.values()]

    def report(self, scales: Mapping[int, str] | None = None, others: str = "ignored") -> str:
        """Say what was read from where, followed by the notes. `scales` names the other columns that were used."""
        names = {position: name for name, position in self.positions.items()} | dict(scales or {})
        header = f"under the header on line {self.header_line}" if self.header_line else "with no header"
        used = listing(f"{name} from '{self.headers[position]}'" for position, name in names.items())
        summary = f"{self.source}: read {len(self.rows):,} rows {header}; {used}"
        if unused := listing(self.headers[position] for position in self.unused() if position not in names):
            summary += f"; {others} {unused}"
        return "\n".join([summary, *(f"{NOTE}{self.source}: {plain(note)}" for note in self.notes)])


def plain(text: str) -> str:
    """Compose accents, make spaces single, and remove control and invisible characters."""
    return INVISIBLE.sub("", " ".join(unicodedata.normalize("NFC", text).split())).strip()


def has_numbers(row: SheetRow) -> bool:
    return any(map(NUMBER.fullmatch, row.cells))


def listing(members: Iterable[object]) -> str:
    """Join the first few members with commas, for a message."""
    texts = list(map(str, members))
    return ", ".join(texts[:MOST_LISTED]) + (", ..." if len(texts) > MOST_LISTED else "")
