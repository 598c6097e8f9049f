"""The things by which a design selects and matches words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from lexiscope.core.items import POS_NAMES, Item
from lexiscope.core.protocols import Language
from lexiscope.core.store import is_among, numpy_array, read_table
from lexiscope.errors import LexiscopeError, check_known
from lexiscope.language.words import normalize
from lexiscope.queries.batches import despite_missing_encoder
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.ranges import PartOfSpeech, unit_note
from lexiscope.queries.find.word_list import ListedWord
from lexiscope.queries.ratings.known_scale import KnownScale
from lexiscope.queries.rows import Source
from lexiscope.queries.word_measures import FREQUENCY, OLD20, WordMeasure
from lexiscope.sources.tables.table import NUMBER

MISSING_CELLS = ("NA", "N/A", "#N/A", "NAN", "NULL", "-", ".")


def column_name(name: str) -> str:
    """Make a name into one that PsychoPy takes for a variable: no spaces or punctuation, and no digit at its start."""
    identifier = re.sub(r"\W+", "_", name).strip("_")
    return identifier if identifier[:1].isalpha() else f"column_{identifier}"


class Value(NamedTuple):
    """A word's value on a measure and, if people or a model gave it, where it comes from."""

    number: float
    source: Source | None = None
    dataset: str | None = None


class Effort(IntEnum):
    """How a measure's values are got, from the quickest way to the slowest."""

    READ = 1
    LOOKED_UP = 2
    SEARCHED = 3
    MODELLED = 4


class Measure(ABC):
    """A number for each word.

    Attributes:
        name: Its name in conditions.
        is_yes_or_no: Whether it is 1 for the words of some kind and 0 for the others, and so gets no column.
        effort: How long its values take. The quicker measures are the first to weed words out.
    """

    is_yes_or_no = False
    effort = Effort.LOOKED_UP

    def __init__(self, name: str, pool: WordPool) -> None:
        self.name = name
        self.pool = pool

    @property
    def column(self) -> str:
        return column_name(self.name)

    @cached_property
    def preview(self) -> np.ndarray:
        """The value of every word of the pool, as far as its spelling tells at once, and otherwise NaN."""
        return np.full(len(self.pool), np.nan)

    @property
    def is_known(self) -> np.ndarray:
        """Whether each word of the pool may have a value without a prediction."""
        return np.ones(len(self.pool), bool)

    @property
    def is_predictable(self) -> np.ndarray:
        """Whether a model may give each word of the pool a value."""
        return np.zeros(len(self.pool), bool)

    @abstractmethod
    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        """Give each word's value in its sense, or None."""

    def likeliest_first(self, rows: np.ndarray) -> np.ndarray:
        """Order the rows that are still to be predicted, so that those likeliest to be of a kind come first."""
        return rows


class FormMeasure(Measure):
    """A measure of a word as it is written, such as its length."""

    def __init__(self, measure: WordMeasure, pool: WordPool) -> None:
        super().__init__(measure.name, pool)
        self.word_measure = measure
        self._measured: dict[str, float | None] = {}  # several cells examine the same words
        self.effort = Effort.SEARCHED if measure is OLD20 else Effort.READ

    @cached_property
    def preview(self) -> np.ndarray:
        pool = self.pool
        if self.word_measure is FREQUENCY:
            return pool.frequencies
        if self.word_measure is OLD20:  # the whole dictionary would take ten seconds
            return super().preview
        return self.word_measure.of(pool.run, pool.spellings)

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        new = [word.written for word in words if word.written not in self._measured]
        self._measured.update(zip(new, self.word_measure.cells(self.pool.run, new), strict=True))
        return [None if (number := self._measured[word.written]) is None else Value(number) for word in words]


