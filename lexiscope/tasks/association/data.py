"""Cue-target pairs with their strengths, and their two splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexiscope.core.store import read_table
from lexiscope.errors import LexiscopeError
from lexiscope.language.english import Lexicon
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

PAIRS_SEED = 710  # the original project's
TEST_SHARE = 0.2
UNSEEN_SHARE = 0.3


@dataclass(frozen=True)
class Pairs:
    items: np.ndarray  # words or synset names
    cues: np.ndarray  # positions in `items`
    targets: np.ndarray
    measures: dict[str, np.ndarray]  # `strength`, and where the data set has them `raw`, `median` and `noise`
    produced_only: bool = False
    test: Sequence[str] | None = None

    @property
    def strengths(self) -> np.ndarray:
        return self.measures["strength"]

    def subset(self, rows: np.ndarray) -> "Pairs":
        """Some pairs, with no trace of the items that only the others have. Rater noise is for ceilings alone."""
        used, positions = np.unique([self.cues[rows], self.targets[rows]], return_inverse=True)
        measures = {name: values[rows] for name, values in self.measures.items() if name != "noise"}
        return replace(
            self,
            items=self.items[used],
            cues=positions[0],
            targets=positions[1],
            measures=measures,
            test=None,
        )

    def claims(self) -> list[tuple[str, str]]:
        evoked = self.strengths > 0
        return list(zip(self.items[self.cues[evoked]].tolist(), self.items[self.targets[evoked]].tolist(), strict=True))

    def texts(self, lexicon: Lexicon) -> set[str]:
        return texts_to_encode(map(lexicon.concept, self.items.tolist()))

    def held_out(self) -> np.ndarray:
        if self.test is None:
            return np.random.RandomState(0).permutation(len(self.items)) < round(UNSEEN_SHARE * len(self.items))
        names, listed = list(map(normalize, self.items)), list(map(normalize, self.test))
        if absent := sorted(set(listed) - set(names)):
            raise LexiscopeError(f"These test items are not in the data set: {', '.join(absent[:10])}. Correct `test`.")
        return np.isin(names, listed)

    def splits(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Training and test rows. `unseen` trains on pairs of some items and tests on pairs of the others."""
        order = np.arange(len(self.cues))
        np.random.RandomState(PAIRS_SEED).shuffle(order)
        size = int(TEST_SHARE * len(order))
        held_out = self.held_out()
        ends_held_out = held_out[self.cues[order]].astype(int) + held_out[self.targets[order]]
        # A user's own list is rarely closed under association, so there one listed end makes a test pair.
        unseen = ends_held_out >= (2 if self.test is None else 1)
        return {"pairs": (order[size:], order[:size]), "unseen": (order[ends_held_out == 0], order[unseen])}

    def two_way(self) -> np.ndarray:
        """Rows (forward, backward) of each pair rated both ways: oriented as first seen, last row of a repeat."""
        last = {pair: row for row, pair in enumerate(zip(self.cues.tolist(), self.targets.tolist(), strict=True))}
        found: dict[tuple[int, int], tuple[int, int]] = {}
        for (cue, target), row in last.items():
            if cue != target and (target, cue) in last and (target, cue) not in found:
                found[cue, target] = row, last[target, cue]
        return np.array(list(found.values()), int).reshape(-1, 2)


def load(path: Path, produced_only: bool = False, test: Sequence[str] | None = None) -> Pairs:
    table = read_table(path)
    items, positions = np.unique([table["cue"].to_pylist(), table["target"].to_pylist()], return_inverse=True)
    measures = {name: table[name].to_numpy() for name in table.column_names[2:] if table[name].null_count < len(table)}
    return Pairs(items, positions[0], positions[1], measures, produced_only, test)
