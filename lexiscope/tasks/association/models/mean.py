"""The baseline: every pair gets the mean training strength."""

import numpy as np

from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.association.data import Pairs


def fit(pairs: Pairs, context: Context) -> Arrays:
    return {"mean": np.array(pairs.strengths.mean())}


def predict(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    return np.full(len(cues), model["mean"])
