"""Show rows and records as tables for people. The library rich is imported late, since CSV and JSON do without it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Generic, NamedTuple, TextIO

from lexiscope.cli.output import Format, printable, write_records
from lexiscope.queries.rows import QueryRow, Record, Row

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

WIDTH_WITHOUT_TERMINAL = 110


@dataclass(frozen=True)
class Layout(Generic[QueryRow]):
    """How a query's answered rows look on the terminal.

    Attributes:
        cells: Gives a row's cells, by their column's title. Without any, there is no table.
        heading: Gives the lines above a row's table. Successive rows with one heading share a table.
        details: Gives the records of a further table, below the row's.
        abridged: Gives the rows to show, where all of them would be too many to read.
    """

    cells: Callable[[QueryRow], Record]
    heading: Callable[[QueryRow], list[str]] | None = None
    details: Callable[[QueryRow], list[Record]] | None = None
    abridged: Callable[[Iterable[QueryRow]], Iterable[QueryRow]] | None = None


def only_columns(*names: str) -> Callable[[Row], Record]:
    """Make a layout's `cells` from some columns of the rows' records."""

    def cells(row: Row) -> Record:
        record = row.record()
        return {name: record[name] for name in names}

    return cells


def with_sense(word: str, sense: str | None, gloss: str | None = None) -> str:
    """Name a word for a heading, as in "bat (bat.n.01): nocturnal mouselike mammal"."""
    name = f"{word} ({sense})" if sense and sense != word else word
    return f"{name}: {gloss}" if gloss else name


class _Section(NamedTuple):
    """What stands above a table. Rows without an answer have only their note."""

    heading: list[str]
    note: str | None
    is_answered: bool


def show_answer(rows: Iterable[QueryRow], layout: Layout[QueryRow], file: TextIO) -> None:
    """Print a query's rows in sections as they come, and at the end say who answered."""
    console = _console(file)
    origins: dict[str, None] = {}  # an ordered set
    shown_rows = layout.abridged(rows) if layout.abridged else rows
    for section, group in groupby(shown_rows, partial(_section_of, layout)):
        section_rows = list(group)
        for row in section_rows:
            origins[", ".join(f"{key} {name}" for key, name in row.origin.items() if name)] = None
        for number, line in enumerate(section.heading):
            _print_line(console, line, style="bold" if number == 0 else "")
        if section.note:
            _print_line(console, section.note, style="yellow")
        if section.is_answered:
            _print_rows(console, section_rows, layout)
        console.print()
    for origin in origins:
        _print_line(console, origin, style="dim")


def write_listing(records: Sequence[Record], columns: Sequence[str], format: Format | None) -> None:
    """Write records that are not a query's answer. A table for people has only the given columns."""

    def show(file: TextIO) -> None:
        _print_table(_console(file), [{name: record[name] for name in columns} for record in records])

    write_records(records, show, format)


def show_tables(tables: Iterable[Sequence[Record]], file: TextIO) -> None:
    """Print some tables for people, with an empty line below each."""
    console = _console(file)
    for records in filter(None, tables):
        _print_table(console, records)
        console.print()


def _section_of(layout: Layout[QueryRow], row: QueryRow) -> _Section:
    is_answered = row.status == "ok"
    heading = layout.heading(row) if is_answered and layout.heading else []
    return _Section(heading, row.note, is_answered)


def _print_rows(console: "Console", rows: Sequence[QueryRow], layout: Layout[QueryRow]) -> None:
    _print_table(console, [layout.cells(row) for row in rows])
    if layout.details:
        for row in rows:
            _print_table(console, layout.details(row))


def _console(file: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=file, width=None if file.isatty() else WIDTH_WITHOUT_TERMINAL)


def _print_line(console: "Console", line: str, style: str) -> None:
    from rich.text import Text

    console.print(Text(printable(line), style))


def _print_table(console: "Console", records: Sequence[Mapping[str, object]]) -> None:
    """Print the columns that are not empty in every record, if there are any."""
    from rich import box
    from rich.table import Table

    if not records:
        return
    columns = [name for name in records[0] if any(record[name] is not None for record in records)]
    if not columns:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        table.add_column(_cell(name.replace("_", " ")), overflow="fold")
    for record in records:
        table.add_row(*(_cell(record[name]) for name in columns))
    console.print(table)


def _cell(value: object) -> "Text":
    from rich.text import Text

    if value is None:
        return Text("")
    if isinstance(value, float):
        return Text(f"{value:.0f}" if value.is_integer() else f"{value:.3f}", justify="right")
    return Text(printable(", ".join(value) if isinstance(value, list) else str(value)))
