"""Score each split's test pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lexiscope.core.metrics import Split
from lexiscope.core.progress import tracked
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import Links, Options, Pairs
from lexiscope.tasks.association.model import AssociationModel
from lexiscope.tasks.base import is_ablation

RANKED_CUES = 200


def score_pairs(
    model: AssociationModel, pairs: Pairs, splits: Sequence[Split], resources: Resources, variant: str
) -> pd.DataFrame:
    """`row` is the pair's place in the data set. A pair without vectors gets no score, and scoring counts those."""
    if model.measure not in pairs.measures:  # a variant for data sets that have single ratings
        return pd.DataFrame({"variant": [], "split": [], "row": np.empty(0, int), "score": []})
    covered = resources.covers(pairs.items)
    frames = []
    for split, training, test in tracked(splits):
        ranks_targets = pairs.options.produced_only and split == "unseen" and not is_ablation(variant)
        fitted = replace(model).fit(replace(pairs.subset(training), options=Options(ranks_targets)), resources)
        rows = test[covered[pairs.cues[test]] & covered[pairs.targets[test]]]
        links = Links(pairs.items, pairs.cues[rows], pairs.targets[rows])
        scores = {variant: fitted.predict(links, resources)}
        if variant == "default":
            scores |= fitted.other_readings(links, resources)
        for name, values in scores.items():
            frames.append(pd.DataFrame({"variant": name, "split": split, "row": rows, "score": values.astype(float)}))
        if ranks_targets:
            frames.append(_rank_targets(fitted, pairs, covered, resources).assign(variant=variant))
    return pd.concat(frames).dropna().assign(measure=model.measure)


def _rank_targets(model: AssociationModel, pairs: Pairs, covered: np.ndarray, resources: Resources) -> pd.DataFrame:
    """For a sample of unseen cues, where each listed response stands among all the data set's targets."""
    cues = np.random.RandomState(0).permutation(np.unique(pairs.cues[pairs.held_out()[pairs.cues]]))[:RANKED_CUES]
    cues, targets = cues[covered[cues]], np.unique(pairs.targets)
    grid = model.expect(Links(pairs.items, np.repeat(cues, len(targets)), np.tile(targets, len(cues))), resources)
    rows, ranks = [], []
    for cue, scores in zip(cues, grid.reshape(len(cues), len(targets)), strict=True):
        scores = np.where(np.isnan(scores) | (targets == cue), -np.inf, scores)
        for row in np.flatnonzero((pairs.cues == cue) & covered[pairs.targets]):
            own = scores[np.searchsorted(targets, pairs.targets[row])]
            rows.append(row)
            ranks.append((scores > own).sum() + ((scores == own).sum() + 1) / 2)  # ties share their mean rank
    return pd.DataFrame({"split": "ranking", "row": np.array(rows, int), "score": np.array(ranks, float)})
