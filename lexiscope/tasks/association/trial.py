"""Fit an association model, and score each split's test pairs."""

from collections.abc import Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lexiscope.errors import LexiscopeError
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.association.data import Pairs, load

__all__ = ["fit", "load", "predict_test"]

MIN_TRAINING_PAIRS = 20
RANKED_CUES = 200


def fit(model: ModuleType, settings: Mapping[str, Any], pairs: Pairs, context: Context) -> Arrays:
    covered = context.covers(pairs.items)
    rows = np.flatnonzero(covered[pairs.cues] & covered[pairs.targets])
    if len(rows) < MIN_TRAINING_PAIRS:
        having = f" with vectors in {', '.join(context.embeddings)}" if context.embeddings else ""
        raise LexiscopeError(
            f"The association data leave {len(rows)} training pairs{having}, and a model needs "
            f"{MIN_TRAINING_PAIRS}. Add pairs, or use an embedding that has these words."
        )
    training = pairs.subset(rows)
    keys = np.array(context.keys(training.items))
    return {"items": training.items, "keys": keys, **model.fit(training, context, **settings)}


def predict_test(
    model: ModuleType, settings: Mapping[str, Any], pairs: Pairs, context: Context, variant: str
) -> pd.DataFrame:
    """`row` is the pair's place in the data set. A pair without vectors gets no score."""
    measure = settings.get("target", "strength")
    if measure not in pairs.measures:  # a variant for data sets that have single ratings
        return pd.DataFrame({"variant": [], "split": [], "row": np.empty(0, int), "score": []})
    covered = context.covers(pairs.items)
    frames = []
    for split, (training, test) in pairs.splits().items():
        if context.ignored and split != "unseen":
            continue
        ranks_targets = pairs.produced_only and split == "unseen" and not context.ignored
        fitted = fit(model, settings, replace(pairs.subset(training), produced_only=ranks_targets), context)
        test = test[covered[pairs.cues[test]] & covered[pairs.targets[test]]]
        asked = fitted, pairs.items, pairs.cues[test], pairs.targets[test], context
        scores = {variant: model.predict(*asked)}
        if hasattr(model, "other_readings") and variant == "default":
            scores |= model.other_readings(*asked)
        for name, values in scores.items():
            frames.append(pd.DataFrame({"variant": name, "split": split, "row": test, "score": values.astype(float)}))
        if ranks_targets:
            frames.append(_rank_targets(model, fitted, pairs, covered, context).assign(variant=variant))
    return pd.concat(frames).dropna().assign(measure=measure)


def _rank_targets(
    model: ModuleType, fitted: Arrays, pairs: Pairs, covered: np.ndarray, context: Context
) -> pd.DataFrame:
    """For a sample of unseen cues, where each listed response stands among all the data set's targets."""
    cues = np.random.RandomState(0).permutation(np.unique(pairs.cues[pairs.held_out()[pairs.cues]]))[:RANKED_CUES]
    cues, targets = cues[covered[cues]], np.unique(pairs.targets)
    score = getattr(model, "expect", model.predict)
    grid = score(fitted, pairs.items, np.repeat(cues, len(targets)), np.tile(targets, len(cues)), context)
    rows, ranks = [], []
    for cue, scores in zip(cues, grid.reshape(len(cues), len(targets)), strict=True):
        scores = np.where(np.isnan(scores) | (targets == cue), -np.inf, scores)
        for row in np.flatnonzero((pairs.cues == cue) & covered[pairs.targets]):
            own = scores[np.searchsorted(targets, pairs.targets[row])]
            rows.append(row)
            ranks.append((scores > own).sum() + ((scores == own).sum() + 1) / 2)  # ties share their mean rank
    return pd.DataFrame({"split": "ranking", "row": np.array(rows, int), "score": np.array(ranks, float)})
