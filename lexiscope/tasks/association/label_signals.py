"""The signals that borrow the strengths of other training pairs. None uses the pair's own.

A signal is one named input of the fused model's networks. An item is a word or a WordNet synset, and the two items of a
pair are its ends. A label is a training pair's strength, as a z-score.

The graph has a row for each training item, and below those one for each new item. `dot.cues` and `dot.targets` are the
pairs' rows in it, and `dot(left, right)` gives for each pair the dot product of the cue's row of `left` with the
target's row of `right`. The graph's matrices:

    neighborhoods.weights: (rows, training items). Weights that add up to 1 over the item's nearest training items.
    identity: (rows, training items). A 1 where the row is that training item, so a new item has only zeros.
    training.sums, training.counts: (training items, training items). The sum and the number of the labels from the
        row's item as the cue to the column's as the target.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.association.training_graph import ExtendedGraph

ENDS = ("cue", "target")
ROWS_AT_ONCE = 64  # so that their dense rows stay in the processor's cache
# A mean of training strengths is shrunk towards the average, as if it had this many more labels of average strength.
# A neighbour's label counts by the neighbour's weight, so means over neighbours rest on small counts.
PSEUDO_COUNT_OF_ONE_PAIR = 0.5
PSEUDO_COUNT_WITH_NEIGHBORS_AT_ONE_END = 0.05
PSEUDO_COUNT_WITH_NEIGHBORS_AT_BOTH_ENDS = 0.01
PSEUDO_COUNT_OF_ALL_PAIRS = 5


class LabelTotals(NamedTuple):
    """For each pair, the sum and the number of some training strengths, which are z-scores."""

    sums: np.ndarray
    counts: np.ndarray


class KnownLabels(NamedTuple):
    """For each pair, which of the other labels of its two ends the signals may read.

    A new item has none. A word that people gave as a response, but were never given as a cue, has only those that lead
    to it.
    """

    from_cue: np.ndarray
    to_cue: np.ndarray
    of_target: np.ndarray

    def restrict(self, signal: Signal) -> np.ndarray:
        """Give a signal's values, with 0 for the pairs whose labels it would need and may not read."""
        match signal.name.removeprefix("support:"):
            case "seen:cue" | "usual:cue" | "cue-to-neighbors":
                return signal.values * self.from_cue
            case "neighbors-to-cue":
                return signal.values * self.to_cue
            case "seen:target" | "usual:target" | "neighbors-to-target" | "target-to-neighbors":
                return signal.values * self.of_target
            case "reverse":
                return signal.values * (self.to_cue & self.of_target)
        return signal.values


def label_signals(graph: ExtendedGraph, dot: PairProducts) -> list[Signal]:
    """Compute the signals of the pairs of `dot`, from all the labels. `KnownLabels.restrict` hides some."""
    return [*_signals_of_nearby_pairs(graph, dot), *_signals_of_usual_strength(graph, dot)]


def _totals(graph: ExtendedGraph, total_of: Callable[[csr_array], np.ndarray]) -> LabelTotals:
    """Total the labels' sums and their counts in the same way."""
    return LabelTotals(total_of(graph.training.sums), total_of(graph.training.counts))


def _between_neighbors(graph: ExtendedGraph, dot: PairProducts, labels: csr_array) -> np.ndarray:
    """Give `weights[cue] @ labels @ weights[target]` for each pair, where `weights` are those of the neighbours.

    The first product has hundreds of entries in a row, and the target only a few neighbours. So that product is made
    dense, for a few cues at a time, and is read at those neighbours.
    """
    weights = graph.neighborhoods.weights
    neighbors = weights.indices.reshape(weights.shape[0], -1)  # every row has equally many
    neighbor_weights = weights.data.reshape(neighbors.shape)
    cues, cue_of_pair = np.unique(dot.cues, return_inverse=True)
    targets = dot.targets
    if len(cues) > len(np.unique(targets)):  # the form is symmetric, and the end with fewer rows is quicker
        cues, cue_of_pair = np.unique(dot.targets, return_inverse=True)
        targets = dot.cues
        labels = labels.T
    from_neighbors = weights[cues] @ labels
    pairs_by_cue = np.argsort(cue_of_pair)
    block_starts = np.arange(0, len(cues), ROWS_AT_ONCE)
    pairs_by_block = np.split(pairs_by_cue, np.searchsorted(cue_of_pair[pairs_by_cue], block_starts[1:]))
    totals = np.empty(len(targets), np.float32)
    for start, pairs in zip(block_starts, pairs_by_block, strict=True):
        dense = from_neighbors[start : start + ROWS_AT_ONCE].toarray()
        at_neighbors = dense[cue_of_pair[pairs, None] - start, neighbors[targets[pairs]]]
        totals[pairs] = np.einsum("ij,ij->i", at_neighbors, neighbor_weights[targets[pairs]])
    return totals


