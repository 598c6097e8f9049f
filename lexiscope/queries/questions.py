"""Turn what a user gives a query, as arguments or in a file, into a list of questions."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.items import POS_CODES, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.word_lists import ListColumns, ListedRow, read_word_list

SENSE_COLUMNS = ["sentence", "pos", "definition"]  # which say what a word means
# These are carried through as well as read, since answers have no column for them.
CARRIED_SENSE_COLUMNS = ["pos", "definition"]
WORD_COLUMNS = ListColumns(required=["word"], by_header=SENSE_COLUMNS, also_carried=CARRIED_SENSE_COLUMNS)
PAIR_COLUMNS = ListColumns(required=["first", "second"])
MOST_TAGS_NAMED = 5


@dataclass(frozen=True)
class QueryInput:
    """The words that a user asks about: either arguments, or a file and how to read it.

    Attributes:
        arguments: The words as they were given. None stands for an argument that was left out.
        file: A table with a question in each row.
        columns: For some of the query's columns, the header that the file has for it.
        encoding: The file's text encoding, where it cannot be told from the file.
        definition: The user's own definition of the word, for each question whose row has none.
    """

    arguments: Sequence[object] = ()
    file: str | Path | None = None
    columns: Mapping[str, str] | None = None
    encoding: str | None = None
    definition: str | None = None

    def __post_init__(self) -> None:
        if self.file is None and (self.columns or self.encoding):
            raise LexiscopeError("--columns and --encoding say how to read a file. Give one with --file.")


class Question(NamedTuple):
    """One word, pair or triple to be answered."""

    words: tuple[str, ...]  # in the order of the query's columns
    use: WordUse  # the first word, with its sentence, part of speech and definition
    carried: Mapping[str, object] | None  # the other cells of its row in the user's file


def read_questions(
    given: QueryInput, wanted: ListColumns, language: str, sentence: str | None = None, pos: str | None = None
) -> list[Question]:
    """Make a question of each row of the file, or else of the arguments.

    Args:
        given: The user's arguments or file.
        wanted: The columns of one question. If there is only one, each argument is a question.
        language: The run's language code, which helps to decode a file.
        sentence: The sentence of each question whose row has none.
        pos: The part of speech of each question whose row has none.
    """
    pos = pos and pos_code(pos)
    if given.file is None:
        rows = _rows_of_arguments(given.arguments, wanted)
    elif any(argument is not None for argument in given.arguments):
        raise _wrong_arguments(wanted)
    else:
        options = TableOptions(columns=given.columns or {}, encoding=given.encoding, language=language)
        rows = read_word_list(Path(given.file), wanted, options)
        _report_ignored_tags(rows, Path(given.file))
    word_columns = [*wanted.required, *wanted.optional]
    defaults = {"sentence": sentence, "pos": pos, "definition": _as_text(given.definition)}
    return [_question(row, word_columns, defaults) for row in rows]


def pos_code(name: str) -> str:
    """Give WordNet's code for a part of speech that a user names, as in `noun` or `ADJ`."""
    if name.lower() not in POS_CODES:
        raise LexiscopeError(f"'{name}' is no part of speech. Use n, v, a or r: noun, verb, adjective or adverb.")
    return POS_CODES[name.lower()]


def _rows_of_arguments(arguments: Sequence[object], wanted: ListColumns) -> list[ListedRow]:
    """Lay the arguments out as the rows that a file would have."""
    columns = [*wanted.required, *wanted.optional]
    if len(columns) == 1 and arguments:
        return [ListedRow({columns[0]: _as_text(word)}, {}) for word in arguments]
    cells = {column: _as_text(word) for column, word in zip(columns, arguments, strict=False) if word is not None}
    if len(arguments) > len(columns) or not cells.keys() >= set(wanted.required):
        raise _wrong_arguments(wanted)
    return [ListedRow(cells, {})]


def _as_text(argument: object) -> str:
    """Give an argument's text. An empty cell of a DataFrame must not become the word "nan"."""
    if isinstance(argument, Iterable) and not isinstance(argument, str):
        raise LexiscopeError("This query takes one word here, not a list. Give a table of many with `file`.")
    return argument.strip() if isinstance(argument, str) else ""


def _wrong_arguments(wanted: ListColumns) -> LexiscopeError:
    names = ", ".join(wanted.required).upper()
    return LexiscopeError(f"Give either {names} or a file of them (--file). Put a phrase in quotation marks.")


def _report_ignored_tags(rows: Sequence[ListedRow], file: Path) -> None:
    """Say which cells of a `pos` column are ignored. It may hold positions, or word classes that WordNet lacks."""
    tags = {row.cells["pos"] for row in rows if "pos" in row.cells}
    ignored = sorted(tag for tag in tags if tag.lower() not in POS_CODES)
    if ignored:
        named = ", ".join(map(repr, ignored[:MOST_TAGS_NAMED]))
        print(f"{str(file)!r}: in the column pos, {named} is not n, v, a or r, and is ignored.", file=sys.stderr)


def _question(row: ListedRow, word_columns: Sequence[str], defaults: Mapping[str, str | None]) -> Question:
    words = tuple(row.cells[column] for column in word_columns if column in row.cells)
    cells = {**defaults, **row.cells}
    pos = POS_CODES.get((cells["pos"] or "").lower())
    use = WordUse(words[0], cells["sentence"], pos, definition=cells["definition"] or None)
    return Question(words, use, row.carried)
