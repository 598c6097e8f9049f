"""Dot products between the rows of two matrices, which may be dense or sparse."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csc_array, csr_array

Matrix: TypeAlias = np.ndarray | csr_array

# A matrix product is so much quicker than a loop that it pays even when only one cell in so many is wanted.
MAX_CELLS_PER_PAIR = 40
DENSE_PAIRS_AT_ONCE = 256
SPARSE_PAIRS_AT_ONCE = 16384


def row_products(left: Matrix | csc_array, right: Matrix | csc_array) -> np.ndarray:
    """Return `left @ right.T` as a dense array of shape (n_left_rows, n_right_rows)."""
    if left.shape[0] < right.shape[0]:  # transposing a sparse matrix copies it, so transpose the smaller one
        return row_products(right, left).T
    products = left @ right.T
    return products if isinstance(products, np.ndarray) else products.toarray(order="C")


class InvertedIndex:
    """A very wide sparse matrix, kept by column, so that a product reads only the columns that the other side uses."""

    def __init__(self, matrix: csr_array) -> None:
        self._used_columns, positions = np.unique(matrix.indices, return_inverse=True)
        shape = (matrix.shape[0], len(self._used_columns))
        narrowed = csr_array((matrix.data, positions.astype(matrix.indices.dtype), matrix.indptr), shape=shape)
        self._by_column = narrowed.T.tocsr()

    def products_with(self, rows: csr_array) -> np.ndarray:
        """Return `rows @ matrix.T` as a dense array of shape (n_rows, n_rows_of_matrix)."""
        # Indexing the columns would take time in proportion to the whole width.
        is_used = np.isin(rows.indices, self._used_columns, kind="table")
        positions = np.searchsorted(self._used_columns, rows.indices[is_used]).astype(rows.indices.dtype)
        row_starts = np.concatenate([[0], np.cumsum(is_used)])[rows.indptr].astype(rows.indices.dtype)
        narrowed = csr_array((rows.data[is_used], positions, row_starts), (rows.shape[0], len(self._used_columns)))
        return (narrowed @ self._by_column).toarray()


class PairProducts:
    """Dot products for a fixed list of pairs of items, in any matrices that have a row for each item.

    Example:
        cosines = PairProducts(cues, targets)(unit_vectors, unit_vectors)

    Args:
        cues: The row of each pair's first item, of shape (n_pairs,).
        targets: The row of each pair's second item, of shape (n_pairs,).
    """

    def __init__(self, cues: np.ndarray, targets: np.ndarray) -> None:
        self.cues = cues
        self.targets = targets
        # The positions are those of each pair's cue among the distinct cues, and likewise for its target.
        self._distinct_cues, self._cue_positions = np.unique(cues, return_inverse=True)
        self._distinct_targets, self._target_positions = np.unique(targets, return_inverse=True)

    def __call__(self, left: Matrix, right: Matrix) -> np.ndarray:
        """Return `left[cue] · right[target]` for each pair.

        Args:
            left: Shape (n_items, n_dimensions).
            right: Shape (n_items, n_dimensions), and sparse if `left` is.

        Returns:
            Shape (n_pairs,).
        """
        return self._multiply(_take_rows(left, self._distinct_cues), _take_rows(right, self._distinct_targets))

    def _multiply(self, cue_vectors: Matrix, target_vectors: Matrix) -> np.ndarray:
        """Return each pair's dot product, given a row for each distinct cue and for each distinct target."""
        n_cells = len(self._distinct_cues) * len(self._distinct_targets)
        if n_cells <= MAX_CELLS_PER_PAIR * len(self.cues):
            return self._multiply_as_matrices(cue_vectors, target_vectors)
        return self._multiply_pair_by_pair(cue_vectors, target_vectors)

    def _multiply_as_matrices(self, cue_vectors: Matrix, target_vectors: Matrix) -> np.ndarray:
        # Transposing a sparse matrix copies it, so transpose the smaller one.
        if len(self._distinct_cues) > len(self._distinct_targets):
            cue_by_target = cue_vectors @ target_vectors.T
        else:
            cue_by_target = (target_vectors @ cue_vectors.T).T
        return _dense(cue_by_target)[self._cue_positions, self._target_positions]

    def _multiply_pair_by_pair(self, cue_vectors: Matrix, target_vectors: Matrix) -> np.ndarray:
        pairs_at_once = DENSE_PAIRS_AT_ONCE if isinstance(cue_vectors, np.ndarray) else SPARSE_PAIRS_AT_ONCE
        dot_products = np.empty(len(self.cues), np.float32)
        for start in range(0, len(dot_products), pairs_at_once):
            pairs = slice(start, start + pairs_at_once)
            dot_products[pairs] = _row_by_row(
                cue_vectors[self._cue_positions[pairs]], target_vectors[self._target_positions[pairs]]
            )
        return dot_products


def _row_by_row(left: Matrix, right: Matrix) -> np.ndarray:
    """Return `left[i] · right[i]` for each row i."""
    if isinstance(left, np.ndarray):
        return np.einsum("ij,ij->i", left, right)
    return (left * right).sum(axis=1)


def _take_rows(matrix: Matrix, distinct_sorted_rows: np.ndarray) -> Matrix:
    """Select rows, without a copy when all are wanted."""
    if len(distinct_sorted_rows) == matrix.shape[0]:
        return matrix
    return matrix[distinct_sorted_rows]


def _dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
