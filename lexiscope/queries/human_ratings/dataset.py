"""Look up what people rated in one data set.

A *stimulus* is a word as people were given it, with any cue, sentence or part of speech. The tables have up to a few
hundred thousand rows, so they are searched in Arrow, and only the rows that are wanted become Python objects.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from more_itertools import map_reduce

from lexiscope.core.files import reading
from lexiscope.core.items import Item, WordUse
from lexiscope.core.protocols import Language
from lexiscope.core.store import is_among, open_table, read_rows
from lexiscope.language.words import bare_word
from lexiscope.queries.human_ratings.stimuli import StimulusMatcher
from lexiscope.runs.manifest import InputRecord
from lexiscope.tasks.ratings.data import uses_in

COLUMNS = ("word", "sentence", "pos", "scale", "rating", "sd", "n")
IRREGULAR_CHARACTER = "[^a-z ]"  # such as a bracket or an accent


class HumanRating(NamedTuple):
    """People's mean rating of a stimulus on one scale, with the standard deviation and the number of their answers."""

    stimulus: WordUse
    mean: float
    sd: float | None
    n: int | None


RatingsByScale = dict[str, HumanRating]


class WordRatings(NamedTuple):
    """One scale's ratings of the stimuli that have no sentence, in arrays of one length."""

    words: pa.Array  # in lower case
    as_rated: pa.Array  # the same words, in the letter case that people saw
    ratings: np.ndarray

    def spellings(self) -> list[str]:
        """List the words as people saw them, unless the data set has them all in capitals."""
        has_capitals_alone = pc.utf8_upper(self.as_rated).equals(self.as_rated)
        return (self.words if has_capitals_alone else self.as_rated).to_pylist()

    def of(self, words: pa.Array) -> np.ndarray:
        """Give the rating of each of some lower-case words, or NaN."""
        absent = len(self.ratings)
        rows = pc.index_in(words, value_set=self.words).to_pylist()
        return np.append(self.ratings, np.nan)[[absent if row is None else row for row in rows]]


class HumanRatings:
    """A data set of ratings, whose table is read when it is first needed.

    Attributes:
        record: The manifest's entry for it. If that says `model_labelled`, the ratings are not people's after all.
    """

    def __init__(self, record: InputRecord, table_file: Path, language: Language) -> None:
        self.record = record
        self._table_file = table_file
        self._language = language
        self._matcher = StimulusMatcher(language)
        self._word_ratings: dict[str, WordRatings] = {}

    @property
    def name(self) -> str:
        return self.record.name

    @cached_property
    def rating_counts(self) -> dict[str, int]:
        """The number of ratings on each scale, in the table's order."""
        counts = self._read(["scale"])["scale"].value_counts()
        return {row["values"]: row["counts"] for row in counts.to_pylist()}

    def look_up(self, uses: Sequence[WordUse], items: Sequence[Item], scales: Collection[str]) -> list[RatingsByScale]:
        """Give each use's ratings, which are empty unless people rated its word in its sense.

        Args:
            uses: The words as the user gave them.
            items: The word and sense that each use was read as.
            scales: The scales that are wanted.
        """
        if not uses:
            return []
        words = [self._word_of(use.text) for use in uses]
        ratings = self._ratings_of(set(words), scales)
        stimuli_by_word = map_reduce(ratings, lambda stimulus: self._word_of(stimulus.text))
        found = []
        for use, item, word in zip(uses, items, words, strict=True):
            stimulus = self._matcher.match(use, item, stimuli_by_word.get(word, []))
            found.append(ratings[stimulus] if stimulus else {})
        return found

    def word_ratings(self, scale: str) -> WordRatings:
        """Give all of a scale's ratings. Of aids and AIDS, the word that was rated in lower case comes first."""
        if scale not in self._word_ratings:
            table = self._table.filter(is_among(self._table["scale"], [scale]))
            table = table.filter(table["sentence"].is_null())
            is_lower_case = pc.equal(table["word"], table["lower_case"])
            table = pa.concat_tables([table.filter(is_lower_case), table.filter(pc.invert(is_lower_case))])
            ratings = np.from_dlpack(table["rating"].combine_chunks()) if len(table) else np.empty(0)
            words = table["lower_case"].combine_chunks()
            self._word_ratings[scale] = WordRatings(words, table["word"].combine_chunks(), ratings)
        return self._word_ratings[scale]

    def all_ratings(self, scale: str) -> np.ndarray:
        """Give every rating on a scale, those of words in sentences too."""
        return np.from_dlpack(self._table["rating"].filter(is_among(self._table["scale"], [scale])).combine_chunks())

    @cached_property
    def _table(self) -> pa.Table:
        table = self._read(COLUMNS)
        return table.append_column("lower_case", pc.utf8_lower(table["word"]))

    def _read(self, columns: Sequence[str]) -> pa.Table:
        """Read those of some columns that the table has."""
        with reading(self._table_file):
            file = open_table(self._table_file, repeated=["scale"])
            return read_rows(file, [column for column in columns if column in file.schema.names])

    @cached_property
    def _irregular_texts(self) -> dict[str, list[str]]:
        """The table's lower-case texts that are not plain words, by the word that each is about."""
        texts = self._table["lower_case"]
        irregular = texts.filter(pc.match_substring_regex(texts, IRREGULAR_CHARACTER)).unique()
        return map_reduce(irregular.to_pylist(), self._word_of)

    def _word_of(self, text: str) -> str:
        """Give the word that a text is about: bat, for `Bat (animal)` and for `bat.n.01`."""
        return self._language.spelling(bare_word(text))

    def _ratings_of(self, words: Collection[str], scales: Iterable[str]) -> dict[WordUse, RatingsByScale]:
        """Read the ratings of every stimulus that is about one of some words."""
        texts = [*words, *(text for word in words for text in self._irregular_texts.get(word, ()))]
        table = self._table.filter(is_among(self._table["lower_case"], texts))
        table = table.filter(is_among(table["scale"], scales))
        rows = zip(
            uses_in(table),
            table["scale"].to_pylist(),
            table["rating"].to_pylist(),
            _known_numbers(table, "sd"),
            _known_numbers(table, "n"),
            strict=True,
        )
        ratings: dict[WordUse, RatingsByScale] = defaultdict(dict)
        for stimulus, scale, mean, sd, n in rows:
            ratings[stimulus][scale] = HumanRating(stimulus, mean, sd, n=round(n) if n else None)
        return ratings


def _known_numbers(table: pa.Table, column: str) -> list[float | None]:
    """List a column's numbers, with None for one that is unknown. An older release's table may lack the column."""
    if column not in table.column_names:
        return [None] * len(table)
    return [None if number is None or isnan(number) else number for number in table[column].to_pylist()]
