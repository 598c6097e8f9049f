"""The two ends of every query's command: its words in, and its rows out."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import typer
from more_itertools import side_effect

from lexiscope.cli.output import Format, check_output, is_workbook, printable, write_records
from lexiscope.cli.tables import Layout, show_answer
from lexiscope.queries.citing.answer_sources import AnswerSources
from lexiscope.queries.citing.bibliography import Methods
from lexiscope.queries.questions import QueryInput
from lexiscope.queries.reading_options import parse_columns
from lexiscope.queries.rows import QueryRow, Record
from lexiscope.queries.run import Run


def query_input(
    words: Sequence[str] | None,
    file: Path | None,
    columns: Sequence[str] | None,
    encoding: str | None,
    definition: str | None = None,
) -> QueryInput:
    """Gather a command's words, or its --file with --columns and --encoding, and any --definition."""
    return QueryInput(words or (), file, parse_columns(columns), encoding, definition)


def write_answer(
    rows: Iterable[QueryRow],
    layout: Layout[QueryRow],
    format: Format | None,
    output: Path | None,
    columns_if_empty: Sequence[str] = (),
    *,
    run: Run | None = None,
    methods: Callable[[], Methods] | None = None,
) -> None:
    """Write a query's rows as they come, and exit with 1 if nothing could be answered.

    Args:
        rows: The answer, which is not started until `output` is known to be free.
        layout: How the rows look as tables for people.
        format: The value of --format.
        output: The value of --output.
        columns_if_empty: The header of an answer that has no rows.
        run: The run that answers. A workbook gets a sheet with the references behind its rows.
        methods: Gives that sheet's references and paragraph, for a query that drafts one.
    """
    if output:
        check_output(output, format)
    statuses = set()

    def watched_rows() -> Iterator[QueryRow]:
        for row in rows:
            statuses.add(row.status)
            yield row

    def show(file: TextIO) -> None:
        show_answer(watched_rows(), layout, file)

    records: Iterable[Record] = (row.record() for row in watched_rows())
    if output is None and sys.stdout.isatty():
        # CSV and JSON keep a user's text as it is, but not where its control characters would drive a terminal.
        records = (_printable_record(record) for record in records)
    if run and methods is None and output and is_workbook(output):
        sources = AnswerSources(run)
        records = side_effect(sources.add, records)
        methods = sources.methods

    def further_sheets() -> dict[str, list[Record]]:
        return {"methods": methods().sheet} if methods else {}

    write_records(records, show, format, output, columns_if_empty, further_sheets)
    if "ok" not in statuses:
        raise typer.Exit(1)


def _printable_record(record: Record) -> Record:
    return {printable(name): _printable_value(value) for name, value in record.items()}


def _printable_value(value: object) -> object:
    match value:
        case str():
            return printable(value)
        case list():
            return [_printable_value(member) for member in value]
        case dict():
            return _printable_record(value)
        case _:
            return value
