"""The user's rated words, from the options that name their file to their profiles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np

from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.queries.extend.profiler import ProfiledWord, Profiler, UnusableWord
from lexiscope.queries.extend.sheets import WordValues, read_scales, table_options
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.table import listing
from lexiscope.tasks.ratings.model import MIN_TRAINING_WORDS


@dataclass(frozen=True)
class RatingsFile:
    """A user's table of ratings, and how to read it.

    Attributes:
        path: The table.
        scales: The headers of the scales. Without any, every column of ratings is one.
        layout: The keys that the table's entry in a config would have, such as `columns` and `missing`.
        predictors: The headers of further columns to predict from, in this table or in the list of words.
    """

    path: Path
    scales: Sequence[str] = ()
    layout: Mapping[str, object] = field(default_factory=dict)
    predictors: Sequence[str] = ()

    def options(self, language: Language) -> TableOptions:
        """Check how the table is said to be laid out."""
        return table_options(self.layout, self.scales, language.code)

    def read(self, language: Language) -> WordValues:
        """Read the ratings."""
        return read_scales(self.path, self.options(language), self.predictors, language)


def ratings_file(
    path: str | Path | None, scales: Sequence[str], layout: Mapping[str, object], predictors: Sequence[str]
) -> RatingsFile | None:
    """Gather the options about a table of ratings, if there is one."""
    if isinstance(path, str | PathLike):
        return RatingsFile(Path(path), scales, layout, predictors)
    if path is not None:
        raise LexiscopeError("The first argument is the name of a file of your ratings. Save them as one, such as CSV.")
    if scales or layout or predictors:
        raise LexiscopeError("--scale, --layout and --predictor are about your ratings. Give the file of those too.")
    return None


@dataclass(frozen=True)
class RatedWords:
    """The rated words that a run knows.

    Attributes:
        words: The words, in an order that does not depend on the file's.
        scales: The scales' names.
        ratings: Shape (n_words, n_scales), with NaN where a rating is missing.
        left_out: The other words of the file.
    """

    words: list[ProfiledWord]
    scales: list[str]
    ratings: np.ndarray
    left_out: list[UnusableWord]

    @classmethod
    def of(cls, sheet: WordValues, profiler: Profiler) -> "RatedWords":
        """Profile the words of a sheet of ratings."""
        profiled = list(profiler.profile(sorted(sheet.values, key=repr)))  # a missing sentence cannot be compared
        words = [word for word in profiled if isinstance(word, ProfiledWord)]
        ratings = np.array([sheet.values[word.use] for word in words]).reshape(len(words), len(sheet.names))
        return cls(words, sheet.names, ratings, [word for word in profiled if isinstance(word, UnusableWord)])

    def subset(self, is_kept: np.ndarray) -> "RatedWords":
        """Keep some of the words."""
        words = [self.words[row] for row in np.flatnonzero(is_kept)]
        return RatedWords(words, self.scales, self.ratings[is_kept], self.left_out)

    def check_learnable(self, path: Path) -> None:
        """Raise an error if a scale has too few words, counting a word's senses and forms as one, or never varies."""
        families = np.array([word.family for word in self.words])
        for scale, ratings in zip(self.scales, self.ratings.T, strict=True):
            is_rated = ~np.isnan(ratings)
            n_words = len(set(families[is_rated]))
            if n_words < MIN_TRAINING_WORDS:
                remedy = "Have more words rated, or name the other scales with --scale."
                message = (
                    f"{path}: the scale {scale} has {n_words} usable words, and needs {MIN_TRAINING_WORDS}. {remedy}"
                )
                raise LexiscopeError("\n".join([message, *left_out_notes(self.left_out, "rated words")]))
            if not np.ptp(ratings[is_rated]):
                raise LexiscopeError(
                    f"{path}: every word has the same rating on {scale}, so there is nothing to learn. "
                    "Name the other scales with --scale."
                )


def left_out_notes(words: Sequence[UnusableWord], which: str) -> list[str]:
    """Say in one note, if there are any such words, which were left out, and why the first was."""
    if not words:
        return []
    return [f"Left out {len(words):,} of the {which} ({listing(word.use.text for word in words)}). {words[0].note}"]
