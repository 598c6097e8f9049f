"""Ratings as a matrix of words by scales, and its folds for cross-validation.

An item is a rated word, resolved to its sense. A word's family is all its senses, forms and spellings, which are held
out together.
"""

from dataclasses import dataclass
from itertools import starmap

import numpy as np
import pyarrow as pa

from lexiscope.core.holdout import in_listed_families
from lexiscope.core.items import Item, WordUse, take
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.tasks.ratings.descriptions import Descriptions
from lexiscope.vectors.embedders import texts_to_encode


@dataclass(frozen=True)
class RatingsOptions:
    """What the config says about testing on one data set of ratings.

    Attributes:
        test: Words whose families are the test items of a single fold, in place of cross-validation.
    """

    test: list[str] | None = None


@dataclass(frozen=True)
class Ratings:
    """People's mean ratings of some words on some scales.

    Attributes:
        items: The words as people were given them. Two that differ only in case, sentence or part of speech are
            two items.
        scales: The scales' names.
        values: The mean ratings, shape (items, scales). A missing one is NaN.
        families: For each item, a name that all senses, forms and spellings of its word share, shape (items,).
        noise: The sampling variance of each mean, shape (items, scales). Only the noise ceiling reads it.
        is_fixed_test: A mask of the items that the config's `test` holds out, or None for cross-validation.
        descriptions: The items as the model under test sees them, where that has been worked out already.
    """

    items: list[Item]
    scales: list[str]
    values: np.ndarray
    families: np.ndarray
    noise: np.ndarray | None = None
    is_fixed_test: np.ndarray | None = None
    descriptions: Descriptions | None = None

    def subset(self, rows: np.ndarray) -> "Ratings":
        """Keep some items, with all the scales."""
        descriptions = self.descriptions.subset(rows) if self.descriptions else None
        items = take(self.items, rows)
        return Ratings(items, self.scales, self.values[rows], self.families[rows], descriptions=descriptions)

    def claims(self) -> list[tuple[Item, str]]:
        """List no claims, since a knowledge source has no numbers with which to restate ratings."""
        return []

    def texts(self, language: Language) -> set[str]:
        """Gather all that the models will ask an encoder for."""
        return texts_to_encode(self.items, language) | set(map(text_shown_to_raters, self.items))

    def family_groups(self, count: int) -> np.ndarray:
        """Deal the families out at random into `count` groups, and give each item's group, shape (items,)."""
        families, family_numbers = np.unique(self.families, return_inverse=True)
        shuffled_numbers = np.random.RandomState(0).permutation(len(families))
        return shuffled_numbers[family_numbers] % count

    def splits(self, folds: int) -> list[Split]:
        """Make the folds of a cross-validation by family, or the single fold that the config fixes."""
        if self.is_fixed_test is not None:
            test_masks = [self.is_fixed_test]
        else:
            fold_of_item = self.family_groups(folds)
            test_masks = [fold_of_item == fold for fold in range(folds)]
        return [
            Split(str(fold), np.flatnonzero(~is_test), np.flatnonzero(is_test))
            for fold, is_test in enumerate(test_masks)
        ]


def text_shown_to_raters(item: Item) -> str:
    """Write a word as raters are shown it, with any hint at its sense in brackets, as in "bat (animal)".

    The hint is the cue that the data set gave, or a synonym or hypernym that stands in for one.
    """
    return f"{item.word} ({item.hint})" if item.hint else item.word


def uses_in(table: pa.Table) -> list[WordUse]:
    """List the word that each row of a table of ratings is about, with its sentence and its part of speech."""
    return list(map(WordUse, table["word"].to_pylist(), table["sentence"].to_pylist(), table["pos"].to_pylist()))


def load_ratings(table: pa.Table, options: RatingsOptions, language: Language) -> Ratings:
    """Make a matrix of a reader's table, which has a row for each word and scale.

    The matrix has a row for each distinct use, which is a word with its sentence and part of speech, if it has them.
    """
    rated_uses = list(zip(*table.select(["word", "sentence", "pos"]).to_pydict().values(), strict=True))
    rated_scales = table["scale"].to_pylist()
    distinct_uses = sorted(set(rated_uses), key=repr)  # since a missing sentence cannot be compared with a text
    uses = list(starmap(WordUse, distinct_uses))
    scales = list(dict.fromkeys(rated_scales))

    row_of_use = {use: row for row, use in enumerate(distinct_uses)}
    column_of_scale = {scale: column for column, scale in enumerate(scales)}
    rows = [row_of_use[use] for use in rated_uses]
    columns = [column_of_scale[scale] for scale in rated_scales]
    values = np.full((len(uses), len(scales)), np.nan)
    values[rows, columns] = table["rating"].to_numpy()
    noise = np.full_like(values, np.nan)
    noise[rows, columns] = table["noise"].to_numpy()

    # Each use becomes an item in its likeliest sense.
    items = [disambiguation.item for disambiguation in language.disambiguate(uses)]
    families = [language.family_key(use.text) for use in uses]
    # A word in `options.test` holds out every item of its family.
    is_fixed_test = None if options.test is None else in_listed_families(families, options.test, language)
    return Ratings(items, scales, values, np.array(families), noise, is_fixed_test)
