"""The commands for choosing stimuli, which ask several tasks at once."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from more_itertools import map_reduce, partition
from typer import Argument, Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.output import Format
from lexiscope.cli.tables import Layout
from lexiscope.queries.find.find import COLUMNS_IF_NONE_FOUND, FoundRow, ask_find
from lexiscope.queries.find.search import SearchTerms
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.pairs import PairRow, ask_pairs
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

COLUMNS_SAID_ALREADY = ("property", "probability", "similarity")  # by the question, or by the score
MOST_EXCLUDED_WORDS_NAMED = 50

app = Typer()


@app.command()
def pairs(
    words: options.WordPair = None,
    predicted: options.Predicted = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    dataset: options.Dataset = None,
    model: options.Model = None,
    embedding: options.Embedding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """How related are a prime and a target? Their shared properties, association both ways, and cosines."""
    given = query_input(words, file, columns, encoding)
    run = Run(results)
    rows = ask_pairs(run, given, ModelChoice(dataset, model, embedding), predicted=predicted)
    write_answer(rows, Layout(_pair_cells), format, output, run=run)


@app.command()
def find(
    property_words: Annotated[
        list[str] | None, Argument(metavar="[PROPERTY]", help="Such as dangerous or 'has wings'.", show_default=False)
    ] = None,
    where: Annotated[
        list[str] | None, Option(help="A range of a rating or a word measure, such as 'concreteness > 4'.")
    ] = None,
    pos: Annotated[str | None, Option(help="Only this part of speech: n, v, a or r.")] = None,
    like: Annotated[str | None, Option(metavar="WORD", help="Words like this one in meaning.")] = None,
    unassociated: Annotated[bool, Option("--unassociated", help="Leave out the associates of --like.")] = False,
    top: Annotated[int | None, Option(min=1, help="How many to list. Default: 20, or all of --file.")] = None,
    offensive: options.Offensive = False,
    predicted: options.Predicted = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    dataset: options.Dataset = None,
    model: options.Model = None,
    embedding: options.Embedding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """Which words have a property, lie in ranges of ratings or word measures, or are like another word?"""
    given = query_input(None, file, columns, encoding)
    choice = ModelChoice(dataset, model, embedding)
    terms = SearchTerms(" ".join(property_words or ()), where or (), like, unassociated, offensive, predicted, pos)
    run = Run(results)
    rows = ask_find(run, given, choice, terms, top=top)
    if output is None and format in (None, Format.TABLE):
        rows = _with_exclusions_gathered(rows)
    write_answer(rows, Layout(_found_cells), format, output, COLUMNS_IF_NONE_FOUND, run=run)


def _pair_cells(row: PairRow) -> Record:
    return {
        "first": row.first,
        "second": row.second,
        "overlap": row.overlap,
        "overlap is": row.overlap_source,
        "forward": row.forward,
        "forward is": row.forward_source,
        "backward": row.backward,
        "backward is": row.backward_source,
    }


def _with_exclusions_gathered(rows: Iterable[FoundRow]) -> Iterator[FoundRow]:
    """Give one row for each reason for exclusion, whose note names its words, since the terminal shows notes alone."""
    excluded, others = partition(lambda row: row.status != "excluded", rows)
    yield from others
    for reason, alike in map_reduce(excluded, lambda row: str(row.note).removesuffix(".")).items():
        words = ", ".join(row.word for row in alike[:MOST_EXCLUDED_WORDS_NAMED])
        more = f" and {len(alike) - MOST_EXCLUDED_WORDS_NAMED:,} more" if len(alike) > MOST_EXCLUDED_WORDS_NAMED else ""
        yield replace(alike[0], note=f"{reason}: {words}{more}.")


def _found_cells(row: FoundRow) -> Record:
    cells: Record = {"rank": row.rank, "word": row.word, "score": row.score}
    for name, value in row.criteria_columns.items():
        if name not in COLUMNS_SAID_ALREADY and not name.endswith("_unit"):
            cells[name.replace("_source", " is").replace("_dataset", " from")] = value
    return cells
