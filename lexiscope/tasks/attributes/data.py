"""Labelled triples: does the attribute tell the pivot from the comparison?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexiscope.core.items import Item, take
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

FOLDS = 5
TEST_SHARE = 0.4


class Triple(NamedTuple):
    pivot: Item
    comparison: Item
    attribute: Item

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.pivot.text, self.comparison.text, self.attribute.text


@dataclass(frozen=True)
class Options:
    test: list[str] | None = None
    skip_train: bool = False


@dataclass(frozen=True)
class Triples:
    triples: list[Triple]
    labels: np.ndarray
    is_test: np.ndarray  # the rest are for validation, on which models are fitted

    @property
    def items(self) -> list[Item]:
        return sorted({item for triple in self.triples for item in triple}, key=lambda item: item.text)

    def subset(self, rows: np.ndarray) -> "Triples":
        return Triples(take(self.triples, rows), self.labels[rows], self.is_test[rows])

    def claims(self) -> list[tuple[Item, str]]:
        return [(t.pivot, t.attribute.text) for t, label in zip(self.triples, self.labels, strict=True) if label]

    def texts(self, language: Language) -> set[str]:
        return texts_to_encode((item.canonical for item in self.items), language)

    def splits(self) -> list[Split]:
        """Validation is predicted out of fold, with folds by attribute."""
        validation = np.flatnonzero(~self.is_test)
        groups = _shuffled_groups(take(self.triples, validation)) % FOLDS
        folds = [Split("validation", validation[groups != n], validation[groups == n]) for n in np.unique(groups)]
        return [*folds, Split("test", validation, np.flatnonzero(self.is_test))]


def _shuffled_groups(triples: Sequence[Triple]) -> np.ndarray:
    attributes, groups = np.unique([triple.attribute.lemma for triple in triples], return_inverse=True)
    return np.random.RandomState(0).permutation(len(attributes))[groups]


def load(table: pa.Table, options: Options, language: Language) -> Triples:
    rows = [row for row in table.to_pylist() if not (options.skip_train and row["split"] == "train")]
    triples = [Triple(*(language.item(row[part]) for part in Triple._fields)) for row in rows]
    is_test = np.array([row["split"] == "test" for row in rows])
    if options.test is not None:
        listed = set(map(normalize, options.test))
        if absent := sorted(listed - {normalize(word) for triple in triples for word in triple.texts}):
            raise LexiscopeError(f"These test items are in no triple: {', '.join(absent[:10])}. Correct `test`.")
        is_test = np.array([not listed.isdisjoint(map(normalize, triple.texts)) for triple in triples])
    elif not is_test.any():
        groups = _shuffled_groups(triples)
        is_test = groups < TEST_SHARE * groups.max()
    return Triples(triples, np.array([row["label"] for row in rows]), is_test)
