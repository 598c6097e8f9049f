"""Find each item's nearest training items, whose labels the fused model of association borrows.

An item is a word or a WordNet synset. The labels are the strengths of the training pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from lexiscope.tasks.association.features import ItemFeatures

NEIGHBORS = 25
INVERSE_TEMPERATURE = 10  # of the softmax that turns the neighbours' cosines into weights
ITEMS_AT_ONCE = 512
LOWEST_COSINE = -1


@dataclass(frozen=True)
class Neighborhoods:
    """Each item's nearest training items, by the mean cosine over all kinds of vector."""

    weights: csr_array  # (items, training items); each row adds up to 1
    cosines: np.ndarray  # (items, 2): the mean and the highest cosine of the neighbours

    @classmethod
    def of(
        cls, items: ItemFeatures, training_items: ItemFeatures, other_senses: Sequence[Sequence[int]]
    ) -> "Neighborhoods":
        """Find the neighbours. No item is its own neighbour, nor that of another sense of its word.

        Args:
            items: The items whose neighbours are wanted, which may be the training items themselves.
            training_items: The items to choose among.
            other_senses: For each item, the positions of the training items that are its word in another sense.
        """
        size = len(items.traits)
        training_size = len(training_items.traits)
        count = min(NEIGHBORS, training_size - 1)
        nearest = np.empty((size, count), np.int32)
        nearest_cosines = np.empty((size, count), np.float32)
        for block, cosines in _summed_cosines(items, training_items):
            if items is training_items:
                np.fill_diagonal(cosines[:, block.start :], -np.inf)
            for row, columns in enumerate(other_senses[block]):
                if columns:
                    cosines[row, columns] = -np.inf
            nearest[block] = highest_columns(cosines, count)
            nearest_cosines[block] = np.take_along_axis(cosines, nearest[block], axis=1)
        nearest_cosines = np.maximum(nearest_cosines / len(training_items.vectors), LOWEST_COSINE)

        weights = np.exp(INVERSE_TEMPERATURE * nearest_cosines)
        weights /= weights.sum(axis=1, keepdims=True)
        row_starts = np.arange(size + 1, dtype=np.int32) * count
        return cls(
            weights=csr_array((weights.ravel(), nearest.ravel(), row_starts), shape=(size, training_size)),
            cosines=np.stack([nearest_cosines.mean(axis=1), nearest_cosines.max(axis=1)], axis=1),
        )

    def stacked(self, below: "Neighborhoods") -> "Neighborhoods":
        """Give these items' rows, followed by those of `below`."""
        return Neighborhoods(
            weights=sparse.vstack([self.weights, below.weights], format="csr"),
            cosines=np.vstack([self.cosines, below.cosines]),
        )


def _summed_cosines(items: ItemFeatures, training_items: ItemFeatures) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield blocks of items, each with its cosines with the training items, added up over the kinds of vector."""
    vectors = _concatenated_vectors(items)
    training_vectors = vectors if items is training_items else _concatenated_vectors(training_items)
    for start in range(0, len(vectors), ITEMS_AT_ONCE):
        block = slice(start, start + ITEMS_AT_ONCE)
        yield block, vectors[block] @ training_vectors.T


def _concatenated_vectors(features: ItemFeatures) -> np.ndarray:
    """Join each item's unit vectors end to end, so that a dot product adds up their cosines. Missing ones are 0.

    `features.vectors` has a matrix (items, dimensions) for each kind of vector, such as one embedding's words or its
    definitions.
    """
    joined = np.hstack(list(features.vectors.values()))
    joined[np.isnan(joined)] = 0
    return joined


def highest_columns(values: np.ndarray, count: int) -> np.ndarray:
    """List the columns of each row's `count` highest values. This is several times quicker than `np.argpartition`."""
    cutoffs = np.partition(values, -count, axis=1)[:, -count, None]
    cells = np.flatnonzero(values >= cutoffs)  # ties at the cutoff give a row more than `count`
    rows, columns = np.divmod(cells, values.shape[1])
    by_row_highest_first = np.lexsort((-values[rows, columns], rows))
    row_starts = np.searchsorted(rows, np.arange(len(values)))
    return columns[by_row_highest_first[row_starts[:, None] + np.arange(count)]]
