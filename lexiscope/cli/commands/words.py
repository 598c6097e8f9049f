"""The commands that ask the dictionary and the knowledge sources, and need no model."""

from typing import Annotated

from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, only_columns
from lexiscope.queries.run import Run
from lexiscope.queries.senses import SenseRow, ask_senses
from lexiscope.queries.similarity import SimilarityRow, ask_similarity
from lexiscope.queries.uses import UsesRow, ask_uses

app = Typer()


@app.command()
def senses(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    top: Annotated[int | None, Option(min=1, help="How many to list. Default: all.")] = None,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """Which senses has a word, and which is meant? The likeliest comes first."""
    given = query_input(words, file, columns, encoding, definition)
    run = Run(results)
    rows = ask_senses(run, given, sentence=sentence, pos=pos, top=top)
    write_answer(
        rows, Layout(only_columns("rank", "sense", "probability", "gloss"), _senses_heading), format, output, run=run
    )


@app.command()
def uses(
    words: Annotated[list[str] | None, options.word_arguments("WORD SENTENCE SENTENCE")] = None,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """How alike is a word's meaning in two sentences?"""
    run = Run(results)
    rows = ask_uses(run, query_input(words, file, columns, encoding))
    write_answer(
        rows, Layout(only_columns("similarity", "first_sense", "second_sense"), _uses_heading), format, output, run=run
    )


@app.command()
def similarity(
    words: options.WordPair = None,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """How alike are two words, in each knowledge source's own terms?"""
    run = Run(results)
    rows = ask_similarity(run, query_input(words, file, columns, encoding))
    write_answer(
        rows, Layout(only_columns("source", "similarity", "shared"), _similarity_heading), format, output, run=run
    )


def _senses_heading(row: SenseRow) -> list[str]:
    return [f'{row.word}, in "{row.sentence}"' if row.sentence else row.word]


def _uses_heading(row: UsesRow) -> list[str]:
    return [f'{row.word}, in "{row.first}" and "{row.second}"']


def _similarity_heading(row: SimilarityRow) -> list[str]:
    return [f"{row.first} and {row.second}"]
