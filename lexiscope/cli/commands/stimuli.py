"""The commands for choosing stimuli, which ask several tasks at once."""

from typing import Annotated

from typer import Argument, Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, only_columns
from lexiscope.queries.find.find import COLUMNS_IF_NONE_FOUND, FoundRow, ask_find
from lexiscope.queries.find.search import SearchTerms
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.pairs import ask_pairs
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

COLUMNS_SAID_ALREADY = ("property", "probability", "similarity")  # by the question, or by the score

app = Typer()


@app.command()
def pairs(
    words: options.WordPair = None,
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
    rows = ask_pairs(Run(results), given, ModelChoice(dataset, model, embedding))
    cells = only_columns(
        "first", "second", "overlap", "human_overlap", "forward", "human_forward", "backward", "human_backward"
    )
    write_answer(rows, Layout(cells), format, output)


@app.command()
def find(
    property_words: Annotated[
        list[str] | None, Argument(metavar="[PROPERTY]", help="Such as dangerous or 'has wings'.", show_default=False)
    ] = None,
    where: Annotated[
        list[str] | None, Option(help="A range of a rating, frequency or length, such as 'concreteness > 4'.")
    ] = None,
    like: Annotated[str | None, Option(metavar="WORD", help="Words like this one in meaning.")] = None,
    unassociated: Annotated[bool, Option("--unassociated", help="Leave out the associates of --like.")] = False,
    top: Annotated[int | None, Option(min=1, help="How many to list. Default: 20, or all of --file.")] = None,
    offensive: options.Offensive = False,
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
    """Which words have a property, lie in ranges of ratings, frequency or length, or are like another word?"""
    given = query_input(None, file, columns, encoding)
    choice = ModelChoice(dataset, model, embedding)
    terms = SearchTerms(" ".join(property_words or ()), where or (), like, unassociated)
    rows = ask_find(Run(results), given, choice, terms, top=top, offensive=offensive)
    write_answer(rows, Layout(_found_cells), format, output, COLUMNS_IF_NONE_FOUND)


def _found_cells(row: FoundRow) -> Record:
    cells: Record = {"rank": row.rank, "word": row.word, "score": row.score}
    for name, value in row.criteria_columns.items():
        if name not in COLUMNS_SAID_ALREADY and not name.endswith("_unit"):
            cells[name.replace("_source", " is").replace("_dataset", " from")] = value
    return cells
