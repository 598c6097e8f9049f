"""Matrices with a row for each item, where a row of NaN stands for a missing one."""

import numpy as np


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
