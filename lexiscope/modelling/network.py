"""A few small networks, averaged, that turn named signals into one score. Predicting needs numpy alone."""

import numpy as np

from lexiscope.modelling.resources import Arrays

LAYERS = 3
CLIP = 6.0


def standardize(signals: np.ndarray, center: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A missing signal (NaN) becomes the average one."""
    standard = (signals - center) / scale
    standard[np.isnan(standard)] = 0
    return standard.clip(-CLIP, CLIP, out=standard)


def apply_network(model: Arrays, name: str, signals: np.ndarray) -> np.ndarray:
    scores = np.empty(len(signals), np.float32)
    for start in range(0, len(signals), 2048):
        values = standardize(signals[start : start + 2048], model[f"{name}/center"], model[f"{name}/scale"])
        for layer in range(LAYERS):
            values = np.maximum(values, 0, out=values) if layer else values
            values = values @ model[f"{name}/weight{layer}"]
            values += model[f"{name}/bias{layer}"]
        scores[start : start + 2048] = values.mean(axis=0)[:, 0]
    return scores


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -50, 50)))
