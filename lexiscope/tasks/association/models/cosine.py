"""The symmetric baseline: a line fitted to the cosine of the two items."""

import numpy as np

from lexiscope.modelling.products import PairProducts, extended
from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.association.data import Pairs
from lexiscope.vectors.embedders import unit_rows


def fit(pairs: Pairs, context: Context) -> Arrays:
    vectors = unit_rows(context.vectors(pairs.items))
    cosines = PairProducts(pairs.cues, pairs.targets)(vectors, vectors)
    return {"vectors": vectors, "line": np.polyfit(cosines.astype(float), pairs.strengths, 1)}


def predict(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    vectors = extended(model["items"], model["vectors"], items, lambda new: unit_rows(context.vectors(new)))
    return np.polyval(model["line"], PairProducts(cues, targets)(vectors, vectors))
