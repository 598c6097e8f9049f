"""The judgements that a model is trained on, as a matrix of concepts by properties.

An item is a word resolved to its sense, and a concept is an item that people judged. A predicate is a property parsed
from its wording. All wordings of a property share a key, so a key has a column for each data set that asked about it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE, JudgedProperty, Judgements, is_clear
from lexiscope.tasks.verification.predicates import Predicate

FALSE_PAIRS_PER_TRUE = 2


class Examples(NamedTuple):
    """A sample of the clear judgements. Each array has the shape (examples,)."""

    rows: np.ndarray
    columns: np.ndarray
    is_true: np.ndarray
    weights: np.ndarray  # which undo the sample's preference for true pairs
    dataset_sizes: np.ndarray  # the number of clear judgements in the example's data set

    def where(self, selection: np.ndarray) -> "Examples":
        return Examples(*(array[selection] for array in self))


@dataclass(frozen=True)
class JudgedGrid:
    """Concepts and properties, with the truth of each pair."""

    items: list[Item]
    properties: list[JudgedProperty]
    truth: np.ndarray  # of each property's affirmative, from 0 to 1 or NaN, (concepts, properties)

    @classmethod
    def of(cls, data: Judgements) -> "JudgedGrid":
        return cls(data.items, data.properties, data.grid())

    @cached_property
    def predicates(self) -> list[Predicate]:
        return [judged.predicate for judged in self.properties]

    @cached_property
    def columns_by_key(self) -> dict[str, list[int]]:
        return dict(map_reduce(range(len(self.predicates)), lambda column: self.predicates[column].key))

    @cached_property
    def base_rates(self) -> np.ndarray:
        """Each property's mean truth over the concepts that were judged on it, of shape (properties,)."""
        return np.nanmean(self.truth, axis=0)

    @cached_property
    def _rows_by_lemma(self) -> dict[str, list[int]]:
        return dict(map_reduce(range(len(self.items)), lambda row: self.items[row].lemma))

    def rows_of_word(self, item: Item) -> list[int]:
        """Find the concepts that have an item's word, in any sense."""
        return self._rows_by_lemma.get(item.lemma, [])

    def rows_meant_by(self, item: Item, language: Language) -> list[int]:
        """Find the concepts that have an item's word in its sense or, failing that, in a shade of it."""
        rows = self.rows_of_word(item)
        in_same_sense = [row for row in rows if item.sense and self.items[row].sense_name == item.sense_name]
        return in_same_sense or [row for row in rows if language.are_related(item, self.items[row])]

    def same_property(self, predicates: Sequence[Predicate]) -> csr_array:
        """Give a matrix (predicates, properties), with 1 at the columns that have each predicate's key."""
        columns = [self.columns_by_key.get(predicate.key, []) for predicate in predicates]
        return indicator_rows(columns, len(self.properties))

    def in_judged_wording(self, predicates: Sequence[Predicate]) -> list[Predicate]:
        """Word each judged property as its first data set does. Its vectors are then stored, and always the same."""
        first_columns = [self.columns_by_key.get(predicate.key, [None])[0] for predicate in predicates]
        return [
            predicate if column is None else self.predicates[column]
            for predicate, column in zip(predicates, first_columns, strict=True)
        ]

    def filled_truth(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Give a block of the truth, with the property's base rate where nobody judged."""
        block = self.truth[rows][:, columns]
        return np.where(np.isnan(block), self.base_rates[columns], block)

    def with_judgements(self, profiles: np.ndarray, items: Sequence[Item], language: Language) -> np.ndarray:
        """Copy some items' predicted profiles (items, properties), with people's judgements wherever they have any."""
        profiles = profiles.copy()
        for profile, item in zip(profiles, items, strict=True):
            for judgements in self.truth[self.rows_meant_by(item, language)]:
                np.copyto(profile, judgements, where=~np.isnan(judgements))
        return profiles

    def topic_folds(self, count: int) -> np.ndarray:
        """Deal the topics out to some folds at random, and give each property's fold."""
        topics, topic_of_property = np.unique([judged.topic for judged in self.properties], return_inverse=True)
        return np.random.default_rng(0).permutation(len(topics))[topic_of_property] % count

    def examples(self, count: int) -> Examples:
        """Draw about `count` clear judgements, equally from each data set that has enough, preferring true ones."""
        rows, columns = np.nonzero(is_clear(self.truth))
        is_true = self.truth[rows, columns] >= LEAST_TRUTH_OF_TRUE
        _, dataset_of_column = np.unique([judged.dataset for judged in self.properties], return_inverse=True)
        dataset_of_pair = dataset_of_column[columns]
        dataset_sizes = np.bincount(dataset_of_pair)[dataset_of_pair]
        share_of_false_kept = min(FALSE_PAIRS_PER_TRUE * is_true.sum() / (~is_true).sum(), 1)
        preferences = np.where(is_true, 1, share_of_false_kept)
        chances = preferences / dataset_sizes
        chances *= count / chances.sum()
        is_drawn = np.random.default_rng(0).random(len(rows)) < chances
        # Where every true pair is drawn, they are preferred by less than was meant.
        weights = np.minimum(chances / preferences, 1) / np.minimum(chances, 1)
        return Examples(rows, columns, is_true, weights, dataset_sizes).where(is_drawn)


def indicator_rows(columns_of_rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """Make a sparse matrix with 1 at the listed columns of each row."""
    row_starts = np.cumsum([0, *map(len, columns_of_rows)])
    columns = np.array([column for its_columns in columns_of_rows for column in its_columns], int)
    return csr_array((np.ones(len(columns), np.float32), columns, row_starts), shape=(len(columns_of_rows), width))
