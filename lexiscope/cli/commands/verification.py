"""The commands that a model of truth answers."""

from typing import Annotated

from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, only_columns
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.run import Run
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
