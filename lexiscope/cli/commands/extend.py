"""The command that extends a user's own scales to other words."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.output import check_output, printable
from lexiscope.cli.tables import Layout, only_columns
from lexiscope.queries.extend.extend import ExtendedRow, Extender
from lexiscope.queries.extend.methods import extension_methods, suggestion_methods
from lexiscope.queries.extend.rated_words import ratings_file
from lexiscope.queries.extend.suggest import SuggestedRow, ask_suggestions
from lexiscope.queries.reading_options import parse_layout
from lexiscope.queries.run import Run

SUGGESTIONS_LAYOUT: Layout[SuggestedRow] = Layout(only_columns("rank", "word", "sense"))
PREDICTIONS_LAYOUT: Layout[ExtendedRow] = Layout(only_columns("word", "scale", "score", "low", "high", "human"))

app = Typer()


@app.command()
def extend(
    ratings: Annotated[
        Path | None, Argument(metavar="RATINGS", help="A table of your ratings of some words.", show_default=False)
    ] = None,
    words: options.Words = None,
    suggest: Annotated[int | None, Option(metavar="N", help="List the N words to have rated first.")] = None,
    scale: Annotated[list[str] | None, Option(metavar="HEADER", help="Only this column of RATINGS.")] = None,
    predictor: Annotated[
        list[str] | None,
        Option(metavar="HEADER", help="Also predict from this column, such as a language model's estimates."),
    ] = None,
    layout: Annotated[
        list[str] | None, Option(metavar="'KEY: VALUE'", help="How to read RATINGS, such as 'missing: [99]'.")
    ] = None,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """What would people say of other words, on your own scales? Predictions from a few ratings, with 90% intervals."""
    if output:
        check_output(output, format)
    given = query_input(words, file, columns, encoding)
    rated = ratings_file(ratings, scale or (), parse_layout(layout or ()), predictor or ())
    run = Run(results)
    if suggest is not None:
        suggestions = ask_suggestions(run, given, suggest, rated)
        methods = partial(suggestion_methods, run, len(suggestions.rows))
        write_answer(suggestions.rows, SUGGESTIONS_LAYOUT, format, output, methods=methods)
        _print_beside_answer(suggestions.notes)
        return
    extender = Extender(run, given, rated)
    methods = partial(extension_methods, run, extender.accuracies)
    write_answer(extender.rows(), PREDICTIONS_LAYOUT, format, output, methods=methods)
    _print_beside_answer([*extender.notes, *map(str, extender.accuracies)])


def _print_beside_answer(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
