"""Fit an attribute model on validation triples, and answer the held-out ones."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lexiscope.errors import LexiscopeError
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.attributes.data import Triples, load

__all__ = ["fit", "load", "predict_test"]

MIN_OF_EACH_LABEL = 5


def _covered(data: Triples, rows: np.ndarray, context: Context) -> np.ndarray:
    words = [word for row in rows for word in data.triples[row]]
    return rows[context.covers(context.keys(words)).reshape(-1, 3).all(axis=1)]


def fit(model: ModuleType, settings: Mapping[str, Any], data: Triples, context: Context) -> Arrays:
    training = data.subset(_covered(data, np.arange(len(data.labels)), context))
    positives = int(training.labels.sum())
    if min(positives, len(training.labels) - positives) < MIN_OF_EACH_LABEL:
        having = f" with vectors in {', '.join(context.embeddings)}" if context.embeddings else ""
        raise LexiscopeError(
            f"The attribute data leave {len(training.labels)} training triples{having}, {positives} of them "
            f"positive. A model needs {MIN_OF_EACH_LABEL} of each label. Add triples, over more attributes."
        )
    return model.fit(training, context, **settings)


def predict_test(
    model: ModuleType, settings: Mapping[str, Any], data: Triples, context: Context, variant: str
) -> pd.DataFrame:
    """`row` is the triple's place in the data set. A triple without vectors gets no answer."""
    records = []
    for split, training, test in data.folds():
        fitted = fit(model, settings, data.subset(training), context)
        rows = _covered(data, test, context)
        for row, answer in zip(rows, model.predict(fitted, data.subset(rows).triples, context), strict=True):
            records.append((variant, split, row, answer.discriminative, answer.explanation * (variant == "default")))
    return pd.DataFrame(records, columns=["variant", "split", "row", "predicted", "explanation"])
