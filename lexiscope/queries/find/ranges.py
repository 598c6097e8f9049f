"""The criteria of `find --where` and `--pos`: ranges of word measures and of ratings, and a part of speech."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.queries.find.conditions import Condition
from lexiscope.queries.find.judgement import Judgement, unknown_word
from lexiscope.queries.find.pool import Pool
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import pos_code
from lexiscope.queries.ratings.known_scale import KnownScale, KnownValue, rating_columns
from lexiscope.queries.ratings.scales import RatedScale, chosen_scales, scales_called
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.queries.word_measures import WORD_MEASURES, WordMeasure

COUNTED_MEASURES = ("length", "frequency")  # a word list keeps these for all its words


@dataclass(frozen=True)
class CountedRange:
    """A range of one of the `COUNTED_MEASURES`."""

    name: str
    conditions: Sequence[Condition]

    def narrow(self, pool: Pool) -> None:
        """Measure each word as it is written, without its cue."""
        all_values = pool.word_list.lengths if self.name == "length" else pool.word_list.frequencies
        pool.columns[self.name] = all_values[pool.rows]
        pool.keep(all_hold(self.conditions, pool.columns[self.name]))


@dataclass(frozen=True)
class MeasuredRange:
    """A range of a word measure that takes too long to work out for every word, or that some words lack."""

    run: Run
    measure: WordMeasure
    conditions: Sequence[Condition]

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        """Measure each word as it is written, without its cue."""
        values = self.measure.cells(self.run, [self.run.language.item(word.use.text).word for word in words])
        for word, value in zip(words, values, strict=True):
            if value is None:
                yield unknown_word(f"The {self.measure.description} of '{word.use.text}' is not known.")
            else:
                yield Judgement(bool(all_hold(self.conditions, np.array(value))), {self.measure.name: value})


class PartOfSpeech:
    """Words whose sense is in one part of speech. For a word alone, that is its ordinary sense."""

    def __init__(self, run: Run, name: str) -> None:
        self.code = pos_code(name)
        run.english()  # no other language has senses

    def narrow(self, pool: Pool) -> None:
        pool.keep(np.array([self.includes(word.item) for word in pool.words()], bool))

    def includes(self, item: Item) -> bool:
        return item.sense is not None and item.sense.pos == self.code


class RatingRange:
    """A range of ratings on one scale.

    Attributes:
        scale: The scale, across all the data sets that the name and the choice allow.
        conditions: What a word's value on it must meet.
    """

    def __init__(
        self, run: Run, choice: ModelChoice, name: str, conditions: Sequence[Condition], *, predicted: bool = False
    ) -> None:
        choice = choice.for_task(run, "ratings")
        self.scale = KnownScale(run, scales_called(name, chosen_scales(run, choice), WORD_MEASURES), choice)
        self.conditions = conditions
        self._name = name
        self._goes_by_model = predicted
        if predicted and not self.scale.unit.is_modelled:
            raise self.scale.unit.without_model_error()

    def unit_note(self) -> str | None:
        """Say which unit the range is read in, if the run has the scale in another too."""
        return unit_note(self._name, self.scale)

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        """Judge each word by people's rating where there is one, and else by the prediction."""
        items = [word.item for word in words]
        uses = [word.use for word in words]
        known_values = self.scale.predicted(items) if self._goes_by_model else self.scale.best(items, uses)
        are_in_range = all_hold(self.conditions, np.array([known.value if known else np.nan for known in known_values]))
        for use, known, is_in_range in zip(uses, known_values, are_in_range, strict=True):
            if known is None:
                yield unknown_word(f"'{use.text}' has no rating of {self._name}, and none can be predicted.")
            else:
                yield Judgement(passes=bool(is_in_range), columns=self._columns(known))

    def _columns(self, known: KnownValue) -> Record:
        return rating_columns(self._name, known) | {f"{self._name}_unit": self.scale.dataset}


def unit_note(name: str, scale: KnownScale) -> str | None:
    """Say which unit a user's name for a scale stands for, if the run has the scale in another too."""
    conversions = scale.human_scales
    in_other_units = [other for other in scale.others if not (other in conversions and conversions[other].keeps_values)]
    if not in_other_units:
        return None
    alternatives = [f"For that of {_with_range(other)}, write {other.full_name}." for other in in_other_units]
    return " ".join([f"{name} is read in the unit of {_with_range(scale.unit)}.", *alternatives])


def _with_range(scale: RatedScale) -> str:
    ratings = scale.dataset.all_ratings(scale.name)
    return f"{scale.dataset.name} ({ratings.min():.3g} to {ratings.max():.3g})"


def all_hold(conditions: Sequence[Condition], values: np.ndarray) -> np.ndarray:
    """Say of each of some values whether it meets all the conditions."""
    return np.all([condition.holds(values) for condition in conditions], axis=0)
