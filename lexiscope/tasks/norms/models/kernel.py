"""The kernel ridge model of property norms, on one embedding.

A production frequency is the number of people who listed a property for a concept. `Norms.root_frequencies` holds their
square roots, scaled to at most 1, and `Norms.is_listed` is 1 where they are not 0. Both are (n_concepts, n_properties).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, rows_of_same_word
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling import ridge
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel

GAMMAS = (0.25, 0.5, 1.0, 2.0)
PENALTIES = (0.01, 0.1, 0.5)
PRECISION_RANK = 10  # the settings are chosen by precision@10


@dataclass
class Kernel(NormsModel):
    """Kernel ridge regression from a word's vector to the square roots of its production frequencies.

    The kernel is Gaussian on centred unit vectors: exp(gamma · (cosine - 1)).
    """

    center: np.ndarray = learned()  # the mean of the training concepts' unit vectors, (n_dimensions,)
    vectors: np.ndarray = learned()  # their centred unit vectors, (n_concepts, n_dimensions)
    root_frequencies: csr_array = learned()  # the targets, (n_concepts, n_properties)
    gamma: float = learned()  # how fast the kernel falls as the cosine does
    inverse_kernel: np.ndarray = learned()  # of the regularised kernel, (n_concepts, n_concepts)

    def fitting_megabytes(self, n_items: int, n_columns: int) -> float:
        """Estimate the memory for inverting the kernel."""
        return ridge.inverse_megabytes(n_items)

    def learn(self, norms: Norms, resources: Resources) -> None:
        """Choose gamma and the penalty on a sample of the concepts, and invert the kernel among all of them."""
        unit_vectors = unit_rows(resources.embed(norms.items))
        self.center = unit_vectors.mean(axis=0)
        self.vectors = unit_rows(unit_vectors - self.center)
        self.root_frequencies = norms.root_frequencies
        sample = ridge.tuning_sample(len(self.vectors))
        self.gamma, penalty = _choose_gamma_and_penalty(self.vectors[sample], norms.subset(sample))
        # The kernel K among the concepts is computed a few rows at a time, and (K + 1 + penalty · I)⁻¹ comes back.
        self.inverse_kernel = ridge.invert_in_blocks(
            kernel_rows=lambda rows: self._kernel_with_concepts(self.vectors[rows]),
            n_training=len(self.vectors),
            penalty=penalty,
        )

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """Sum the training concepts' weighted norms, leaving out those of other senses of an item's word."""
        centered = unit_rows(unit_rows(resources.embed(items)) - self.center)
        other_senses = rows_of_same_word(items, self.concepts, other_sense_only=True)
        # Shape (n_items, n_concepts): each row is as if the model had been fitted without that item's other senses.
        weights = ridge.prediction_weights(
            self._kernel_with_concepts(centered), self.inverse_kernel, left_out=other_senses
        )
        return weights @ self.root_frequencies

    def _kernel_with_concepts(self, centered: np.ndarray) -> np.ndarray:
        """Return the kernel between centred unit vectors and the training concepts, (n_vectors, n_concepts)."""
        return ridge.gaussian_kernel(centered @ self.vectors.T, self.gamma)


def _choose_gamma_and_penalty(vectors: np.ndarray, norms: Norms) -> tuple[float, float]:
    """Search the grid for the best leave-one-out precision, given the concepts' centred unit vectors and norms."""
    # A property of one concept alone cannot be predicted when that is left out. Skip those, unless all are so.
    concepts_per_property = norms.is_listed.sum(axis=0)
    is_predictable = concepts_per_property >= min(2, concepts_per_property.max())
    targets = norms.root_frequencies[:, is_predictable]

    cosines = vectors @ vectors.T
    hits_by_setting = {}
    for gamma in GAMMAS:
        kernel = ridge.gaussian_kernel(cosines, gamma)
        for penalty in PENALTIES:
            hits_by_setting[gamma, penalty] = _count_leave_one_out_hits(kernel, penalty, targets)
    return max(hits_by_setting, key=lambda setting: hits_by_setting[setting])


def _count_leave_one_out_hits(kernel: np.ndarray, penalty: float, targets: csr_array) -> int:
    """Count the listed properties that rank among their concept's best when that concept is left out.

    Args:
        kernel: Shape (n_concepts, n_concepts).
        penalty: The ridge penalty.
        targets: Shape (n_concepts, n_properties), and not zero where people listed the property.
    """
    inverse_kernel = ridge.invert_kernel(kernel, penalty)  # (K + 1 + penalty · I)⁻¹
    # Row i of the weights predicts concept i from all the others, so the scores have the shape of the targets.
    scores = np.ascontiguousarray(ridge.leave_one_out_weights(inverse_kernel) @ targets)
    cutoff_position = max(targets.shape[1] - PRECISION_RANK, 0)
    cutoffs = np.partition(scores, cutoff_position, axis=1)[:, cutoff_position]
    concepts, properties = targets.nonzero()
    return int(np.count_nonzero(scores[concepts, properties] >= cutoffs[concepts]))
