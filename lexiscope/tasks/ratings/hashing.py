"""Turn labels of any kind into a fixed number of columns, by feature hashing (Weinberger et al. 2009)."""

from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np


def hashed_vectors(labels_by_item: Sequence[Mapping[str, float]], n_columns: int) -> np.ndarray:
    """Add up each item's labels, which come with their weights, in a matrix of shape (n_items, n_columns)."""
    vectors = np.zeros((len(labels_by_item), n_columns), np.float32)
    for row, labels in enumerate(labels_by_item):
        for label, weight in labels.items():
            vectors[row, crc32(label.encode(errors="replace")) % n_columns] += weight
    return vectors
