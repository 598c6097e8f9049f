"""Score ranked properties against the human norms."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import Split, System
from lexiscope.core.scores import CEILING, Scores, by_system, embeddings_by_model, kinds_of, rivals
from lexiscope.core.statistics import Estimate, mean_of, mean_of_splits
from lexiscope.tasks.base import Scoring
from lexiscope.tasks.norms.data import Norms

HEADLINE = "precision@10"
EXAMPLES = 5
RETRIEVAL_RANKS = (1, 5, 10, 20)
CALIBRATION_EDGES = np.array([0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])


class Ranking:
    """One system's predictions on one split, as concept-by-rank arrays."""

    def __init__(self, frame: pd.DataFrame, norms: Norms, test: np.ndarray) -> None:
        depth = frame["rank"].max()
        self.rows = pd.Index(texts_of(norms.items)).get_indexer(frame["concept"].iloc[::depth])
        self.columns = pd.Index(norms.properties).get_indexer(frame["property"]).reshape(-1, depth)
        self.scores = frame["score"].to_numpy().reshape(-1, depth)
        self.gold = norms.holds[self.rows]
        places = np.repeat(np.arange(len(self.rows)), depth), self.columns.ravel()
        self.hits = self.gold[places].reshape(-1, depth) > 0
        predicted, human = (
            csr_array((self.scores.ravel(), places), self.gold.shape, np.float32),
            norms.frequencies[test],
        )
        cosines = (predicted @ human.T).toarray() / np.sqrt((human * human).sum(axis=1))
        nearest = test[np.argsort(-cosines, axis=1, kind="stable")]
        self.nearest, self.own_rank = nearest[:, :EXAMPLES].copy(), (nearest == self.rows[:, None]).argmax(axis=1)

    def per_concept(self) -> pd.DataFrame:
        found, wanted = self.hits.cumsum(axis=1), self.gold.sum(axis=1).astype(int)
        in_ten = self.hits[:, :10].sum(axis=1)
        values = {
            HEADLINE: in_ten / 10,
            "recall@10": in_ten / wanted,
            "r-precision": found[np.arange(len(found)), np.minimum(wanted, found.shape[1]) - 1] / wanted,
            **{f"retrieval@{rank}": (self.own_rank < rank) * 1.0 for rank in RETRIEVAL_RANKS},
        }
        return pd.DataFrame(values, index=self.rows)

    def by_type(self, is_type: np.ndarray) -> dict[str, tuple[int, int]]:
        """Hits in the top ten, out of the predictions and out of the human properties of one type."""
        chosen = is_type[self.columns[:, :10]]
        hits = int((chosen & self.hits[:, :10]).sum())
        return {HEADLINE: (hits, int(chosen.sum())), "recall@10": (hits, int(self.gold[:, is_type].sum()))}


