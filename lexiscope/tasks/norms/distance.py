"""How far a word is from every training concept, and so how far to trust its predicted norms."""

from typing import Any

import numpy as np

from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.vectors.embedders import unit_rows

USUAL_SHARE = 0.95


def _joined(names: Names, context: Context) -> np.ndarray:
    concepts = context.concepts(names)
    parts = [unit_rows(embedding.concepts(concepts)) for embedding in context.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(parts)))


def _categories(names: Names, context: Context) -> list[str]:
    return [concept.sense.category if concept.sense else "" for concept in context.concepts(names)]


def fit_distances(concepts: Names, context: Context) -> Arrays:
    if not context.embeddings:
        return {}
    anchors = _joined(concepts, context)
    cosines = anchors @ anchors.T
    np.fill_diagonal(cosines, -1)
    categories = np.unique(_categories(concepts, context))
    return {
        "anchors": anchors,
        "categories": categories,
        "usual-distance": np.quantile(1 - cosines.max(axis=1), USUAL_SHARE),
    }


def distances(model: Arrays, names: Names, context: Context) -> list[dict[str, Any]]:
    """`far` marks a word more isolated than nearly all training concepts, or of a WordNet category that none has."""
    if "anchors" not in model:
        return [dict.fromkeys(("nearest", "distance", "far")) for _ in names]
    cosines = _joined(names, context) @ model["anchors"].T
    nearest, gaps = model["concepts"][cosines.argmax(axis=1)], np.maximum(1 - cosines.max(axis=1), 0)
    is_far = (gaps > model["usual-distance"]) | ~np.isin(_categories(names, context), model["categories"])
    return [
        {"nearest": concept, "distance": round(gap, 4), "far": far}
        for concept, gap, far in zip(nearest.tolist(), gaps.tolist(), is_far.tolist(), strict=True)
    ]
