"""Predicted norms for many words, as one table."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import blocks
from lexiscope.modelling.resources import Fitted
from lexiscope.tasks.norms.models.fused import FusedNorms

TOP = 20


def top_properties(fitted: Fitted, words: Iterable[str]) -> pd.DataFrame:
    model, resources = fitted.model, fitted.resources
    assert isinstance(model, FusedNorms)
    items = [resources.language.item(word) for word in sorted(words)]
    items = take(items, np.flatnonzero(resources.covers(items)))
    trained = {concept.key for concept in model.concepts}

    def rows(block: Sequence[Item]) -> Iterator[dict[str, object]]:
        scores = model.predict(block, resources)
        for item, own, place in zip(block, scores, model.places(block, scores, resources), strict=True):
            for rank, column in enumerate(np.argsort(-own, kind="stable")[:TOP], 1):
                yield {
                    "word": item.text,
                    "sense": item.sense_name,
                    "rank": rank,
                    "property": str(model.properties[column]),
                    "score": round(float(own[column]), 4),
                    "in_training": item.key in trained,
                    **place.columns(),
                }

    return pd.DataFrame(row for part in blocks(len(items), len(model.properties)) for row in rows(items[part]))
