"""The evocation project's asymmetric regression, w * dot(out[cue], in[target]) + b with w >= 0."""

from collections.abc import Callable
from typing import Any
from zlib import crc32

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.modelling.products import PairProducts, extended
from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.association.data import Pairs
from lexiscope.vectors.embedders import has_vector, unit_rows

TABLES = ("out", "into")
TYPICAL_LENGTH = 3.5  # of GloVe's synset vectors, for which the learning rate was chosen


def starting_vectors(start: str, items: Names, dimensions: int, table: str, context: Context) -> np.ndarray:
    if start == "random":
        seeds = (crc32(f"{table} {name}".encode()) for name in items)
        return np.array([np.random.default_rng(seed).normal(size=dimensions) for seed in seeds], np.float32)
    return context.vectors(items) if start == "embedding" else context.given[start].words(list(map(str, items)))


def fit(pairs: Pairs, context: Context, out: str, into: str, target: str, **training: Any) -> Arrays:
    from lexiscope.tasks.association.regression import train

    if target not in pairs.measures:
        raise LexiscopeError(f"`target: {target}` needs single ratings, which this data set lacks. Remove it.")
    sizes = {context.given.get(start, context.embedding).dimensions for start in (out, into) if start != "random"}
    if len(sizes) > 1:
        raise LexiscopeError(f"`out: {out}` and `into: {into}` differ in dimensions. Set both to the same vectors.")
    dimensions = sizes.pop() if sizes else context.embedding.dimensions
    model: Arrays = {}
    for table, start in zip(TABLES, (out, into), strict=True):
        vectors = starting_vectors(start, pairs.items, dimensions, table, context)
        if not has_vector(vectors).any():
            raise LexiscopeError(f"{start} has no vector for any item, such as {pairs.items[0]}. Check its names.")
        # Random tables start small, so that what they learn is not lost in noise.
        scale = TYPICAL_LENGTH * (0.1 if start == "random" else 1) / np.nanmean(np.linalg.norm(vectors, axis=1))
        model |= {
            table: vectors * scale,
            f"{table}-start": np.array(start),
            f"{table}-scale": np.array(scale),
        }
    usable = has_vector(model["out"])[pairs.cues] & has_vector(model["into"])[pairs.targets]
    rows = pairs.cues[usable], pairs.targets[usable], pairs.measures[target][usable]
    return model | train(model["out"], model["into"], *rows, **training)


def _tables(model: Arrays, items: Names, context: Context) -> list[np.ndarray]:
    """An item that training never saw keeps its starting vectors."""

    def untrained(table: str) -> Callable[[list[str]], np.ndarray]:
        start, dimensions = str(model[f"{table}-start"]), model[table].shape[1]
        return lambda new: starting_vectors(start, new, dimensions, table, context) * model[f"{table}-scale"]

    return [extended(model["items"], model[table], items, untrained(table)) for table in TABLES]


def predict(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    return model["w"] * PairProducts(cues, targets)(*_tables(model, items, context)) + model["b"]


def other_readings(
    model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context
) -> dict[str, np.ndarray]:
    """Each trained table alone, to set beside their asymmetric product."""
    out, into = map(unit_rows, _tables(model, items, context))
    products = PairProducts(cues, targets)
    return {"out-cosine": products(out, out), "in-cosine": products(into, into)}
