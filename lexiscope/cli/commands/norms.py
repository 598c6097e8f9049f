"""The commands that a model of property norms answers."""

from typer import Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.output import Format
from lexiscope.cli.tables import Layout, only_columns, with_sense
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.matrix import ask_matrix
from lexiscope.queries.norms.neighbors import ask_neighbors
from lexiscope.queries.norms.word_rows import WordRow
from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.queries.rows import Record, Row
from lexiscope.queries.run import Run
from lexiscope.queries.traits.properties import PropertyRow, ask_properties

app = Typer()


@app.command()
def properties(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    top: options.Top = DEFAULT_TOP,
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
    """What is a thing like? What people listed for each word, and then its likeliest other properties."""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_properties(
        run, given, choice, sentence=sentence, pos=pos, top=top, offensive=offensive, predicted=predicted
    )
    write_answer(rows, Layout(_property_cells, _word_heading), format, output, run=run)


@app.command()
def neighbors(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    top: options.Top = DEFAULT_TOP,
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
    """Whose human norms are nearest to a word's?"""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_neighbors(run, given, choice, sentence=sentence, pos=pos, top=top, predicted=predicted)
    write_answer(
        rows, Layout(only_columns("rank", "neighbor", "similarity", "source"), _word_heading), format, output, run=run
    )


@app.command()
def matrix(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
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
    """Every property's score for each word, as CSV unless told otherwise."""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_matrix(run, given, choice, sentence=sentence, pos=pos, predicted=predicted)
    if format is None and output is None:
        format = Format.CSV
    write_answer(rows, Layout(Row.record), format, output, run=run)


def _property_cells(row: PropertyRow) -> Record:
    similar_concepts = [name.replace("_", " ") for name in row.reason.supported_by or ()]
    dictionaries = [evidence["source"] for evidence in row.reason.evidence or ()] if row.source == "evidence" else []
    return row.result_columns() | {
        "property": row.property_text,
        "distinctiveness": row.property_distinctiveness,
        "supported by": similar_concepts or dictionaries or None,
    }


def _word_heading(row: WordRow) -> list[str]:
    """Name the word's sense, and the norms that answered."""
    prediction = row.prediction
    item = prediction.item or prediction.meant
    assert item, "only answered rows have a heading"
    lines = [with_sense(prediction.use.text, item.sense_name, item.sense.gloss if item.sense else None)]
    norms = f"From the norms of {prediction.dataset}"
    domain = prediction.domain
    if prediction.listing and not prediction.listing.is_complete:
        lines.append(f"{norms}, which have {prediction.listing.concept} in all its senses at once.")
    elif prediction.listing or prediction.in_training:
        lines.append(f"{norms}, which have it as {item.text}.")
    elif domain.nearest:
        lines.append(f"{norms}, whose nearest concept is {domain.nearest}, at distance {domain.distance:.2f}.")
    return lines
