"""Small made-up data, to test models on arrays."""

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.plain import Plain
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.embedders import TextEmbedder


def items(count):
    return [Item(f"w{number}", f"w{number}", f"w{number}") for number in range(count)]


def resources_with(vectors, language=None):
    """The item w3 gets row 3, and any other text no vector."""
    rows = {item.text: row for item, row in zip(items(len(vectors)), vectors, strict=True)}
    missing = np.full(vectors.shape[1], np.nan)
    embedder = TextEmbedder(lambda texts: np.array([rows.get(text, missing) for text in texts]))
    return Resources(language or Plain("xx"), {"made-up": embedder})
