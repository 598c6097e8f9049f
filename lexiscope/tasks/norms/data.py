"""Property norms as a matrix, and their splits."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from lexiscope.core.holdout import hold_out, with_relatives
from lexiscope.core.items import Item, take
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

TEST_SHARE = 138 / 538  # the paper's
# The paper's vectors lacked these, so its figures are for the other 538.
LEFT_OUT_OF_MCRAE = ["armour", "axe", "dunebuggy"]


@dataclass(frozen=True)
class Options:
    exclude: list[str] = field(default_factory=list)  # from evaluation
    test: list[str] | None = None
    most_splits: int | None = None


@dataclass(frozen=True)
class Norms:
    items: list[Item]  # the concepts
    properties: np.ndarray
    frequencies: csr_array  # concept by property
    categories: dict[str, str] = field(default_factory=dict)  # a property's commonest type, where there are types
    options: Options = field(default_factory=Options)
    families: list[str] | None = None  # by default, the lemmas

    def subset(self, rows: np.ndarray) -> "Norms":
        """Some concepts, with no trace of the properties that only the others have."""
        frequencies = self.frequencies[rows]
        used = np.unique(frequencies.indices)
        return Norms(take(self.items, rows), self.properties[used], frequencies[:, used])

    @property
    def shares(self) -> csr_array:
        shares = self.frequencies.copy()
        shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
        return shares

    @property
    def roots(self) -> csr_array:
        """From 0 to 1. The square root keeps the few properties that everyone lists from drowning the rest."""
        return (self.frequencies / self.frequencies.max()).sqrt().astype(np.float32)

    @property
    def holds(self) -> csr_array:
        """1 where a concept has a property."""
        return self.frequencies.sign()

    def claims(self) -> list[tuple[Item, str]]:
        rows, columns = self.frequencies.nonzero()
        return list(zip(take(self.items, rows), map(property_text, self.properties[columns]), strict=True))

    def texts(self, language: Language) -> set[str]:
        return texts_to_encode(self.items, language) | set(map(property_text, self.properties))

    def splits(self, count: int) -> list[Split]:
        """They depend on the concepts' names alone, so all models share them."""
        excluded, listed = set(map(normalize, self.options.exclude)), self.options.test
        names = [normalize(item.text) for item in self.items]
        for name in sorted(excluded.difference(names, LEFT_OUT_OF_MCRAE)):
            raise LexiscopeError(unknown_name("concept in `exclude`", name, names))
        rows = {name: row for row, name in enumerate(names) if name not in excluded}
        usable = np.array(sorted(rows.values()), int)
        families = take(self.families or [item.lemma for item in self.items], usable)
        if listed is None:
            count = min(count, self.options.most_splits or count)
            size = round(len(usable) * TEST_SHARE)
            tests = [hold_out(families, size, seed) for seed in range(count)]
        elif absent := [name for name in listed if normalize(name) not in rows]:
            raise LexiscopeError(f"These test items are not in the norms: {', '.join(absent[:10])}. Correct `test`.")
        else:
            tests = [np.isin(usable, [rows[normalize(name)] for name in listed])]
        return [
            Split(str(number), usable[~with_relatives(families, test)], usable[test])
            for number, test in enumerate(tests)
        ]


def frequency_matrix(table: pa.Table) -> tuple[np.ndarray, np.ndarray, csr_array]:
    """The concepts, the properties, and how many people listed each for each."""
    concepts, rows = np.unique(table["concept"].to_pylist(), return_inverse=True)
    properties, columns = np.unique(table["property"].to_pylist(), return_inverse=True)
    frequencies = csr_array((table["frequency"].to_pylist(), (rows, columns)), dtype=np.float32)
    frequencies.eliminate_zeros()
    return concepts, properties, frequencies


def load(table: pa.Table, options: Options, language: Language) -> Norms:
    concepts, properties, frequencies = frequency_matrix(table)
    types = zip(table["property"].to_pylist(), table["category"].to_pylist(), strict=True)
    typed = Counter(pair for pair in types if pair[1])
    categories = dict(sorted(typed, key=lambda pair: (typed[pair], pair)))
    norms = Norms(language.items(concepts.tolist()), properties, frequencies).subset(
        np.flatnonzero(frequencies.sum(axis=1))
    )
    return replace(
        norms, categories=categories, options=options, families=[language.family(item.text) for item in norms.items]
    )


def property_text(name: str) -> str:
    """A property as plain words, without a coding prefix such as `beh_-_`."""
    return normalize(re.sub(r"^[a-z]+_-_", "", name))
