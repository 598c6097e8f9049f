"""Matrices with a row for each item, where a row of NaN stands for an item that has no vector."""

import numpy as np

CELLS_PER_BLOCK = 400_000
SMALLEST_NORM = 1e-9
LARGEST_LOGIT = 50  # far below where float32's exponential overflows


def row_blocks(rows: int, columns: int, cells: int = CELLS_PER_BLOCK) -> list[slice]:
    """Cut the rows of a matrix (rows, columns) into slices of at most `cells` cells each, or of one row."""
    rows_per_block = max(cells // max(columns, 1), 1)
    return [slice(start, start + rows_per_block) for start in range(0, rows, rows_per_block)]


def top_k_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """List the columns of each row's `count` highest scores, best first, with ties in the order of the columns.

    Args:
        scores: A matrix (rows, columns).
        count: How many to list. If there are fewer columns, all are listed.

    Returns:
        Column numbers (rows, count).
    """
    count = min(count, scores.shape[1])
    costs = -scores
    cutoff = np.partition(costs, count - 1, axis=1)[:, count - 1, None]
    levelled = np.where(costs > cutoff, np.inf, costs)  # making the rest equal makes the sort quick
    return np.argsort(levelled, axis=1, kind="stable")[:, :count]


def has_vector(matrix: np.ndarray) -> np.ndarray:
    """Tell for each row of a matrix (items, dimensions) whether it is a vector, and not NaN."""
    return ~np.isnan(matrix[:, 0])


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Scale each row of a matrix (items, dimensions) to length 1. Rows of zeros or of NaN stay so."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), SMALLEST_NORM)


def mean_row(matrix: np.ndarray) -> np.ndarray:
    """Average the rows of a matrix (items, dimensions) that are not NaN. If all are, the mean is zeros."""
    return np.nansum(matrix, axis=0) / max(int(has_vector(matrix).sum()), 1)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Turn log-odds of any shape into probabilities."""
    return 1 / (1 + np.exp(-np.clip(logits, -LARGEST_LOGIT, LARGEST_LOGIT)))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Turn a vector of scores into probabilities that sum to 1."""
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()
