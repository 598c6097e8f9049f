"""A few small networks, averaged, that turn signals into one score. Predicting needs numpy alone."""

from dataclasses import dataclass

import numpy as np

CLIP = 6.0
ROWS_AT_ONCE = 2048


def standardize(rows: np.ndarray, center: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A missing signal (NaN) becomes the average one."""
    standard = (rows - center) / scale
    standard[np.isnan(standard)] = 0
    return standard.clip(-CLIP, CLIP, out=standard)


@dataclass(frozen=True)
class Network:
    center: np.ndarray
    scale: np.ndarray
    weights: list[np.ndarray]  # by layer: member, input, output
    biases: list[np.ndarray]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            values = standardize(rows[block], self.center, self.scale)
            for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
                values = np.maximum(values, 0, out=values) if layer else values
                values = values @ weight
                values += bias
            scores[block] = values.mean(axis=0)[:, 0]
        return scores
