"""The typed tables that readers produce, and the options that readers take."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from lexiscope.core.items import Use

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
RATINGS = pa.schema(
    {
        **dict.fromkeys(["word", "sentence", "pos", "scale"], pa.string()),
        **dict.fromkeys(["rating", "noise"], pa.float64()),
    }
)
Rating = tuple[Use, str, float, float]  # with its scale, and its sampling variance or NaN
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


@dataclass(frozen=True)
class ReadOptions:
    role: str  # embeddings, knowledge, or a task's name
    member: str | None = None  # the file to take from a zip archive
    words: Path | None = None  # the word list of a file that has numbers alone
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # our column -> the user's header
    scales: list[str] | dict[str, str] | None = None  # of ratings: headers, or a name for each
    min_frequency: float = 0
    normalize: bool = False  # divide association counts by their cue's total
    language: str = "en"  # which words to keep, where a vector file marks theirs
    threads: int = 1


def item_texts(table: pa.Table) -> set[str]:
    """The words of a data set, whatever its task."""
    return {text for name in ITEM_COLUMNS.intersection(table.column_names) for text in table[name].unique().to_pylist()}
