"""Vectors for items in their senses."""

from collections.abc import Sequence

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector, unit_rows
from lexiscope.core.protocols import Embedder, Language


def meanings(embedder: Embedder, items: Sequence[Item], language: Language) -> np.ndarray:
    """Unit vectors. A word's own vector stands for its ordinary sense, so another gets its paraphrases' mean."""
    vectors = unit_rows(embedder.embed(items))
    others = {row: language.paraphrases(item) for row, item in enumerate(items) if not item.is_ordinary}
    words = list(dict.fromkeys(word for own in others.values() for word in own))
    found = dict(zip(words, unit_rows(embedder.words(words)), strict=True)) if words else {}
    for row, own in others.items():
        stacked = np.array([found[word] for word in own])
        if has_vector(stacked).any() and not np.isnan(vectors[row, 0]):
            vectors[row] = unit_rows(np.nansum(stacked, axis=0, keepdims=True))[0]
    return vectors
