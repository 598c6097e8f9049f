"""Kernel ridge regression on root frequencies, tuned by leave-one-out precision on the training concepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling import ridge
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel

SHARPNESS = (0.25, 0.5, 1.0, 2.0)
PENALTIES = (0.01, 0.1, 0.5)


@dataclass
class Kernel(NormsModel):
    center: np.ndarray = learned()
    vectors: np.ndarray = learned()
    roots: csr_array = learned()
    sharpness: float = learned()
    inverse: np.ndarray = learned()

    def megabytes(self, items: int, columns: int) -> float:
        return ridge.inverse_megabytes(items)

    def learn(self, norms: Norms, resources: Resources) -> None:
        vectors = unit_rows(resources.embed(norms.items))
        self.center, self.roots = vectors.mean(axis=0), norms.roots
        self.vectors = unit_rows(vectors - self.center)
        sample = ridge.tuning_sample(len(vectors))
        self.sharpness, penalty = _best_setting(self.vectors[sample], norms.subset(sample))
        self.inverse = ridge.invert_in_blocks(
            lambda rows: ridge.kernel_of(self.vectors[rows] @ self.vectors.T, self.sharpness), len(vectors), penalty
        )

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        vectors = unit_rows(unit_rows(resources.embed(items)) - self.center)
        kernel = ridge.kernel_of(vectors @ self.vectors.T, self.sharpness)
        return (
            ridge.weights_for_new(kernel, self.inverse, same_word(items, self.concepts, other_sense_only=True))
            @ self.roots
        )


def _best_setting(vectors: np.ndarray, norms: Norms) -> tuple[float, float]:
    holders = norms.holds.sum(axis=0)
    shared, cosines = norms.roots[:, holders >= min(2, holders.max())], vectors @ vectors.T
    concepts, properties = shared.nonzero()
    place = max(shared.shape[1] - 10, 0)
    kernels = {sharpness: ridge.kernel_of(cosines, sharpness) for sharpness in SHARPNESS}

    def hits(setting: tuple[float, float]) -> int:
        sharpness, penalty = setting
        inverse = ridge.invert_in_blocks(lambda rows: kernels[sharpness][rows], len(vectors), penalty)
        scores = ridge.weights_leaving_out(inverse) @ shared
        tenth_best = np.partition(scores, place, axis=1)[:, place]
        return int(np.count_nonzero(scores[concepts, properties] >= tenth_best[concepts]))

    return max(product(SHARPNESS, PENALTIES), key=hits)
