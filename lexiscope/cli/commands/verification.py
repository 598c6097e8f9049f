"""The commands that a model of truth answers."""

from typing import Annotated

from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, only_columns, with_sense
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.queries.run import Run
from lexiscope.queries.traits.statements import StatementRow, ask_statements
from lexiscope.queries.verification.verify import ask_verify

app = Typer()


@app.command()
def verify(
    words: Annotated[list[str] | None, options.word_arguments("WORD PROPERTY")] = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    predicted: options.Predicted = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    dataset: Annotated[str | None, Option(help="Quote the judgements of this data set alone.")] = None,
    model: options.Model = None,
    embedding: options.Embedding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """Is the property true of the word, and why? As in: penguin "can fly"."""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_verify(run, given, choice, sentence=sentence, pos=pos, predicted=predicted)
    layout = Layout(only_columns("word", "sense", "property", "score", "source", "explanation"))
    write_answer(rows, layout, format, output, run=run)


@app.command()
def statements(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    top: options.Top = DEFAULT_TOP,
    offensive: options.Offensive = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """True sentences about each thing, and plausible false ones, for a verification task."""
    given = query_input(words, file, columns, encoding, definition)
    run = Run(results)
    rows = ask_statements(run, given, sentence=sentence, pos=pos, top=top, offensive=offensive)
    layout = Layout(only_columns("statement", "answer", "distinctiveness", "source"), _word_heading)
    write_answer(rows, layout, format, output, run=run)


def _word_heading(row: StatementRow) -> list[str]:
    return [with_sense(row.word, row.sense)]
