"""Matrices with a row for each item, where a row of NaN stands for a missing one."""

import numpy as np

CELLS_AT_ONCE = 400_000


def blocks(rows: int, columns: int, cells: int = CELLS_AT_ONCE) -> list[slice]:
    """Runs of rows that are small enough to work on at once."""
    step = max(cells // max(columns, 1), 1)
    return [slice(start, start + step) for start in range(0, rows, step)]


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """True at the `count` highest of each row."""
    marked = np.zeros(scores.shape, bool)
    np.put_along_axis(marked, np.argpartition(-scores, min(count, scores.shape[1]) - 1, axis=1)[:, :count], True, 1)
    return marked


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """Of each row, best first, with ties in the order of the columns."""
    keys, count = -scores, min(count, scores.shape[1])
    last = np.partition(keys, count - 1, axis=1)[:, count - 1, None]
    # Levelling the rest makes the sort quick.
    return np.argsort(np.where(keys > last, np.inf, keys), axis=1, kind="stable")[:, :count]


def has_vector(matrix: np.ndarray) -> np.ndarray:
    return ~np.isnan(matrix[:, 0])


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)


def mean_row(matrix: np.ndarray) -> np.ndarray:
    return np.nansum(matrix, axis=0) / max(int(has_vector(matrix).sum()), 1)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -50, 50)))


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
