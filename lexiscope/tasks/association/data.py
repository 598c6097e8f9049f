"""Pairs of a cue and a target with their strengths of association, and their two splits.

An item is a word or a WordNet synset. In a pair of items, the cue brings the target to mind. A word's family is all its
senses, forms and spellings, which are held out together.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexiscope.core.holdout import in_listed_families, in_random_families
from lexiscope.core.items import Item, take, texts_of
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.vectors.embedders import texts_to_encode

PAIRS_SPLIT = "pairs"  # tests on new pairs of known items
UNSEEN_SPLIT = "unseen"  # tests on pairs of new items
PAIRS_SEED = 710  # gives the test pairs of the `evocation_emb` project (see docs/reproduction.md)
TEST_SHARE_OF_PAIRS = 0.2
UNSEEN_SHARE_OF_ITEMS = 0.3


class UnlabelledPairs(NamedTuple):
    """Pairs without their strengths, which is what a model is asked about.

    Attributes:
        items: The words or synsets.
        cues: The position of each pair's cue in `items`, shape (pairs,).
        targets: The position of each pair's target in `items`, shape (pairs,).
    """

    items: Sequence[Item]
    cues: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True)
class AssociationOptions:
    """What the config says about one data set of associations.

    Attributes:
        produced_only: Whether it lists all the responses that people gave, so that an unlisted pair is one that
            nobody produced.
        test: Words whose families are held out in the `unseen` split, in place of random ones.
    """

    produced_only: bool = False
    test: list[str] | None = None


@dataclass(frozen=True)
class AssociationPairs:
    """How strongly some cues bring some targets to people's minds. A row is a pair.

    Attributes:
        items: The words or synsets, in alphabetical order.
        cues: The position of each pair's cue in `items`, shape (pairs,).
        targets: The position of each pair's target in `items`, shape (pairs,).
        measures: Arrays of shape (pairs,) by name. There is always `strength`. Where single ratings are known, there
            are also their `raw` mean, their `median`, and the strength's sampling variance, `noise`.
        options: What the config says about the data set.
        is_unseen: A mask of the items that the `unseen` split holds out, shape (items,). Only `splits` needs it.
    """

    items: list[Item]
    cues: np.ndarray
    targets: np.ndarray
    measures: dict[str, np.ndarray]
    options: AssociationOptions = field(default_factory=AssociationOptions)
    is_unseen: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    @property
    def strengths(self) -> np.ndarray:
        """The main measure of each pair, shape (pairs,)."""
        return self.measures["strength"]

    def subset(self, rows: np.ndarray) -> "AssociationPairs":
        """Keep some pairs, with no trace of the items that only the others have, nor of the raters' noise."""
        used_items, (cues, targets) = np.unique([self.cues[rows], self.targets[rows]], return_inverse=True)
        measures = {name: values[rows] for name, values in self.measures.items() if name != "noise"}
        return AssociationPairs(take(self.items, used_items), cues, targets, measures, replace(self.options, test=None))

    def claims(self) -> list[tuple[Item, str]]:
        """List each cue with each target that it evokes."""
        is_evoked = self.strengths > 0
        targets = texts_of(self.items)[self.targets[is_evoked]].tolist()
        return list(zip(take(self.items, self.cues[is_evoked]), targets, strict=True))

    def texts(self, language: Language) -> set[str]:
        """Gather all that the models will ask an encoder for."""
        return texts_to_encode(self.items, language)

    def splits(self) -> list[Split]:
        """Make the split that holds out random pairs, and the one that holds out all the pairs of some items."""
        shuffled_rows = np.arange(len(self.cues))
        np.random.RandomState(PAIRS_SEED).shuffle(shuffled_rows)
        test_size = int(TEST_SHARE_OF_PAIRS * len(shuffled_rows))
        pairs_split = Split(PAIRS_SPLIT, training=shuffled_rows[test_size:], test=shuffled_rows[:test_size])

        has_unseen_cue = self.is_unseen[self.cues[shuffled_rows]]
        has_unseen_target = self.is_unseen[self.targets[shuffled_rows]]
        has_unseen_end = has_unseen_cue | has_unseen_target
        # The words of a user's list are rarely paired with each other, so there one unseen end makes a test pair.
        is_test = (has_unseen_cue & has_unseen_target) if self.options.test is None else has_unseen_end
        unseen_split = Split(UNSEEN_SPLIT, training=shuffled_rows[~has_unseen_end], test=shuffled_rows[is_test])
        return [pairs_split, unseen_split]

    def two_way_rows(self) -> np.ndarray:
        """Find the pairs that were measured in both directions.

        Returns:
            The forward and the backward row of each, shape (two-way pairs, 2). Forward is the direction that the
            data set lists first. Of a pair that it repeats, the last row is taken.
        """
        row_of_pair = {
            pair: row for row, pair in enumerate(zip(self.cues.tolist(), self.targets.tolist(), strict=True))
        }
        rows_of_forward_pair: dict[tuple[int, int], tuple[int, int]] = {}
        for (cue, target), row in row_of_pair.items():
            reverse = (target, cue)
            if cue != target and reverse in row_of_pair and reverse not in rows_of_forward_pair:
                rows_of_forward_pair[cue, target] = (row, row_of_pair[reverse])
        return np.array(list(rows_of_forward_pair.values()), int).reshape(-1, 2)


def load_pairs(table: pa.Table, options: AssociationOptions, language: Language) -> AssociationPairs:
    """Make pairs of a reader's table, with each measure that it has a value for, and choose the unseen items."""
    texts, (cues, targets) = np.unique([table["cue"].to_pylist(), table["target"].to_pylist()], return_inverse=True)
    measure_names = table.drop_columns(["cue", "target"]).column_names
    measures = {name: table[name].to_numpy() for name in measure_names if table[name].null_count < len(table)}
    items = [language.item(text) for text in texts.tolist()]
    # One key stands for a whole family, such as bat, bats and bat.n.01.
    families = [language.family_key(item.text) for item in items]
    if options.test is None:
        is_unseen = in_random_families(families, round(UNSEEN_SHARE_OF_ITEMS * len(items)), seed=0)
    else:
        is_unseen = in_listed_families(families, options.test, language)
    return AssociationPairs(items, cues, targets, measures, options, is_unseen)
