"""Property norms as a matrix, and their splits."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexiscope.core.store import read_table
from lexiscope.errors import LexiscopeError
from lexiscope.language.english import Lexicon
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

TEST_SHARE = 138 / 538  # the paper's


@dataclass(frozen=True)
class Norms:
    concepts: np.ndarray
    properties: np.ndarray
    frequencies: np.ndarray  # concept by property
    categories: dict[str, str]  # a property's commonest type, where the data set has types
    exclude: Collection[str] = ()  # from evaluation
    test: Sequence[str] | None = None

    def subset(self, keep: np.ndarray) -> "Norms":
        """Some concepts, with no trace of the properties that only the others have."""
        frequencies = self.frequencies[keep]
        used = frequencies.any(axis=0)
        return Norms(self.concepts[keep], self.properties[used], frequencies[:, used], {})

    @property
    def shares(self) -> np.ndarray:
        return self.frequencies / self.frequencies.sum(axis=1, keepdims=True)

    def claims(self) -> list[tuple[str, str]]:
        rows, columns = self.frequencies.nonzero()
        return list(zip(self.concepts[rows].tolist(), map(property_text, self.properties[columns]), strict=True))

    def texts(self, lexicon: Lexicon) -> set[str]:
        return texts_to_encode(map(lexicon.concept, self.concepts.tolist())) | set(map(property_text, self.properties))

    def splits(self, count: int) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Training and test rows by split. They depend on the concepts' names alone, so all models share them."""
        excluded = set(map(normalize, self.exclude))
        rows = {normalize(name): row for row, name in enumerate(self.concepts) if normalize(name) not in excluded}
        usable = np.array(sorted(rows.values()), int)
        if self.test is None:
            size = round(len(usable) * TEST_SHARE)
            tests = [np.sort(np.random.RandomState(seed).permutation(usable)[:size]) for seed in range(count)]
        elif absent := [name for name in self.test if normalize(name) not in rows]:
            raise LexiscopeError(f"These test items are not in the norms: {', '.join(absent[:10])}. Correct `test`.")
        else:
            tests = [np.unique([rows[normalize(name)] for name in self.test])]
        return {str(number): (np.setdiff1d(usable, test), test) for number, test in enumerate(tests)}


def load(path: Path, exclude: Collection[str] = (), test: Sequence[str] | None = None) -> Norms:
    table = read_table(path).to_pydict()
    concepts, rows = np.unique(table["concept"], return_inverse=True)
    properties, columns = np.unique(table["property"], return_inverse=True)
    frequencies = np.zeros((len(concepts), len(properties)), np.float32)
    np.add.at(frequencies, (rows, columns), table["frequency"])
    typed = Counter(pair for pair in zip(table["property"], table["category"], strict=True) if pair[1])
    categories = dict(sorted(typed, key=lambda pair: (typed[pair], pair)))
    norms = Norms(concepts, properties, frequencies, {}).subset(frequencies.sum(axis=1) > 0)
    return replace(norms, categories=categories, exclude=exclude, test=test)


def property_text(name: str) -> str:
    """A property as plain words, without a coding prefix such as `beh_-_`."""
    return normalize(re.sub(r"^[a-z]+_-_", "", name))
