"""Predicted norms for many words, as one table."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lexiscope.core.items import take
from lexiscope.modelling.resources import Fitted
from lexiscope.tasks.norms.models.fused import FusedNorms

TOP = 20


def top_properties(fitted: Fitted, words: Iterable[str]) -> pd.DataFrame:
    model, resources = fitted.model, fitted.resources
    assert isinstance(model, FusedNorms) and model.territory
    items = [resources.language.item(word) for word in sorted(words)]
    items = take(items, np.flatnonzero(resources.covers(items)))
    trained, distances = {concept.key for concept in model.concepts}, model.territory.distances(items, resources)
    return pd.DataFrame(
        {
            "word": item.text,
            "sense": item.sense_name,
            "rank": rank,
            "property": str(model.properties[column]),
            "score": round(float(scores[column]), 4),
            "in_training": item.key in trained,
            **distance._asdict(),
        }
        for item, scores, distance in zip(items, model.predict(items, resources), distances, strict=True)
        for rank, column in enumerate(np.argsort(-scores, kind="stable")[:TOP], 1)
    )
