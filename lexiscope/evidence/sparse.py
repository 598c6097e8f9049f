"""Bags of terms as sparse matrices, with a row for each bag and a hashed column for each term.

A term is a content word in its dictionary form, and an item is a word in one sense. The idf is a term's inverse
document frequency.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.evidence.hashing import N_TERM_COLUMNS, column_of
from lexiscope.evidence.source import Source


def term_matrix(bags: Iterable[Mapping[str, float]]) -> csr_array:
    """Make a row of each mapping from term to weight. The weights of terms that share a column add up."""
    row_starts = [0]
    columns: list[int] = []
    weights: list[float] = []
    for bag in bags:
        columns += map(column_of, bag)
        weights += bag.values()
        row_starts.append(len(columns))
    arrays = (np.array(weights, np.float32), np.array(columns, np.int32), np.array(row_starts, np.int32))
    matrix = csr_array(arrays, shape=(len(row_starts) - 1, N_TERM_COLUMNS))
    matrix.sum_duplicates()
    return matrix


def source_matrices(source: Source, items: Sequence[Item]) -> tuple[csr_array, csr_array]:
    """Give what a source says of the items twice: as idf-weighted rows of unit length, and as plain strengths."""
    rows = source.sparse_rows(items)
    row_starts = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
    columns = np.concatenate([row.columns for row in rows])
    weights = np.concatenate([row.weights for row in rows])
    strengths = np.concatenate([row.strengths for row in rows])
    shape = len(rows), N_TERM_COLUMNS
    return (
        csr_array((weights, columns, row_starts), shape=shape),
        csr_array((strengths, columns, row_starts), shape=shape),
    )
