"""Cue-target pairs with their strengths, and their two splits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexiscope.core.holdout import hold_out, with_relatives
from lexiscope.core.items import Item, take, texts_of
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

PAIRS_SEED = 710  # the original project's
TEST_SHARE = 0.2
UNSEEN_SHARE = 0.3


class Links(NamedTuple):
    """Pairs without labels, as positions in `items`."""

    items: Sequence[Item]
    cues: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True)
class Options:
    produced_only: bool = False  # a pair that is not listed was not produced
    test: list[str] | None = None


@dataclass(frozen=True)
class Pairs:
    items: list[Item]  # words or synset names
    cues: np.ndarray  # positions in `items`
    targets: np.ndarray
    measures: dict[str, np.ndarray]  # `strength`, and where the data set has them `raw`, `median` and `noise`
    options: Options = field(default_factory=Options)
    families: list[str] | None = None  # by default, the lemmas

    @property
    def strengths(self) -> np.ndarray:
        return self.measures["strength"]

    def subset(self, rows: np.ndarray) -> "Pairs":
        """Some pairs, with no trace of the items that only the others have. Rater noise is for ceilings alone."""
        used, positions = np.unique([self.cues[rows], self.targets[rows]], return_inverse=True)
        measures = {name: values[rows] for name, values in self.measures.items() if name != "noise"}
        return Pairs(take(self.items, used), positions[0], positions[1], measures, replace(self.options, test=None))

    def claims(self) -> list[tuple[Item, str]]:
        evoked = self.strengths > 0
        targets = texts_of(self.items)[self.targets[evoked]].tolist()
        return list(zip(take(self.items, self.cues[evoked]), targets, strict=True))

    def texts(self, language: Language) -> set[str]:
        return texts_to_encode(self.items, language)

    def held_out(self) -> np.ndarray:
        """With all their senses, forms and spellings."""
        families = self.families or [item.lemma for item in self.items]
        if self.options.test is None:
            return hold_out(families, round(UNSEEN_SHARE * len(self.items)), seed=0)
        names, listed = list(map(normalize, texts_of(self.items))), list(map(normalize, self.options.test))
        if absent := sorted(set(listed) - set(names)):
            raise LexiscopeError(f"These test items are not in the data set: {', '.join(absent[:10])}. Correct `test`.")
        return with_relatives(families, np.isin(names, listed))

    def splits(self) -> list[Split]:
        """`unseen` trains on pairs of some items and tests on pairs of the others."""
        order = np.arange(len(self.cues))
        np.random.RandomState(PAIRS_SEED).shuffle(order)
        size = int(TEST_SHARE * len(order))
        held_out = self.held_out()
        ends_held_out = held_out[self.cues[order]].astype(int) + held_out[self.targets[order]]
        # A user's own list is rarely closed under association, so there one listed end makes a test pair.
        unseen = ends_held_out >= (2 if self.options.test is None else 1)
        return [Split("pairs", order[size:], order[:size]), Split("unseen", order[ends_held_out == 0], order[unseen])]

    def two_way(self) -> np.ndarray:
        """Rows (forward, backward) of each pair rated both ways: oriented as first seen, last row of a repeat."""
        last = {pair: row for row, pair in enumerate(zip(self.cues.tolist(), self.targets.tolist(), strict=True))}
        found: dict[tuple[int, int], tuple[int, int]] = {}
        for (cue, target), row in last.items():
            if cue != target and (target, cue) in last and (target, cue) not in found:
                found[cue, target] = row, last[target, cue]
        return np.array(list(found.values()), int).reshape(-1, 2)


def load(table: pa.Table, options: Options, language: Language) -> Pairs:
    texts, positions = np.unique([table["cue"].to_pylist(), table["target"].to_pylist()], return_inverse=True)
    measures = {name: table[name].to_numpy() for name in table.column_names[2:] if table[name].null_count < len(table)}
    items, families = list(map(language.item, texts.tolist())), list(map(language.family, texts.tolist()))
    return Pairs(items, positions[0], positions[1], measures, options, families)
