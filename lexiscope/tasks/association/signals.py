"""What the fused model knows of a pair. No signal for a pair uses that pair's own label."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lexiscope.evidence.sparse import Views, pack, unpack
from lexiscope.modelling.products import PairProducts, positions
from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.association.data import Pairs
from lexiscope.tasks.association.profiles import describe
from lexiscope.vectors.embedders import mean_row, unit_rows

NEIGHBORS = 25
SHARPNESS = 10


def _centered(views: Views, centers: Views) -> Views:
    """Also drops the `head` view of word-level data, where it would repeat `word`."""
    kept = {name: view for name, view in views.items() if name in centers or not name.startswith("head:")}
    return kept | {name: unit_rows(views[name] - center) for name, center in centers.items()}


def _neighborhoods(views: Views, known: Views, centers: Views, are_known: bool) -> Views:
    """For each item, weights over its nearest training items, itself apart, and how near those are."""
    joined, others = (np.nan_to_num(np.hstack([group[name] for name in centers])) for group in (views, known))
    count = min(NEIGHBORS, len(others) - 1)
    nearest, closeness = np.empty((len(joined), count), np.int32), np.empty((len(joined), count), np.float32)
    for start in range(0, len(joined), 1024):
        block = slice(start, start + 1024)
        cosines = joined[block] @ others.T / len(centers)
        if are_known:
            np.fill_diagonal(cosines[:, start:], -1)
        nearest[block] = np.argpartition(-cosines, count, axis=1)[:, :count]
        closeness[block] = np.take_along_axis(cosines, nearest[block], axis=1)
    weights = np.exp(SHARPNESS * closeness)
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(joined) + 1, dtype=np.int32) * count
    return {
        "neighbors": sparse.csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(joined), len(others))),
        "crowding": np.stack([closeness.mean(axis=1), closeness.max(axis=1)], axis=1),
    }


def fit_signals(pairs: Pairs, context: Context) -> Arrays:
    origins = context.origins()
    views = describe(pairs.items, context.narrowed_to(origins))
    kinds = ("word", "gloss", *["head"] * any(concept.is_synset for concept in context.concepts(pairs.items)))
    centers = {name: mean_row(view) for name, view in views.items() if name.partition(":")[0] in kinds}
    views = _centered(views, centers)
    views |= _neighborhoods(views, views, centers, are_known=True)
    ends, shape = (pairs.cues, pairs.targets), (len(pairs.items),) * 2
    standard = (pairs.strengths - pairs.strengths.mean()) / (pairs.strengths.std() or 1)
    labels = {
        "sums": sparse.csr_array((standard.astype(np.float32), ends), shape=shape),
        "counts": sparse.csr_array((np.ones(len(standard), np.float32), ends), shape=shape),
    }
    return {
        **origins,
        "items": pairs.items,
        **pack(views, "views"),
        **pack(centers, "centers"),
        **pack(labels, "labels"),
    }


class Signals:
    """The training items, and after them any new ones among `items`."""

    def __init__(self, model: Arrays, items: Names, context: Context) -> None:
        self.context = context.narrowed_to(model)
        self.views, centers, labels = (unpack(model, part) for part in ("views", "centers", "labels"))
        self.rows, new = positions(model["items"], items)
        self.known = len(model["items"])
        if new:
            views = _centered(describe(new, self.context), centers)
            views |= _neighborhoods(views, self.views, centers, are_known=False)
            self.views = {name: _stack(view, views[name]) for name, view in self.views.items()}
        self.sums, self.counts = labels["sums"], labels["counts"]
        neighbors = self.views["neighbors"]
        self._itself = sparse.eye_array(*neighbors.shape, dtype=np.float32, format="csr")
        self._evidence = sum((self.views[f"terms:{name}"] for name in self.context.sources), self.views["own"])

    def compute(self, cues: np.ndarray, targets: np.ndarray, hidden: np.ndarray | None = None) -> np.ndarray:
        """A row of signals for each pair of positions in `items`. `hidden` (2 by pairs) treats ends as new."""
        cues, targets = self.rows[cues], self.rows[targets]
        seen = np.array([cues, targets]) < self.known
        if hidden is not None:
            seen &= ~hidden
        dot = PairProducts(cues, targets)
        columns = [*self._similarities(dot), *self._from_labels(dot, seen), *seen]
        for name in ("numbers", "crowding"):
            columns += [*self.views[name].T[:, cues], *self.views[name].T[:, targets]]
        return np.array(columns, np.float32).T

    def _similarities(self, dot: PairProducts) -> Iterator[np.ndarray]:
        views, own = self.views, self.views["own"]
        for name in self.context.embeddings:
            word, gloss = views[f"word:{name}"], views[f"gloss:{name}"]
            yield from (dot(word, word), dot(gloss, gloss), dot(word, gloss), dot(gloss, word))
            if (head := views.get(f"head:{name}")) is not None:
                yield dot(head, head)
        for name in self.context.sources:
            strengths, terms = views[f"strengths:{name}"], views[f"terms:{name}"]
            yield from np.sqrt([dot(strengths, own), dot(own, strengths), dot(terms, terms)])
        yield np.sqrt(dot(self._evidence, self._evidence))
        yield from (dot(own, own), dot(views["opposites"], own), dot(views["category"], views["category"]))
        yield np.sqrt(dot(views["neighbors"], views["neighbors"]))
        # Whether the evidence links one end to the neighbours of the other.
        around = views["neighbors"] @ own[: self.known]
        yield from np.sqrt([dot(self._evidence, around), dot(around, self._evidence)])

    def _from_labels(self, dot: PairProducts, seen: np.ndarray) -> Iterator[np.ndarray]:
        itself, neighbors = self._itself, self.views["neighbors"]
        cue_seen, target_seen = seen

        def average(totals: list[np.ndarray], prior: float, usable: Any) -> list[np.ndarray]:
            sums, counts = totals
            return [usable * sums / (counts + prior), usable * np.log1p(counts / prior)]

        def labels(left: Any, right: Any, reverse: bool = False) -> list[np.ndarray]:
            return [dot.through(left, matrix.T if reverse else matrix, right) for matrix in (self.sums, self.counts)]

        yield from average(labels(neighbors, neighbors), 0.01, True)
        yield from average(labels(itself, itself, True), 0.5, cue_seen & target_seen)
        for reverse in (False, True):
            yield from average(labels(itself, neighbors, reverse), 0.05, cue_seen)
            yield from average(labels(neighbors, itself, reverse), 0.05, target_seen)
        own_sum, own_count = labels(itself, itself)
        for axis, ends, end_seen in ((1, dot.cues, cue_seen), (0, dot.targets, target_seen)):
            sums, counts = self.sums.sum(axis=axis), self.counts.sum(axis=axis)
            yield from average([(itself @ sums)[ends] - own_sum, (itself @ counts)[ends] - own_count], 5, end_seen)
            yield from average([(neighbors @ sums)[ends], (neighbors @ counts)[ends]], 5, True)


def _stack(top: Any, bottom: Any) -> Any:
    return np.vstack([top, bottom]) if isinstance(top, np.ndarray) else sparse.vstack([top, bottom], format="csr")
