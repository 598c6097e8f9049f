"""The answers to a user's own files: a list of words as a table, and ratings extended to other words."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from more_itertools import chunked

from lexiscope.api.results import Results
from lexiscope.core.binary_tables import FurtherSheets
from lexiscope.errors import LexiscopeError, check_known
from lexiscope.queries.citing.answer_sources import AnswerSources
from lexiscope.queries.extend.methods import extension_methods, suggestion_methods
from lexiscope.queries.reading_options import parse_columns, parse_layout
from lexiscope.queries.rows import Record
from lexiscope.web.work.downloads import Files, csv_bytes, workbook_bytes
from lexiscope.web.work.tables import AnswerTable

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS_SHOWN = 200
MOST_WORKBOOK_CELLS = 100_000  # a workbook takes some seconds to write for so many
FILE_OPTIONS = ("--columns", "--encoding")
RATINGS_OPTIONS = (*FILE_OPTIONS, "--layout", "--scale", "--predictor")
HIDDEN_COLUMNS = ("status", "run")
EXTENSION_COLUMNS = ("rank", "word", "sense", "scale", "rating", "source", "low", "high", "note")


class ListQuery(NamedTuple):
    """A query that a list can be given to.

    Attributes:
        title: What the form calls it.
        hint: What it gives, and which columns it needs.
        method: The method of `Results`.
        shown: The columns that the page shows, where the file has many more.
        takes_single_words: Whether a row is one word, and not a pair.
    """

    title: str
    hint: str
    method: Callable[..., "DataFrame"]
    shown: Sequence[str] = ()
    takes_single_words: bool = True


LIST_QUERIES = {
    "ratings": ListQuery("Ratings", "A row for each word, with its length and frequency too", Results.ratings),
    "properties": ListQuery(
        "Properties",
        "What each word is like",
        Results.properties,
        ("word", "sense", "property_text", "source", "human", "truth", "note"),
    ),
    "evoke": ListQuery(
        "Associates",
        "What each word brings to mind",
        Results.evoke,
        ("cue", "direction", "target", "source", "human", "score", "note"),
    ),
    "statements": ListQuery(
        "Statements",
        "True and false sentences about each thing, for a verification task",
        Results.statements,
        ("word", "statement", "answer", "source", "distinctiveness", "note"),
    ),
    "pairs": ListQuery(
        "Related pairs",
        "Needs two columns: prime and target",
        Results.pairs,
        ("first", "second", "overlap", "forward", "backward", "note"),
        takes_single_words=False,
    ),
    "verify": ListQuery(
        "True or false",
        "Needs two columns: word and property",
        Results.verify,
        ("word", "property", "answer", "source", "explanation", "note"),
        takes_single_words=False,
    ),
}


class FileArguments(TypedDict):
    """How a method of `Results` is told to read a list."""

    file: Path | None
    columns: dict[str, str]
    encoding: str | None


@dataclass(frozen=True)
class ListAnswer:
    """A long answer: the start of it to look at, and all of it to download.

    Attributes:
        columns: The columns to show.
        first_rows: The rows to show.
        n_rows: The number of all the rows.
        unanswered: The note of each that has no answer.
        files: The downloads.
        findings: Sentences to read first, such as a scale's accuracy.
        methods: A draft of the Methods paragraph.
    """

    columns: list[str]
    first_rows: list[Record]
    n_rows: int
    unanswered: list[str]
    files: Files
    findings: list[str] = field(default_factory=list)
    methods: str | None = None


def tabulate(query: str, words: Path, scales: Sequence[str], options: str, results: Results) -> ListAnswer:
    """Answer one of the `LIST_QUERIES` for each row of a file. `options` are the command's, on how to read it."""
    arguments = _file_arguments(words, _parse_options(options, FILE_OPTIONS))
    further_arguments = {"scale": scales, "wide": True} if query == "ratings" else {}
    table = AnswerTable.of(LIST_QUERIES[query].method(results, **arguments, **further_arguments))

    def references() -> dict[str, list[Record]]:
        sources = AnswerSources(results.run)
        for record in table.records:
            sources.add(record)
        return {"methods": sources.methods().sheet}

    return _list_answer(table, LIST_QUERIES[query].shown, _files(table, query, references))


def extend(ratings: Path | None, words: Path | None, suggest: int | None, options: str, results: Results) -> ListAnswer:
    """Predict a user's scales for other words or, with `suggest`, choose the words to have rated."""
    values = _parse_options(options, RATINGS_OPTIONS)
    extension = results.extend(
        ratings,
        suggest=suggest,
        scale=values["--scale"],
        predictor=values["--predictor"],
        layout=parse_layout(values["--layout"]),
        **_file_arguments(words, values),
    )
    table = AnswerTable.of(extension.rows)
    if suggest:
        stem = "to-rate"
        methods = suggestion_methods(results.run, len(table.records))
    else:
        stem = "extended"
        methods = extension_methods(results.run, list(extension.accuracies.values()))
    files = _files(table, stem, lambda: {"methods": methods.sheet})
    files[f"{stem}-methods.txt"] = methods.text.encode(errors="replace")
    findings = [*map(str, extension.accuracies.values()), *extension.notes]
    return _list_answer(table, EXTENSION_COLUMNS, files, findings, extension.methods)


def _parse_options(text: str, names: Sequence[str]) -> dict[str, list[str]]:
    """Read options as a shell would, since messages about a file advise them in that form. List each one's values."""
    values: dict[str, list[str]] = {name: [] for name in names}
    try:
        pairs = list(chunked(shlex.split(text), 2, strict=True))
    except ValueError:
        raise LexiscopeError(f"Cannot read {text!r}. Give each option one value, as in --encoding cp1250.") from None
    for name, value in pairs:
        check_known("option", name, names)
        values[name].append(value)
    return values


def _file_arguments(words: Path | None, options: dict[str, list[str]]) -> FileArguments:
    encoding = options["--encoding"][-1] if options["--encoding"] else None
    return FileArguments(file=words, columns=parse_columns(options["--columns"]), encoding=encoding)


def _files(table: AnswerTable, stem: str, further_sheets: FurtherSheets) -> Files:
    files = {f"{stem}.csv": csv_bytes(table)}
    if len(table.records) * len(table.columns) <= MOST_WORKBOOK_CELLS:
        files[f"{stem}.xlsx"] = workbook_bytes(table.records, further_sheets)
    return files


def _list_answer(
    table: AnswerTable, shown: Sequence[str], files: Files, findings: Sequence[str] = (), methods: str | None = None
) -> ListAnswer:
    readable = [column for column in table.readable_columns if column not in HIDDEN_COLUMNS]
    columns = [column for column in shown or readable if column in readable]
    n_rows = len(table.records)
    unanswered = [str(record["note"] or "") for record in table.records if record["status"] != "ok"]
    return ListAnswer(columns, table.records[:ROWS_SHOWN], n_rows, unanswered, files, list(findings), methods)
