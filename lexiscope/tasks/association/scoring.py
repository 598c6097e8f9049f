"""Score predicted strengths against the human ones."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import System
from lexiscope.core.scores import CEILING, Scores, by_system, rivals
from lexiscope.core.statistics import Estimate, from_resamples, mean_of, resampling_weights
from lexiscope.tasks.association.data import Pairs
from lexiscope.tasks.base import Scoring

HUMANS = System("none", "humans", "forward-backward")


class Resampler:
    """Pairs that share a cue are not independent, so whole cues are resampled. All systems get the same draws."""

    def __init__(self, pairs: Pairs, rows: np.ndarray) -> None:
        cues, groups = np.unique(pairs.cues[rows], return_inverse=True)
        self._group_of = np.zeros(len(pairs.cues), int)
        self._group_of[rows] = groups
        self._weights = resampling_weights(len(cues))

    def means(self, rows: np.ndarray, *columns: np.ndarray) -> np.ndarray:
        shape = self._weights.shape[1], len(rows)
        membership = csr_array((np.ones(len(rows)), (self._group_of[rows], np.arange(len(rows)))), shape=shape)
        sums = self._weights @ (membership @ np.stack([np.ones(len(rows)), *columns], axis=1))
        with np.errstate(invalid="ignore"):
            return (sums[:, 1:] / sums[:, :1]).T

    def pearson(self, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        if len(rows) < 3 or not np.ptp(x) or not np.ptp(y):
            return np.full(len(self._weights), np.nan)
        x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
        mean_x, mean_y, xx, yy, xy = self.means(rows, x, y, x * x, y * y, x * y)
        with np.errstate(invalid="ignore", divide="ignore"):
            return (xy - mean_x * mean_y) / np.sqrt((xx - mean_x**2) * (yy - mean_y**2))

    def correlations(self, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
        ranks = (pd.Series(values).rank().to_numpy() for values in (x, y))
        return {"pearson": self.pearson(rows, x, y), "spearman": self.pearson(rows, *ranks)}


def score(pairs: Pairs, predictions: pd.DataFrame, scoring: Scoring, scores: Scores) -> dict[str, pd.DataFrame]:
    two_way, names = pairs.two_way(), texts_of(pairs.items)
    covered = scores.cover(pairs.items, scoring.embeddings)
    common = covered[pairs.cues] & covered[pairs.targets]
    for split, _, test in pairs.splits():
        if len(test):
            systems = by_system(predictions[predictions["split"] == split])
            _score_split(pairs, split, test, systems, common, two_way, scores)
    for system, frame in by_system(predictions[predictions["split"] == "ranking"]).items():
        _score_ranking(pairs, system, frame, scores)
    forward, backward = two_way.T
    if len(two_way):
        found = Resampler(pairs, forward).correlations(forward, pairs.strengths[forward], pairs.strengths[backward])
        for metric, values in found.items():
            scores.add(HUMANS, "all", "two-way", metric, from_resamples(values), len(two_way))

    def named(rows: np.ndarray) -> dict[str, np.ndarray]:
        return {"cue": names[pairs.cues[rows]], "target": names[pairs.targets[rows]]}

    headline = predictions[(predictions["variant"] == "default") & (predictions["split"] != "ranking")]
    rows = headline["row"].to_numpy()
    headline = headline.assign(**named(rows), gold=pairs.strengths[rows])
    both_ways = {**named(forward), "forward": pairs.strengths[forward], "backward": pairs.strengths[backward]}
    return scores.frames() | {
        "predictions": headline[["embedding", "model", "split", "cue", "target", "gold", "score"]],
        "two-way": pd.DataFrame(both_ways),
    }


def _score_split(
    pairs: Pairs,
    split: str,
    test: np.ndarray,
    systems: dict[System, pd.DataFrame],
    common: np.ndarray,
    two_way: np.ndarray,
    scores: Scores,
) -> None:
    resampler = Resampler(pairs, test)
    predicted = {system: frame.set_index("row")["score"] for system, frame in systems.items()}
    measures = {system: frame["measure"].iloc[0] for system, frame in systems.items()}

    def record(system: System, subset: str, own: pd.Series, gold: np.ndarray, has_units: bool) -> None:
        rows, values = own.index.to_numpy(), own.to_numpy()
        found = resampler.correlations(rows, values, gold[rows])
        if has_units:
            (found["mse"],) = resampler.means(rows, (values - gold[rows]) ** 2)
        for metric, draws in found.items():
            scores.add(system, split, subset, metric, from_resamples(draws), len(rows))

    for system, own in predicted.items():
        gold = pairs.measures[measures[system]]
        record(system, "all", own, gold, has_units=not system.variant.endswith("-cosine"))
        scores.add(system, split, "two-way", "direction-accuracy", *_direction(own, gold, two_way))
        if system.variant == "default":
            record(system, "common", own[common[own.index]], gold, has_units=True)
            if "raw" in pairs.measures:
                record(system._replace(variant="raw-ratings"), "all", own, pairs.measures["raw"], has_units=False)
    if "noise" in pairs.measures:
        gold = pairs.strengths[test]
        noise, square = resampler.means(test, np.nan_to_num(pairs.measures["noise"][test]), (gold - gold.mean()) ** 2)
        scores.add(CEILING, split, "all", "pearson", from_resamples(np.sqrt(1 - noise / square)), len(test))
    for rivalry in rivals(predicted):
        _, first, second = rivalry
        if second in predicted and measures[first] == measures[second]:
            rows = predicted[first].index.intersection(predicted[second].index).to_numpy()
            gold = pairs.measures[measures[first]][rows]
            draws = [
                resampler.pearson(rows, predicted[system].loc[rows].to_numpy(), gold) for system in (first, second)
            ]
            scores.compare(rivalry, split, "pearson", from_resamples(draws[0] - draws[1]), len(rows))


def _direction(predicted: pd.Series, gold: np.ndarray, two_way: np.ndarray) -> tuple[Estimate, int]:
    """Of test pairs rated both ways and unequally, how often the stronger way scores higher. A tie counts half."""
    forward, backward = two_way[np.isin(two_way, predicted.index).all(axis=1)].T
    human = np.sign(gold[forward] - gold[backward])
    model = np.sign(np.round(predicted.loc[forward].to_numpy() - predicted.loc[backward].to_numpy(), 6))
    agreement = ((1 + human * model) / 2)[human != 0]
    return mean_of(agreement), len(agreement)


def _score_ranking(pairs: Pairs, system: System, frame: pd.DataFrame, scores: Scores) -> None:
    """The first associate is the cue's strongest response. Among equals the first in the alphabet is taken."""
    order = np.lexsort((pairs.targets, -pairs.strengths, pairs.cues))
    first = order[np.unique(pairs.cues[order], return_index=True)[1]]
    ranks = frame["score"][frame["row"].isin(first)].to_numpy()
    if not len(ranks):
        return
    medians = np.array([np.median(np.repeat(ranks, counts.astype(int))) for counts in resampling_weights(len(ranks))])
    estimates = {
        "first-associate-median-rank": from_resamples(medians),
        "first-associate-mrr": mean_of(1 / ranks),
        "first-associate-in-top-10": mean_of((ranks <= 10) * 1.0),
    }
    for metric, estimate in estimates.items():
        scores.add(system, "unseen", "all", metric, estimate, len(ranks))
