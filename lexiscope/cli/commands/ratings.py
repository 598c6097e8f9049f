"""The command that ratings and their models answer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import groupby
from typing import Annotated

from more_itertools import flatten, map_reduce
from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, with_sense
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ratings.rater import RatingRow
from lexiscope.queries.ratings.ratings import MANY_SCALES, ask_ratings
from lexiscope.queries.ratings.wide import WideRow, ask_wide_ratings
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

HIGHEST_SCALES_SHOWN = 5

app = Typer()


@app.command()
def ratings(
    words: options.Words = None,
    sentence: options.Sentence = None,
    pos: options.Pos = None,
    definition: options.Definition = None,
    scale: Annotated[list[str] | None, Option(help="Only this scale, such as valence, aoa or glasgow.size.")] = None,
    wide: Annotated[
        bool, Option("--wide", help="One row for each word, with its length, frequency and so on.")
    ] = False,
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
    """How concrete, pleasant or large is it? People's ratings, and predictions with a 90% interval."""
    given = query_input(words, file, columns, encoding, definition)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    if wide:
        words_rows = ask_wide_ratings(
            run, given, choice, sentence=sentence, pos=pos, scales=scale or (), predicted=predicted
        )
        write_answer(words_rows, Layout(_wide_cells, _wide_heading, _wide_ratings), format, output, run=run)
        return
    rows = ask_ratings(run, given, choice, sentence=sentence, pos=pos, scales=scale or (), predicted=predicted)
    layout = Layout(_cells, _word_heading, abridged=None if scale or dataset else _abridged)
    write_answer(rows, layout, format, output, run=run)


def _word_heading(row: RatingRow) -> list[str]:
    return [with_sense(row.word, row.sense, row.gloss)]


def _cells(row: RatingRow) -> Record:
    is_human = row.source == "human"
    return {
        "dataset": row.origin["dataset"],
        "scale": row.scale,
        "rating": row.rating,
        "source": row.source,
        "SD": row.human_sd if is_human else None,
        "N": row.human_n if is_human else None,
        "score": row.score if is_human else None,
        "low": row.low,
        "high": row.high,
        "human": None if is_human else row.human,
        "rated as": row.rated_as if row.rated_as and row.rated_as.lower() != row.word.lower() else None,
    }


def _wide_heading(row: WideRow) -> list[str]:
    return [with_sense(row.word, row.sense)]


def _wide_cells(row: WideRow) -> Record:
    return row.measures


def _wide_ratings(row: WideRow) -> list[Record]:
    """List a word's ratings one below another, since a terminal is too narrow for them all."""
    return [{"scale": name, **known._asdict()} for name, known in row.ratings.items() if known]


def _abridged(rows: Iterable[RatingRow]) -> Iterator[RatingRow]:
    """Keep only a word's highest ratings from a data set that has many scales, and say how to see the others."""
    for _, word_rows in groupby(rows, lambda row: (row.word, row.sentence, row.sense)):
        by_dataset = map_reduce(word_rows, lambda row: row.origin["dataset"])
        long_ones = {name: its_rows for name, its_rows in by_dataset.items() if _count_scales(its_rows) > MANY_SCALES}
        short_rows = flatten(its_rows for name, its_rows in by_dataset.items() if name not in long_ones)
        yield from sorted(short_rows, key=lambda row: row.source != "human")
        for name, its_rows in long_ones.items():
            note = f"The highest of {_count_scales(its_rows)} scales of {name}. --dataset {name} shows them all."
            for row in nlargest(HIGHEST_SCALES_SHOWN, its_rows, key=lambda row: row.rating or 0):
                yield replace(row, note=note)


def _count_scales(rows: Iterable[RatingRow]) -> int:
    return len({row.scale for row in rows})
