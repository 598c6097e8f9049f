"""What the page is made of: chapters hold sections, and sections hold paragraphs, tables and charts.

A paragraph is a string, tables are here, and charts are in `charts.py`. Whatever is empty is false and is left off
the page, so a chapter can describe all its sections without first asking whether the run has data for them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import compress
from typing import ClassVar, Protocol, TypeVar

from lexiscope.core.scores import Score
from lexiscope.report.cells import Cell, Number, score_cell

Record = TypeVar("Record")

# A longer cell holds users' words or prose, in which a term of the glossary would be a coincidence.
LONGEST_LABEL = 40
MCRAE_PREFIX_SEPARATOR = "_-_"  # as in the property beh_-_flies, whose prefix the glossary explains


class Block(Protocol):
    """A table or a chart. A new kind needs a macro in `assets/blocks.html`, and a branch in `assets/page.html`."""

    kind: ClassVar[str]  # the name of the macro that shows it

    @property
    def title(self) -> str:
        """Its caption, which also names its files."""

    @property
    def explainable_texts(self) -> list[str]:
        """The block's titles and labels, which are searched for terms that the glossary should explain."""


@dataclass(frozen=True)
class Table:
    """A table that a reader can sort, and export as CSV or LaTeX.

    Attributes:
        title: Its caption, which also names its exported files.
        header: The name of each column. The columns before the first one of numbers say what a row is about.
        rows: A cell for each column, in each row. A table without rows is left off the page.
        summary: A row about all the others, which stays above them when they are sorted.
        note: What a reader needs to know of its marks. The LaTeX export has it under the table.
    """

    kind: ClassVar[str] = "table"
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    _: KW_ONLY
    summary: Sequence[Cell] = ()
    note: str = ""

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def explainable_texts(self) -> list[str]:
        texts = [self.title, *self.header]
        for row in self.rows:
            for cell in row:
                texts += _explainable_texts_of(cell)
        return texts

    @property
    def is_column_numeric(self) -> list[bool]:
        """For each column, whether it holds any number."""
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, Number) for cell in column) for column in columns]

    def without_empty_columns(self) -> "Table":
        """Drop the columns that no row fills. The page shows every table so."""
        is_filled = [any(column) for column in zip(*self.rows, strict=True)]
        return replace(
            self,
            header=list(compress(self.header, is_filled)),
            rows=[list(compress(row, is_filled)) for row in self.rows],
            summary=list(compress(self.summary, is_filled)),
        )


def _explainable_texts_of(cell: Cell) -> list[str]:
    if isinstance(cell, str) and len(cell) < LONGEST_LABEL:
        return [cell]
    if isinstance(cell, list):
        return [word.text for word in cell if MCRAE_PREFIX_SEPARATOR in word.text]
    return []


def pivot_table(
    title: str,
    records: Iterable[Record],
    row_fields: Sequence[str],
    column_of: Callable[[Record], str],
    cell_of: Callable[[Record], Cell],
) -> Table:
    """Lay records out as a table with one cell for each. Rows and columns come in the order of their first record.

    Args:
        title: The table's caption.
        records: Named tuples, such as scores.
        row_fields: The fields whose values pick a record's row. They are also the table's first columns.
        column_of: Gives the name of a record's column.
        cell_of: Gives the cell that shows a record.
    """
    cells_by_row: dict[tuple[str, ...], dict[str, Cell]] = {}
    columns: list[str] = []
    for record in records:
        row_labels = tuple(getattr(record, field) for field in row_fields)
        column = column_of(record)
        if column not in columns:
            columns.append(column)
        cells_by_row.setdefault(row_labels, {})[column] = cell_of(record)
    rows = [[*row_labels, *map(cells.get, columns)] for row_labels, cells in cells_by_row.items()]
    return Table(title, [*row_fields, *columns], rows)


def score_table(
    title: str,
    scores: Iterable[Score],
    row_fields: Sequence[str] = ("model", "embedding"),
    column_of: Callable[[Score], str] = lambda score: score.metric,
) -> Table:
    """Lay scores out with `pivot_table`: by default, a row for each model and embedding, and a column per metric."""
    return pivot_table(title, scores, row_fields, column_of, score_cell)


def table_by_part(
    title: str, scores: Iterable[Score], kind: str, column_of: Callable[[Score], str] = lambda score: score.metric
) -> Table:
    """Lay scores out with a row for each subset. `kind` says what the subsets are, such as "scale"."""
    table = score_table(title, scores, ["subset"], column_of)
    return replace(table, header=[kind, *table.header[1:]])


@dataclass(frozen=True)
class Section:
    """A titled part of a chapter, which a reader can fold and unfold.

    Attributes:
        title: Its heading.
        blocks: Its tables, charts and paragraphs, in order. None and empty ones are skipped, and a section that has
            nothing else is left off the page, with its lead.
        lead: A paragraph that introduces the blocks.
        is_open: Whether it is unfolded when the page opens.
    """

    title: str
    blocks: Sequence[Block | str | None]
    _: KW_ONLY
    lead: str = ""
    is_open: bool = False

    def __bool__(self) -> bool:
        return any(self.blocks)

    @property
    def explainable_texts(self) -> list[str]:
        """The words of the section that are searched for terms that the glossary should explain."""
        texts = [self.title, self.lead]
        for block in self.blocks:
            if isinstance(block, str):
                texts.append(block)
            elif block:
                texts += block.explainable_texts
        return texts


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """A part of the page with an entry in its contents.

    Attributes:
        anchor: Its HTML id, which also begins the names of its saved charts and exported tables.
        title: Its heading.
        sections: Its sections, in order.
        subtitle: Small print after the heading, such as the name of a data set.
        lead: A paragraph that opens it.
    """

    anchor: str
    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    lead: str = ""

    def caption_of(self, block: Block) -> str:
        """Give a block's title as it is exported, with the name of the chapter's data set."""
        return f"{self.subtitle}: {block.title}" if self.subtitle else block.title
