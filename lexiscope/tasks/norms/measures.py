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


class Profile(NamedTuple):
    """Predicted norms, concept by property."""

    chances: np.ndarray  # that people list it
    sizes: np.ndarray  # its frequency if they do, in norms of unit length


@dataclass(frozen=True)
class Calibration:
    """Regressions from predictions to the human measures.

    They are needed because a prediction is smoother than a concept's norms, and lacks the properties that only it has.
    """

    rarity: np.ndarray  # by property: 1 / the number of concepts that would have it
    for_measures: np.ndarray
    for_overlap: np.ndarray

    @classmethod
    def fit(cls, frequencies: csr_array, rows: np.ndarray, predicted: Profile) -> "Calibration":
        """The prediction is for some rows of `frequencies`, and was made without them."""
        rarity = 1 / (frequencies.sign().sum(axis=0) + 1)
        for_measures = np.linalg.lstsq(_of_concepts(predicted.chances, rarity), human_measures(frequencies)[rows])[0]
        human, pairs = unit_norms(frequencies[rows]), np.triu_indices(len(rows), 1)
        overlaps = (human @ human.T).toarray()[pairs]
        weights = np.sqrt(np.where(overlaps > 0, RELATED_WEIGHT, 1))
        return cls(
            rarity, for_measures, np.linalg.lstsq(_of_pairs(predicted) * weights[:, None], overlaps * weights)[0]
        )

    def measures(self, chances: np.ndarray) -> Measures:
        features, distinctiveness = _of_concepts(chances[None], self.rarity)[0] @ self.for_measures
        return Measures(max(float(features), 1.0), float(np.clip(distinctiveness, 0, 1)))

    def overlap(self, pair: Profile) -> float:
        """The expected cosine of two concepts' production frequencies."""
        return float(np.clip(_of_pairs(pair)[0] @ self.for_overlap, 0, 1))


def _of_concepts(chances: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    total, surest = chances.sum(axis=1), np.sort(chances, axis=1)[:, -SURE:].mean(axis=1)
    return np.column_stack([np.ones(len(chances)), total, surest, chances @ rarity / np.maximum(total, 1e-6)])


def _of_pairs(predicted: Profile) -> np.ndarray:
    """For each pair of its concepts, the products of their expected frequencies, scaled in several ways."""
    chances, sizes = predicted
    expected, pairs = chances * sizes, np.triu_indices(len(chances), 1)
    lengths = np.sqrt((expected * sizes).sum(axis=1, keepdims=True)) + 1e-9
    scalings = expected, unit_rows(expected), expected / lengths, unit_rows(expected * chances)
    products = np.column_stack([(own @ own.T)[pairs] for own in scalings])
    return np.hstack([products, products * products[:, :1]])
