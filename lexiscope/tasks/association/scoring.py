"""Score predicted strengths against the human ones."""

import numpy as np
import pandas as pd

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import System
from lexiscope.core.scores import CEILING, Scores, by_system, embeddings_by_model, kinds_of, rivals
from lexiscope.core.statistics import (
    Estimate,
    Influences,
    influences_on_correlation,
    influences_on_mean,
    mean_of,
    median_of,
    over_pairs,
)
from lexiscope.tasks.association.data import Pairs
from lexiscope.tasks.base import Scoring

HUMANS = System("none", "humans", "forward-backward")


def _estimate(pairs: Pairs, rows: np.ndarray, statistic: Influences) -> Estimate:
    return over_pairs(statistic, pairs.cues[rows], pairs.targets[rows])


def _correlations(x: np.ndarray, y: np.ndarray) -> dict[str, Influences]:
    ranks = (pd.Series(values).rank().to_numpy() for values in (x, y))
    return {"pearson": influences_on_correlation(x, y), "spearman": influences_on_correlation(*ranks)}


def _ceiling(gold: np.ndarray, noise: np.ndarray) -> Influences:
    """The root of the share of the strengths' variance that is not the raters' noise."""
    squares = (gold - gold.mean()) ** 2
    if not squares.any():
        return Influences(np.nan, squares)
    share = noise.mean() / squares.mean()
    ceiling = float(np.sqrt(max(1 - share, 1e-12)))
    return Influences(ceiling, (share * squares - noise) / squares.mean() / (2 * ceiling))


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
        for metric, own in _correlations(pairs.strengths[forward], pairs.strengths[backward]).items():
            scores.add(HUMANS, "all", "two-way", metric, _estimate(pairs, forward, own), len(two_way))

    def named(rows: np.ndarray) -> dict[str, np.ndarray]:
        return {"cue": names[pairs.cues[rows]], "target": names[pairs.targets[rows]]}

    headline = predictions[(predictions["variant"] == "default") & (predictions["split"] != "ranking")]
    rows = headline["row"].to_numpy()
    headline = headline.assign(**named(rows), gold=pairs.strengths[rows])
    both_ways = {**named(forward), "forward": pairs.strengths[forward], "backward": pairs.strengths[backward]}
    glosses = [(item.text, item.sense.gloss) for item in pairs.items if item.is_synset and item.sense]
    return scores.frames() | {
        "predictions": headline[["embedding", "model", "split", "cue", "target", "gold", "score"]],
        "two-way": pd.DataFrame(both_ways),
        "glosses": pd.DataFrame(glosses, columns=["item", "gloss"], dtype=str),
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
    predicted = {system: frame.set_index("row")["score"] for system, frame in systems.items()}
    measures = {system: frame["measure"].iloc[0] for system, frame in systems.items()}

    def record(system: System, subset: str, own: pd.Series, gold: np.ndarray, has_units: bool) -> None:
        rows, values = own.index.to_numpy(), own.to_numpy()
        found = _correlations(values, gold[rows])
        if has_units:
            found["mse"] = influences_on_mean((values - gold[rows]) ** 2)
        for metric, statistic in found.items():
            scores.add(system, split, subset, metric, _estimate(pairs, rows, statistic), len(rows))

    for system, own in predicted.items():
        gold = pairs.measures[measures[system]]
        record(system, "all", own, gold, has_units=not system.variant.endswith("-cosine"))
        scores.add(system, split, "two-way", "direction-accuracy", *_direction(own, gold, two_way))
        if unanswered := len(test) - len(own):
            scores.add(system, split, "all", "unanswered", Estimate(unanswered), len(test))
        if system.variant == "default":
            record(system, "common", own[common[own.index]], gold, has_units=True)
            if "raw" in pairs.measures:
                record(system._replace(variant="raw-ratings"), "all", own, pairs.measures["raw"], has_units=False)
    if "noise" in pairs.measures:
        ceiling = _ceiling(pairs.strengths[test], np.nan_to_num(pairs.measures["noise"][test]))
        scores.add(CEILING, split, "all", "pearson", _estimate(pairs, test, ceiling), len(test))
    for model, by_name in embeddings_by_model(predicted).items() if split == "pairs" else ():
        strengths = pd.Series(pairs.strengths)
        explained = {name: 1 - (predicted[own] - strengths) ** 2 / strengths.var() for name, own in by_name.items()}
        scores.break_down(model, "kind of cue", explained, kinds_of(pairs.items)[pairs.cues])
    for rivalry in rivals(predicted):
        _, first, second = rivalry
        if second in predicted and measures[first] == measures[second]:
            rows = predicted[first].index.intersection(predicted[second].index).to_numpy()
            gold = pairs.measures[measures[first]][rows]
            one, other = (
                influences_on_correlation(predicted[own].loc[rows].to_numpy(), gold) for own in (first, second)
            )
            scores.compare(rivalry, split, "pearson", _estimate(pairs, rows, one.minus(other)), len(rows))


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
    estimates = {
        "first-associate-median-rank": median_of(ranks),
        "first-associate-mrr": mean_of(1 / ranks),
        "first-associate-in-top-10": mean_of((ranks <= 10) * 1.0),
    }
    for metric, estimate in estimates.items():
        scores.add(system, "unseen", "all", metric, estimate, len(ranks))
