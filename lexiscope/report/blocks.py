"""What a page is made of: sections that hold paragraphs, tables and charts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isfinite, nan
from typing import ClassVar, NamedTuple, Protocol, TypeVar

from lexiscope.core.scores import Comparison, Score

Row = TypeVar("Row")
SMALLEST_P = 0.001
LONGEST_NAME = 40


class Number(NamedTuple):
    value: float
    low: float = nan
    high: float = nan
    style: str = ".3f"
    mark: str = ""
    remark: str = ""

    @property
    def has_interval(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    def _written(self, value: float) -> str:
        if self.style == "p":
            return f"{value:.3f}" if value >= SMALLEST_P else f"< {SMALLEST_P}"
        written = format(value, self.style)
        return written.replace("-", "−") if float(written.replace(",", "")) else written.lstrip("+-")

    @property
    def text(self) -> str:
        return self._written(self.value)

    @property
    def interval(self) -> str:
        return f"{self._written(self.low)} to {self._written(self.high)}"

    def __str__(self) -> str:
        return f"{self.text} ({self.interval})" if self.has_interval else self.text


class Word(NamedTuple):
    """One of a cell's list of words."""

    text: str
    mark: str = ""  # `miss` or `match`


Cell = str | Number | list[Word] | None


def score(row: Score) -> Number:
    style = ".4f" if row.metric == "mse" else ".1f" if row.metric.endswith("rank") else ".3f"
    return Number(row.value, row.ci_low, row.ci_high, style)


def difference(comparison: Comparison) -> Number:
    return Number(comparison.difference, comparison.ci_low, comparison.ci_high, "+.3f")


def number(value: float | None, style: str = ".3f") -> Number | None:
    return Number(value, style=style) if value is not None and isfinite(value) else None


def count(value: float | None) -> Number | None:
    return number(value, ",.0f")


def p_value(value: float) -> Number | None:
    return number(value, "p")


def listing(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


class Block(Protocol):
    kind: ClassVar[str]  # the macro of blocks.html that shows it

    @property
    def texts(self) -> list[str]:
        """Those of its words that may need explaining."""


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def texts(self) -> list[str]:
        cells = [cell for row in self.rows for cell in row]
        words = (word.text for cell in cells if isinstance(cell, list) for word in cell if "_-_" in word.text)
        return [
            self.title,
            *self.header,
            *(cell for cell in cells if isinstance(cell, str) and len(cell) < LONGEST_NAME),
            *words,
        ]

    @property
    def is_numeric(self) -> list[bool]:
        return [any(isinstance(cell, Number) for cell in column) for column in zip(*self.rows, strict=True)]


def cross_table(
    title: str,
    keys: Sequence[str],
    rows: Iterable[Row],
    column: Callable[[Row], str],
    cell: Callable[[Row], Cell],
) -> Table:
    """A line for each value of the fields `keys`, and a column for each `column(row)`, in the order first seen."""
    lines: dict[tuple[str, ...], dict[str, Cell]] = {}
    columns: dict[str, None] = {}
    for row in rows:
        columns[column(row)] = None
        lines.setdefault(tuple(getattr(row, key) for key in keys), {})[column(row)] = cell(row)
    return Table(title, [*keys, *columns], [[*key, *map(cells.get, columns)] for key, cells in lines.items()])


def score_table(
    title: str, keys: Sequence[str], rows: Iterable[Score], column: Callable[[Score], str] = lambda row: row.metric
) -> Table:
    return cross_table(title, keys, rows, column, score)


@dataclass(frozen=True)
class Section:
    """`lead` introduces the blocks, so a section with none of them is left out."""

    title: str
    lead: str
    blocks: Sequence[Block | str | None]
    is_open: bool = False

    def __bool__(self) -> bool:
        return any(self.blocks)


class Chapter(NamedTuple):
    anchor: str
    title: str
    subject: str
    lead: str
    sections: Sequence[Section]
