"""Dot products of chosen pairs of rows, and the rows of items that a model may or may not have stored."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexiscope.modelling.resources import Names


class PairProducts:
    """Pairs that nearly fill a grid are multiplied as matrices, and scattered ones row by row."""

    def __init__(self, cues: np.ndarray, targets: np.ndarray) -> None:
        self.cues, self.targets = cues, targets
        self._rows, self._row_of = np.unique(cues, return_inverse=True)
        self._columns, self._column_of = np.unique(targets, return_inverse=True)
        self._is_grid = len(self._rows) * len(self._columns) <= 40 * len(cues)

    def __call__(self, left: Any, right: Any) -> np.ndarray:
        return self._products(_take(left, self._rows), _take(right, self._columns))

    def _products(self, left: Any, right: Any) -> np.ndarray:
        is_dense = isinstance(left, np.ndarray)
        if self._is_grid:
            grid = left @ right.T if len(self._rows) > len(self._columns) else (right @ left.T).T
            return (grid if is_dense else grid.toarray())[self._row_of, self._column_of]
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

    def through(self, left: Any, middle: Any, right: Any) -> np.ndarray:
        """Entries of left @ middle @ right.T, multiplying the middle into the side with fewer rows in use."""
        if len(self._rows) <= len(self._columns):
            return self._products(_sorted(_take(left, self._rows) @ middle), _take(right, self._columns))
        return self._products(_take(left, self._rows), _sorted(_take(right, self._columns) @ middle.T))


def _sorted(matrix: Any) -> Any:
    matrix.sort_indices()
    return matrix


def _take(matrix: Any, rows: np.ndarray) -> Any:
    return matrix if len(rows) == matrix.shape[0] else matrix[rows]


def positions(known: np.ndarray, items: Names) -> tuple[np.ndarray, list[str]]:
    """Each item's row once the new ones are appended to the known, and those new ones."""
    row_of = {name: row for row, name in enumerate(known.tolist())}
    rows = np.array([row_of.setdefault(str(name), len(row_of)) for name in items], int)
    return rows, list(row_of)[len(known) :]


def extended(
    known: np.ndarray, stored: np.ndarray, items: Names, make: Callable[[list[str]], np.ndarray]
) -> np.ndarray:
    """The stored row of each item that the model was trained on, and a newly made one for any other."""
    rows, new = positions(known, items)
    return (np.concatenate([stored, make(new)]) if new else stored)[rows]