def score(norms: Norms, predictions: pd.DataFrame, scoring: Scoring, scores: Scores) -> dict[str, pd.DataFrame]:
    splits = {split.name: split for split in norms.splits(scoring.repeats)}
    common = np.flatnonzero(scores.cover(norms.items, scoring.embeddings))
    ratio = len(splits["0"].test) / len(splits["0"].training)

    def overall(by_split: list[np.ndarray]) -> tuple[Estimate, int]:
        """Over splits, or over the concepts of a lone one."""
        by_split = [values for values in by_split if len(values)]
        if len(by_split) < 2:
            return mean_of(values := np.concatenate([np.empty(0), *by_split])), len(values)
        return mean_of_splits(np.array([values.mean() for values in by_split]), ratio), len(by_split)

    def record(system: System, subset: str, by_split: dict[str, pd.DataFrame]) -> None:
        for metric in next(iter(by_split.values())):
            values = {split: frame[metric].to_numpy() for split, frame in by_split.items()}
            scores.add(system, "mean", subset, metric, *overall(list(values.values())))
            for split, own in values.items() if subset == "all" else ():
                scores.add(system, split, subset, metric, mean_of(own), len(own))

    types = np.array([norms.categories.get(name, "") for name in norms.properties])
    scored: dict[System, dict[str, pd.DataFrame]] = {}
    examples, calibration, recalled = [], [], {}
    for system, frame in by_system(predictions).items():
        rankings = {split: Ranking(part, norms, splits[split].test) for split, part in frame.groupby("split")}
        scored[system] = {split: ranking.per_concept() for split, ranking in rankings.items()}
        record(system, "all", scored[system])
        if system.variant != "default":
            continue
        record(system, "common", {split: own[own.index.isin(common)] for split, own in scored[system].items()})
        for kind in np.unique(types[types != ""]):
            counts = [ranking.by_type(types == kind) for ranking in rankings.values()]
            for metric in counts[0]:
                outcomes = [(np.arange(count[metric][1]) < count[metric][0]) * 1.0 for count in counts]
                scores.add(system, "mean", f"type:{kind}", metric, *overall(outcomes))
        recalled[system] = _recalled(list(rankings.values()), norms)
        examples.append(_examples(system, rankings["0"], norms))
        if system.embedding == "all":
            calibration.append(_calibration(list(rankings.values())).assign(model=system.model))
    record(CEILING, "all", {split.name: _ceiling(norms, split) for split in splits.values()})
    for rivalry in rivals(scored):
        first, second = scored[rivalry[1]], scored[rivalry[2]]
        gaps = [(first[split][HEADLINE] - second[split][HEADLINE]).dropna() for split in first if split in second]
        if rivalry[0] == "variants":  # these run on too few splits for a test over splits
            scores.compare(rivalry, "mean", HEADLINE, *over_concepts(gaps))
        else:
            scores.compare(rivalry, "mean", HEADLINE, *overall([own.to_numpy() for own in gaps]))
    for model, own in embeddings_by_model(scored).items():
        precisions = {
            name: pd.concat(scored[system].values())[HEADLINE].groupby(level=0).mean() for name, system in own.items()
        }
        scores.break_down(model, "kind of word", precisions, kinds_of(norms.items))
        found = {name: recalled[system] for name, system in own.items()}
        scores.break_down(model, "property", found, norms.properties[norms.frequencies.nonzero()[1]])
    headline = predictions[predictions["variant"] == "default"]
    return scores.frames() | {
        "predictions": headline[["embedding", "model", "split", "concept", "rank", "property", "score"]],
        "examples": pd.concat(examples),
        "calibration": pd.concat(calibration)
        if calibration
        else pd.DataFrame(columns=["model", "predicted", "observed", "n"]),
    }


def over_concepts(by_split: list[pd.Series]) -> tuple[Estimate, int]:
    """Each concept counts once, with its mean over the splits that test it."""
    means = pd.concat(by_split).groupby(level=0).mean().to_numpy()
    return mean_of(means), len(means)


def _recalled(rankings: list[Ranking], norms: Norms) -> pd.Series:
    """By listed pair of a concept and a property, how often it was in the concept's top ten."""
    rows, columns = norms.frequencies.nonzero()
    tests, hits = np.zeros((2, len(rows)))
    for ranking in rankings:
        tests += np.isin(rows, ranking.rows)
        top = ranking.rows[:, None] * len(norms.properties) + ranking.columns[:, :10]
        hits += np.isin(rows.astype(int) * len(norms.properties) + columns, top)
    return (pd.Series(hits) / pd.Series(tests)).dropna()


def _ceiling(norms: Norms, split: Split) -> pd.DataFrame:
    """The best that a model limited to the training concepts' properties could do."""
    gold = norms.holds[split.test].astype(int)
    reachable, wanted = gold[:, np.unique(norms.holds[split.training].indices)].sum(axis=1), gold.sum(axis=1)
    in_ten = np.minimum(reachable, 10)
    return pd.DataFrame({HEADLINE: in_ten / 10, "recall@10": in_ten / wanted, "r-precision": reachable / wanted})


def _examples(system: System, ranking: Ranking, norms: Norms) -> pd.DataFrame:
    """The paper's tables 6 and 7, for every test concept of a split."""
    listed = (norms.frequencies[[row]].sorted_indices() for row in ranking.rows)
    human = [own.indices[np.argsort(-own.data, kind="stable")[:EXAMPLES]] for own in listed]
    columns = {
        "concept": texts_of(norms.items)[ranking.rows],
        "human": [norms.properties[top].tolist() for top in human],
        "predicted": norms.properties[ranking.columns[:, :EXAMPLES]].tolist(),
        "is_listed": ranking.hits[:, :EXAMPLES].tolist(),
        "neighbors": texts_of(norms.items)[ranking.nearest].tolist(),
    }
    return pd.DataFrame({"embedding": system.embedding, "model": system.model, **columns})


def _calibration(rankings: list[Ranking]) -> pd.DataFrame:
    scores = np.concatenate([ranking.scores.ravel() for ranking in rankings])
    hits = np.concatenate([ranking.hits.ravel() for ranking in rankings])
    bins = pd.DataFrame({"score": scores, "hit": hits}).groupby(np.digitize(scores, CALIBRATION_EDGES))
    return bins.agg(predicted=("score", "mean"), observed=("hit", "mean"), n=("hit", "size"))
