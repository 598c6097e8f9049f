"""Fit a norms model, and rank properties for each split's test concepts."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lexiscope.errors import LexiscopeError
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms, load
from lexiscope.tasks.norms.distance import fit_distances

__all__ = ["fit", "load", "predict_test"]

MIN_TRAINING_CONCEPTS = 10
RANKS = 50
ABLATION_SPLITS = 3


def fit(model: ModuleType, settings: Mapping[str, Any], norms: Norms, context: Context) -> Arrays:
    training = norms.subset(context.covers(norms.concepts))
    if len(training.concepts) < MIN_TRAINING_CONCEPTS:
        having = f" with a vector in {', '.join(context.embeddings)}" if context.embeddings else ""
        raise LexiscopeError(
            f"The norms leave {len(training.concepts)} training concepts{having}, and a model needs "
            f"{MIN_TRAINING_CONCEPTS}. Add concepts, or use an embedding that has these words."
        )
    keys = context.keys(training.concepts)
    fitted = {"properties": training.properties, "concepts": training.concepts, "keys": np.array(keys)}
    return fitted | fit_distances(training.concepts, context) | model.fit(training, context, **settings)


def predict_test(
    model: ModuleType, settings: Mapping[str, Any], norms: Norms, context: Context, variant: str, splits: int
) -> pd.DataFrame:
    """A test concept without a vector gets no rows."""
    frames = []
    for split, (training, test) in norms.splits(min(splits, ABLATION_SPLITS) if context.ignored else splits).items():
        fitted = fit(model, settings, norms.subset(training), context)
        concepts = norms.concepts[test][context.covers(norms.concepts[test])].tolist()
        if not concepts:
            raise LexiscopeError(
                f"No test concept of split {split} has a vector in {', '.join(context.embeddings)}. "
                "Use an embedding that has these words."
            )
        scores = model.predict(fitted, concepts, context)
        top = np.argsort(-scores, axis=1, kind="stable")[:, :RANKS]
        ranking = {
            "concept": np.repeat(concepts, top.shape[1]),
            "rank": np.tile(np.arange(top.shape[1]) + 1, len(concepts)),
            "property": fitted["properties"][top].ravel(),
            "score": np.take_along_axis(scores, top, axis=1).ravel().astype(float),
        }
        frames.append(pd.DataFrame({"variant": variant, "split": split, **ranking}))
    return pd.concat(frames)
