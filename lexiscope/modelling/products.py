"""Dot products of rows, in dense or sparse matrices."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

Matrix: TypeAlias = np.ndarray | csr_array


def products(left: Matrix, right: Matrix) -> np.ndarray:
    """The dot product of every row of `left` with every row of `right`."""
    if left.shape[0] < right.shape[0]:  # transposing a sparse matrix copies it, so turn the smaller one
        return products(right, left).T
    product = left @ right.T
    return product if isinstance(product, np.ndarray) else product.toarray()


class PairProducts:
    """Pairs that nearly fill a grid are multiplied as matrices, and scattered ones row by row."""

    def __init__(self, cues: np.ndarray, targets: np.ndarray) -> None:
        self.cues, self.targets = cues, targets
        self._rows, self._row_of = np.unique(cues, return_inverse=True)
        self._columns, self._column_of = np.unique(targets, return_inverse=True)
        self._is_grid = len(self._rows) * len(self._columns) <= 40 * len(cues)

    def __call__(self, left: Matrix, right: Matrix) -> np.ndarray:
        return self._products(_take(left, self._rows), _take(right, self._columns))

    def _products(self, left: Matrix, right: Matrix) -> np.ndarray:
        is_dense = isinstance(left, np.ndarray)
        if self._is_grid:
            grid = left @ right.T if len(self._rows) > len(self._columns) else (right @ left.T).T
            return (grid if isinstance(grid, np.ndarray) else grid.toarray())[self._row_of, self._column_of]
        products = np.empty(len(self.cues), np.float32)
        step = 256 if is_dense else 16384
        for start in range(0, len(products), step):
            cues, targets = (
                left[self._row_of[start : start + step]],
                right[self._column_of[start : start + step]],
            )
            products[start : start + step] = (
                np.einsum("ij,ij->i", cues, targets) if is_dense else (cues * targets).sum(axis=1)
            )
        return products

    def through(self, left: Matrix, middle: Matrix, right: Matrix) -> np.ndarray:
        """Entries of left @ middle @ right.T, multiplying the middle into the side with fewer rows in use."""
        if len(self._rows) <= len(self._columns):
            return self._products(_sorted(_take(left, self._rows) @ middle), _take(right, self._columns))
        return self._products(_take(left, self._rows), _sorted(_take(right, self._columns) @ middle.T))


def _sorted(matrix: csr_array) -> csr_array:
    matrix.sort_indices()
    return matrix


def _take(matrix: Matrix, rows: np.ndarray) -> Matrix:
    return matrix if len(rows) == matrix.shape[0] else matrix[rows]
