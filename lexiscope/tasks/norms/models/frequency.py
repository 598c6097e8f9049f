"""The baseline: every concept gets the properties that most concepts have."""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms


def fit(norms: Norms, context: Context) -> Arrays:
    return {"share": (norms.frequencies > 0).mean(axis=0)}


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    return np.tile(model["share"], (len(concepts), 1))
