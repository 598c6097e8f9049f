"""The baseline: every pair gets the mean training strength."""

import numpy as np

from lexiscope.association.data import Pairs
from lexiscope.context import Arrays, Context, Names


def fit(pairs: Pairs, context: Context) -> Arrays:
    return {"mean": np.array(pairs.strengths.mean())}


def predict(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    return np.full(len(cues), model["mean"])