class Rating(Measure):
    """People's rating on a scale from any data set, or else the prediction."""

    def __init__(self, name: str, scale: KnownScale, pool: WordPool) -> None:
        super().__init__(name, pool)
        self.scale = scale

    @cached_property
    def preview(self) -> np.ndarray:
        pool = self.pool
        numbers = self.scale.of_words(pool.spellings)
        words = pool.resolve(pool.rows_with_senses())
        for word, value in zip(words, self.values(words, may_predict=False), strict=True):
            numbers[word.position] = value.number if value else np.nan
        return numbers

    @property
    def is_known(self) -> np.ndarray:
        return ~np.isnan(self.preview)

    @property
    def is_predictable(self) -> np.ndarray:
        return self.pool.is_predictable & self.scale.unit.is_modelled

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        look_up = self.scale.best if may_predict else self.scale.rated

        def values_of(batch: Sequence[ListedWord]) -> list[Value | None]:
            known_values = look_up([word.item for word in batch], [word.use for word in batch])
            return [Value(*known) if known else None for known in known_values]

        return despite_missing_encoder(words, values_of, lambda _word, _error: None)

    def unit_note(self) -> str | None:
        return unit_note(self.name, self.scale)


class OwnColumn(Measure):
    """A column of numbers in the user's file of words."""

    def __init__(self, name: str, header: str, pool: WordPool) -> None:
        super().__init__(name, pool)
        self.header = header
        self._cells = pool.column(header)

    @cached_property
    def preview(self) -> np.ndarray:
        return np.array([self._number(row) for row in range(len(self._cells))])

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        numbers = self.preview[[word.position for word in words]].tolist()
        return [None if np.isnan(number) else Value(number) for number in numbers]

    def _number(self, row: int) -> float:
        text = str(self._cells[row])
        if self._cells[row] is None or text.upper() in MISSING_CELLS:
            return np.nan
        if not NUMBER.fullmatch(text):
            raise LexiscopeError(
                f"The column {self.name} has '{text}' for the word '{self.pool.spellings[row]}', which is no number."
            )
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))


class OwnCategory(Measure):
    """Whether a column of the user's file has a certain text."""

    is_yes_or_no = True

    def __init__(self, column: str, wanted: str, pool: WordPool) -> None:
        super().__init__(f"{column} '{wanted}'", pool)
        texts = [normalize(str(cell or "")) for cell in pool.column(column)]
        check_known(column, normalize(wanted), dict.fromkeys(filter(None, texts)))
        self._is_wanted = np.array(texts) == normalize(wanted)

    @cached_property
    def preview(self) -> np.ndarray:
        return self._is_wanted.astype(float)

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        return [Value(float(self._is_wanted[word.position])) for word in words]


class WordClass(Measure):
    """Whether a word's sense is in a part of speech, and for a word of the dictionary, whether its use is too."""

    is_yes_or_no = True
    effort = Effort.READ

    def __init__(self, pos: str, pool: WordPool) -> None:
        self._part_of_speech = PartOfSpeech(pool.run, pos)
        super().__init__(f"{POS_NAMES[self._part_of_speech.code]}s", pool)

    @cached_property
    def preview(self) -> np.ndarray:
        pool = self.pool
        entries = read_table(pool.run.folder.wordnet.words, ["word", "pos"])
        lemmas = entries["word"].filter(is_among(entries["pos"], [self._part_of_speech.code]))
        # A user's word may be an inflected form, which WordNet does not list.
        may_be = numpy_array(pc.is_in(pool.spelling_array, value_set=lemmas)) | bool(pool.questions)
        return np.where(may_be, np.nan, 0)

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        return [Value(float(self._includes(word.item))) for word in words]

    def _includes(self, item: Item) -> bool:
        if not self._part_of_speech.includes(item):
            return False
        is_users_word = bool(self.pool.questions)
        return is_users_word or dominant_pos(item.lemma, self.pool.run.language) == self._part_of_speech.code


def dominant_pos(lemma: str, language: Language) -> str | None:
    """Give a word's only part of speech, or the one that most of its tagged uses have. That of pounce is in doubt."""
    uses = {entry.pos: sum(entry.counts) for entry in language.entries(lemma)}
    return next((pos for pos, count in uses.items() if len(uses) == 1 or count > sum(uses.values()) / 2), None)
