"""Rank properties for each split's test concepts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lexiscope.core.items import Item, take, texts_of
from lexiscope.core.matrices import best_columns, blocks
from lexiscope.core.metrics import Split
from lexiscope.core.progress import tracked
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel

RANKS = 50


def rank_properties(model: NormsModel, norms: Norms, splits: Sequence[Split], resources: Resources) -> pd.DataFrame:
    """A test concept without a vector gets no rows."""
    covered, frames = resources.covers(norms.items), []
    for split in tracked(splits):
        fitted = replace(model).fit(norms.subset(split.training), resources)
        concepts = take(norms.items, split.test[covered[split.test]])
        if not concepts:
            raise LexiscopeError(
                f"No test concept of split {split.name} has a vector in {', '.join(resources.embeddings)}. "
                "Use an embedding that has these words."
            )
        parts = (concepts[rows] for rows in blocks(len(concepts), len(fitted.properties)))
        frames += [_ranking(fitted, part, resources).assign(split=split.name) for part in parts]
    return pd.concat(frames)


def _ranking(model: NormsModel, concepts: Sequence[Item], resources: Resources) -> pd.DataFrame:
    scores = model.predict(concepts, resources)
    top = best_columns(scores, RANKS)
    columns = {
        "concept": np.repeat(texts_of(concepts), top.shape[1]),
        "rank": np.tile(np.arange(top.shape[1]) + 1, len(concepts)),
        "property": model.properties[top].ravel(),
        "score": np.take_along_axis(scores, top, axis=1).ravel().astype(float),
    }
    return pd.DataFrame(columns)
