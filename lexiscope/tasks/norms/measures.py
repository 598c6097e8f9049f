"""The usual measures of concepts, from human norms or from predicted probabilities."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.matrices import unit_rows

RELATED_WEIGHT = 3  # most pairs share nothing, and would pull down the related ones that studies are about
SURE = 10  # properties


class Measures(NamedTuple):
    features: float | None = None  # how many properties people list
    distinctiveness: float | None = None  # the mean over those of 1 / the number of concepts that have it


def human_measures(frequencies: csr_array) -> np.ndarray:
    """A row for each concept."""
    holds = frequencies.sign()
    counts = holds.sum(axis=1)
    return np.column_stack([counts, holds @ (1 / np.maximum(holds.sum(axis=0), 1)) / np.maximum(counts, 1)])


def unit_norms(frequencies: csr_array) -> csr_array:
    unit = frequencies.astype(float)
    unit.data /= np.repeat(np.sqrt((unit * unit).sum(axis=1)), np.diff(unit.indptr))
    return unit


@dataclass(frozen=True)
class Calibration:
    """Regressions from probabilities to the human measures.

    They are needed because a prediction is smoother than a concept's norms, and lacks the properties that only it has.
    """

    rarity: np.ndarray  # by property: 1 / the number of concepts that would have it
    usual: np.ndarray  # by property: its mean root frequency where it is listed
    for_measures: np.ndarray
    for_overlap: np.ndarray

    @classmethod
    def fit(cls, roots: csr_array, rows: np.ndarray, chances: np.ndarray) -> "Calibration":
        """`chances` are for some rows of `roots`, and were predicted without them."""
        holders = roots.sign().sum(axis=0)
        unfitted = cls(1 / (holders + 1), roots.sum(axis=0) / holders, np.empty(0), np.empty(0))
        for_measures = np.linalg.lstsq(unfitted._of_concepts(chances), human_measures(roots)[rows])[0]
        human, pairs = unit_norms((roots * roots)[rows]), np.triu_indices(len(rows), 1)
        cosines = np.array([(own @ own.T)[pairs] for own in unfitted._profiles(chances)])
        overlaps = (human @ human.T).toarray()[pairs]
        weights = np.sqrt(np.where(overlaps > 0, RELATED_WEIGHT, 1))
        for_overlap = np.linalg.lstsq(_with_squares(cosines) * weights[:, None], overlaps * weights)[0]
        return cls(unfitted.rarity, unfitted.usual, for_measures, for_overlap)

    def measures(self, chances: np.ndarray) -> Measures:
        features, distinctiveness = self._of_concepts(chances[None])[0] @ self.for_measures
        return Measures(max(float(features), 1.0), float(np.clip(distinctiveness, 0, 1)))

    def overlap(self, first: np.ndarray, second: np.ndarray) -> float:
        """The expected cosine of two concepts' production frequencies."""
        cosines = np.array([[one @ other] for one, other in self._profiles(np.array([first, second]))])
        return float(np.clip(_with_squares(cosines)[0] @ self.for_overlap, 0, 1))

    def _of_concepts(self, chances: np.ndarray) -> np.ndarray:
        total, surest = chances.sum(axis=1), np.sort(chances, axis=1)[:, -SURE:].mean(axis=1)
        return np.column_stack([np.ones(len(chances)), total, surest, chances @ self.rarity / np.maximum(total, 1e-6)])

    def _profiles(self, chances: np.ndarray) -> list[np.ndarray]:
        """Ways to read the probabilities as a vector of frequencies."""
        # A property that is surer to be listed is also listed by more people.
        sizes = self.usual**2 * (0.5 + chances)
        lengths = np.sqrt((chances * sizes**2).sum(axis=1, keepdims=True)) + 1e-9
        return [chances * sizes / lengths, unit_rows(chances), unit_rows(chances**2), unit_rows(chances**0.5)]


def _with_squares(cosines: np.ndarray) -> np.ndarray:
    return np.vstack([cosines, cosines**2]).T
