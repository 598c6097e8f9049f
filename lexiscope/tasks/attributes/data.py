"""Labelled triples: does the attribute tell the pivot from the comparison?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.core.store import read_table
from lexiscope.errors import LexiscopeError
from lexiscope.language.english import Lexicon
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

FOLDS = 5
TEST_SHARE = 0.4


class Triple(NamedTuple):
    pivot: str
    comparison: str
    attribute: str


@dataclass(frozen=True)
class Triples:
    triples: list[Triple]
    labels: np.ndarray
    is_test: np.ndarray  # the rest are for validation, on which models are fitted

    def subset(self, rows: np.ndarray) -> "Triples":
        return Triples([self.triples[row] for row in rows], self.labels[rows], self.is_test[rows])

    def claims(self) -> list[tuple[str, str]]:
        return [(t.pivot, t.attribute) for t, label in zip(self.triples, self.labels, strict=True) if label]

    def texts(self, lexicon: Lexicon) -> set[str]:
        concepts = [lexicon.concept(lexicon.concept(word).key) for triple in self.triples for word in triple]
        return texts_to_encode(concepts)

    def folds(self) -> list[tuple[str, np.ndarray, np.ndarray]]:
        """Split, training rows and predicted rows. Validation is predicted out of fold, with folds by attribute."""
        validation = np.flatnonzero(~self.is_test)
        groups = _shuffled_groups([self.triples[row] for row in validation]) % FOLDS
        folds = [("validation", validation[groups != fold], validation[groups == fold]) for fold in np.unique(groups)]
        return [*folds, ("test", validation, np.flatnonzero(self.is_test))]


def _shuffled_groups(triples: Sequence[Triple]) -> np.ndarray:
    attributes, groups = np.unique([normalize(triple.attribute) for triple in triples], return_inverse=True)
    return np.random.RandomState(0).permutation(len(attributes))[groups]


def load(path: Path, test: Sequence[str] | None = None, skip_train: bool = False) -> Triples:
    rows = [row for row in read_table(path).to_pylist() if not (skip_train and row["split"] == "train")]
    triples = [Triple(row["pivot"], row["comparison"], row["attribute"]) for row in rows]
    is_test = np.array([row["split"] == "test" for row in rows])
    if test is not None:
        listed = set(map(normalize, test))
        if absent := sorted(listed - {normalize(word) for triple in triples for word in triple}):
            raise LexiscopeError(f"These test items are in no triple: {', '.join(absent[:10])}. Correct `test`.")
        is_test = np.array([not listed.isdisjoint(map(normalize, triple)) for triple in triples])
    elif not is_test.any():
        groups = _shuffled_groups(triples)
        is_test = groups < TEST_SHARE * groups.max()
    return Triples(triples, np.array([row["label"] for row in rows]), is_test)
