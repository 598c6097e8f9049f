"""The command that a model of association answers."""

from typing import Annotated

from typer import Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, with_sense
from lexiscope.queries.association.associates import EvokeRow
from lexiscope.queries.association.evoke import ask_evoke
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

app = Typer()


@app.command()
def evoke(
    words: Annotated[list[str] | None, options.word_arguments("CUE [TARGET]")] = None,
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
    """What does a word bring to mind, and what brings it to mind? People's responses, and then guesses."""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_evoke(run, given, choice, sentence=sentence, pos=pos, top=top, offensive=offensive, predicted=predicted)
    write_answer(rows, Layout(_link_cells, _direction_heading), format, output, run=run)


def _link_cells(row: EvokeRow) -> Record:
    lemmas = None if row.lemmas == [row.target] else row.lemmas  # only a synset's say more than its name
    return {
        "rank": row.rank,
        "target": row.target,
        "lemmas": lemmas,
        "source": row.source,
        "human": row.human,
        "score": row.score,
    }


def _direction_heading(row: EvokeRow) -> list[str]:
    if row.direction == "backward":
        return [f"{row.cue} is evoked by"]
    word = with_sense(row.cue, row.sense, row.gloss)
    return [word, f"Strengths are {row.unit}. It evokes"] if row.direction else [word]
