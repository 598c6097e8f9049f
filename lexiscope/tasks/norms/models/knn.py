"""The mean property vector of the nearest training concepts."""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms
from lexiscope.vectors.embedders import unit_rows


def fit(norms: Norms, context: Context, neighbors: int) -> Arrays:
    vectors = unit_rows(context.vectors(norms.concepts))
    return {"vectors": vectors, "shares": norms.shares, "neighbors": np.array(neighbors)}


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    similarities = context.vectors(concepts) @ model["vectors"].T
    nearest = np.argsort(-similarities, axis=1, kind="stable")[:, : int(model["neighbors"])]
    return np.stack([model["shares"][rows].mean(axis=0) for rows in nearest])
