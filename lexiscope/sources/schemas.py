"""The typed tables that readers produce, and the options that readers take."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexiscope.core.store import arrow_array
from lexiscope.sources.table_options import TableOptions

# `category` is the type of the property, where the data set gives one.
NORMS = pa.schema({"concept": pa.string(), "property": pa.string(), "frequency": pa.float64(), "category": pa.string()})
# Where single ratings are known: the mean of the raw ones, the median of the standardised ones, and the
# sampling variance of `strength`, which serves the rater-noise ceiling alone.
ASSOCIATION = pa.schema(
    {
        "cue": pa.string(),
        "target": pa.string(),
        "strength": pa.float64(),
        "raw": pa.float64(),
        "median": pa.float64(),
        "noise": pa.float64(),
    }
)
# `pos` and `sentence` are how people were given the word, if they were. `noise` is the sampling variance of the mean.
# `sd` is the standard deviation of the single answers, and `n` their number. Format 2 had neither of those two.
RATINGS = pa.schema(
    {
        **dict.fromkeys(["word", "sentence", "pos", "scale"], pa.string()),
        **dict.fromkeys(["rating", "noise", "sd", "n"], pa.float64()),
    }
)
# `split` is train, validation or test, or null where the source has no splits.
ATTRIBUTES = pa.schema(
    {
        "pivot": pa.string(),
        "comparison": pa.string(),
        "attribute": pa.string(),
        "label": pa.bool_(),
        "split": pa.string(),
    }
)
# `truth` runs from 0 for false to 1 for true. `is_test` marks the pairs that the data set's authors held out.
JUDGEMENTS = pa.schema({"concept": pa.string(), "property": pa.string(), "truth": pa.float32(), "is_test": pa.bool_()})
# A definition's `value` is its gloss, with a word's senses in order. A sighting has an `image`.
KNOWLEDGE = pa.schema(
    {
        "concept": pa.string(),
        "relation": pa.string(),
        "value": pa.string(),
        "weight": pa.float64(),
        "image": pa.int64(),
    }
)
ITEM_COLUMNS = {"word", "concept", "cue", "target", "pivot", "comparison", "attribute"}


class RatingsRow(NamedTuple):
    """A row of the table RATINGS."""

    word: str
    sentence: str | None
    pos: str | None
    scale: str
    rating: float
    noise: float
    sd: float
    n: float


@dataclass(frozen=True)
class ReadOptions(TableOptions):
    """What every reader is told. A key of a config entry that is also a field here reaches the reader by itself."""

    role: str  # embeddings, knowledge, or a task's name
    words: Path | None = None  # the word list of a file that has numbers alone
    min_frequency: float = 0
    normalize: bool = False  # divide association counts by their cue's total
    range: list[float] | None = None  # the judgements that stand for false and for true
    threads: int = 1


def pooled_table(tables: Mapping[str, pa.Table]) -> pa.Table:
    """Join the tables of some data sets in the order of their names, which go into a further column, `dataset`."""
    named_tables = []
    for name, table in sorted(tables.items()):
        names = arrow_array([name]).take(arrow_array(np.zeros(len(table), np.int32)))
        named_tables.append(table.append_column("dataset", names))
    return pa.concat_tables(named_tables)


def words_in_table(table: pa.Table) -> set[str]:
    """Collect the words of a data set, whatever its task."""
    return {text for name in ITEM_COLUMNS.intersection(table.column_names) for text in table[name].unique().to_pylist()}
