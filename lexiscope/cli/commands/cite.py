"""The command that says what to cite."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, Option, Typer

from lexiscope.cli import options
from lexiscope.cli.output import Format, check_output, printable, write_records
from lexiscope.errors import LexiscopeError
from lexiscope.queries.cite import ask_cite
from lexiscope.queries.run import Run

app = Typer()


class CitationFormat(StrEnum):
    """A way to write references. The table is a reference list."""

    TABLE = "table"
    BIBTEX = "bibtex"
    CSV = "csv"
    JSON = "json"


FORMAT_BY_SUFFIX = {".txt": CitationFormat.TABLE, ".bib": CitationFormat.BIBTEX}


@app.command()
def cite(
    answer: Annotated[Path | None, Argument(metavar="[FILE]", help="The same as --file.", show_default=False)] = None,
    file: Annotated[Path | None, Option(help="A saved answer, or a design's YAML. Default: the whole run.")] = None,
    results: options.ResultsPlace = None,
    format: Annotated[
        CitationFormat | None, Option("--format", case_sensitive=False, help="Default: table, or by --output's suffix.")
    ] = None,
    output: Annotated[Path | None, Option(help="Write to a new .txt, .bib, .csv, .xlsx or .json file.")] = None,
) -> None:
    """What should I cite? The references behind a run or a saved answer, and a design's Methods paragraph."""
    if answer and file:
        raise LexiscopeError("Give one file, either by itself or with --file.")
    if output:
        format = format or FORMAT_BY_SUFFIX.get(output.suffix.lower())
    is_bibtex = format == CitationFormat.BIBTEX
    record_format = Format(CitationFormat.TABLE if is_bibtex else format) if format else None
    if output:
        check_output(output, record_format)
    methods = ask_cite(Run(results) if results else None, answer or file)

    def show(stream: TextIO) -> None:
        for line in (methods.bibtex if is_bibtex else methods.text).splitlines():
            print(printable(line), file=stream)

    write_records(methods.records, show, record_format, output)