def _shrunken_mean(name: str, labels: LabelTotals, pseudo_count: float, *, means: str) -> Iterator[Signal]:
    """Give two signals: the labels' mean, shrunk towards 0, and how much it rests on."""
    yield Signal(name, labels.sums / (labels.counts + pseudo_count), means=means)
    support = np.log1p(labels.counts / pseudo_count)
    yield Signal(f"support:{name}", support, means="How many labels a mean rests on.")


def _signals_of_nearby_pairs(graph: ExtendedGraph, dot: PairProducts) -> Iterator[Signal]:
    """Borrow the strengths of the reverse pair, and of pairs in which a neighbour stands in for an end."""
    itself = graph.identity
    neighbors = graph.neighborhoods.weights
    yield from _shrunken_mean(
        "between-neighbors",
        _totals(graph, lambda labels: _between_neighbors(graph, dot, labels)),
        PSEUDO_COUNT_WITH_NEIGHBORS_AT_BOTH_ENDS,
        means="How strongly the cue's neighbours evoke the target's.",
    )
    yield from _shrunken_mean(
        "reverse",
        _totals(graph, lambda labels: dot(itself, itself @ labels)),
        PSEUDO_COUNT_OF_ONE_PAIR,
        means="How strongly the target evokes the cue.",
    )
    yield from _shrunken_mean(
        "cue-to-neighbors",
        _totals(graph, lambda labels: dot(itself @ labels, neighbors)),
        PSEUDO_COUNT_WITH_NEIGHBORS_AT_ONE_END,
        means="How strongly the cue evokes the target's neighbours.",
    )
    yield from _shrunken_mean(
        "neighbors-to-target",
        _totals(graph, lambda labels: dot(neighbors, itself @ labels.T)),
        PSEUDO_COUNT_WITH_NEIGHBORS_AT_ONE_END,
        means="How strongly the cue's neighbours evoke the target.",
    )
    yield from _shrunken_mean(
        "neighbors-to-cue",
        _totals(graph, lambda labels: dot(itself @ labels.T, neighbors)),
        PSEUDO_COUNT_WITH_NEIGHBORS_AT_ONE_END,
        means="How strongly the target's neighbours evoke the cue.",
    )
    yield from _shrunken_mean(
        "target-to-neighbors",
        _totals(graph, lambda labels: dot(neighbors, itself @ labels)),
        PSEUDO_COUNT_WITH_NEIGHBORS_AT_ONE_END,
        means="How strongly the target evokes the cue's neighbours.",
    )


def _signals_of_usual_strength(graph: ExtendedGraph, dot: PairProducts) -> Iterator[Signal]:
    """Say how strong a cue's pairs usually are, and a target's, leaving out the pair itself."""
    itself = graph.identity
    neighbors = graph.neighborhoods.weights
    this_pair = _totals(graph, lambda labels: dot(itself @ labels, itself))
    for end, rows in zip(ENDS, (dot.cues, dot.targets), strict=True):
        axis = 1 if end == "cue" else 0  # a cue's pairs lie along its row, and a target's along its column
        sums = graph.training.sums.sum(axis=axis)
        counts = graph.training.counts.sum(axis=axis)
        yield from _shrunken_mean(
            f"usual:{end}",
            LabelTotals((itself @ sums)[rows] - this_pair.sums, (itself @ counts)[rows] - this_pair.counts),
            PSEUDO_COUNT_OF_ALL_PAIRS,
            means="The mean strength of the cue's other pairs as a cue, or the target's as a target.",
        )
        yield from _shrunken_mean(
            f"neighbors-usual:{end}",
            LabelTotals((neighbors @ sums)[rows], (neighbors @ counts)[rows]),
            PSEUDO_COUNT_OF_ALL_PAIRS,
            means="The mean strength of the pairs of the cue's neighbours, or of the target's.",
        )
