"""Kernel ridge regression on root frequencies, tuned by leave-one-out precision on the training concepts."""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms
from lexiscope.vectors.embedders import unit_rows

SHARPNESS = (0.25, 0.5, 1.0, 2.0)
PENALTIES = (0.01, 0.1, 0.5)


def fit(norms: Norms, context: Context) -> Arrays:
    vectors = context.vectors(norms.concepts)
    center = unit_rows(vectors).mean(axis=0)
    vectors = unit_rows(unit_rows(vectors) - center)
    roots = np.sqrt(norms.frequencies / norms.frequencies.max())
    shared = roots[:, (roots > 0).sum(axis=0) >= min(2, (roots > 0).sum(axis=0).max())]

    def inverse(sharpness: float, penalty: float) -> np.ndarray:
        return ridge.invert(ridge.kernel_of(vectors @ vectors.T, sharpness), penalty)

    def hits(setting: tuple[float, float]) -> int:
        scores = ridge.weights_leaving_out(inverse(*setting), np.arange(len(shared))) @ shared
        top = np.argpartition(-scores, min(10, scores.shape[1]) - 1, axis=1)[:, :10]
        return int(np.count_nonzero(np.take_along_axis(shared, top, axis=1)))

    sharpness, penalty = max(((s, p) for s in SHARPNESS for p in PENALTIES), key=hits)
    fitted = {"center": center, "vectors": vectors, "roots": roots, "sharpness": np.array(sharpness)}
    return {**fitted, "inverse": inverse(sharpness, penalty)}


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    vectors = unit_rows(unit_rows(context.vectors(concepts)) - model["center"])
    kernel = ridge.kernel_of(vectors @ model["vectors"].T, float(model["sharpness"]))
    return ridge.weights_for_new(kernel, model["inverse"]) @ model["roots"]
