"""Signals from how like an item is to the training concepts, and a property to the item's other properties.

A kernel is a matrix of similarities between concepts, and there is one for each view of them: each embedding's vectors
for the word and for its definition, and each knowledge source's terms. A property's holders are the training concepts
that have it.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.shortlist import Shortlist, stretch_small

N_NEIGHBORS = 12
NEIGHBOR_SMOOTHING = 0.01  # added to the sum of their weights, so that a mean over little shrinks towards 0


def similarity_signals(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield the signals from the nearest neighbours, from paraphrases and from the holders."""
    yield from _from_neighbors(shortlist)
    yield from _from_paraphrases(shortlist)
    yield from _from_holders(shortlist)


def _from_neighbors(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield a nearest-neighbour prediction for each embedding and each source alone."""
    comparison = shortlist.comparison
    for origin, kernel in _kernels_by_origin(comparison.kernel_by_view):
        neighbor_means = _neighbor_weights(comparison.zero_left_out(kernel)) @ comparison.training.root_frequencies
        yield Signal(
            f"neighbors-score:{origin}",
            stretch_small(shortlist.pick(neighbor_means.toarray())),
            means="The property's mean root frequency in the 12 training concepts that are most like this one, "
            "judged by one embedding or source alone.",
        )


def _kernels_by_origin(kernel_by_view: Mapping[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Yield one kernel for each embedding, the mean of its word's and gloss's, and one for each knowledge source.

    An embedding's views are named `word:NAME` and `gloss:NAME` (the definition), and a source's `terms:NAME`.
    """
    for view, kernel in kernel_by_view.items():
        kind, _, origin = view.partition(":")
        if kind == "word":
            yield origin, (kernel + kernel_by_view[f"gloss:{origin}"]) / 2
        elif kind == "terms":
            yield origin, kernel


def _neighbor_weights(similarities: np.ndarray) -> csr_array:
    """Weigh each item's nearest training concepts by how much nearer they are than the next one.

    The similarities and the weights both have the shape (n_items, n_concepts).
    """
    n_items, n_concepts = similarities.shape
    cutoff_position = max(n_concepts - N_NEIGHBORS - 1, 0)
    cutoffs = np.partition(similarities, cutoff_position, axis=1)[:, cutoff_position]
    items, neighbors = np.divmod(np.flatnonzero(similarities > cutoffs[:, None]), n_concepts)
    margins = similarities[items, neighbors] - cutoffs[items]
    totals = np.bincount(items, margins, minlength=n_items) + NEIGHBOR_SMOOTHING
    return csr_array((margins / totals[items], (items, neighbors)), shape=similarities.shape, dtype=np.float32)


def _from_paraphrases(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield each property's cosine with a weighted mean of the wording of the item's high-scoring properties."""
    comparison = shortlist.comparison
    property_weights = np.square(np.maximum(comparison.ridge_scores, 0))
    # Each embedding gives unit vectors for the properties' names, of shape (n_properties, n_dimensions).
    for embedding, property_vectors in comparison.training.wording.text_vectors.items():
        typical_wording = unit_rows(property_weights @ property_vectors)
        yield Signal(
            f"paraphrase:{embedding}",
            shortlist.pick(typical_wording @ property_vectors.T),
            means="How close the property's wording is to that of the concept's high-scoring properties.",
        )


def _from_holders(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield how similar the item is to the training concepts, and to those that have each property."""
    comparison = shortlist.comparison
    training = comparison.training
    # The combined kernel is a weighted sum of the views' kernels, so this is their weighted mean.
    similarities = comparison.zero_left_out(comparison.combined_kernel / float(training.kernel_weights.sum()))
    yield Signal(
        "nearest-concept",
        similarities.max(axis=1, keepdims=True),
        means="How similar the concept is to the training concept that is most like it.",
    )
    # A row for each pair of an item and a property, with the item's similarity to each holder of the property.
    pairs = training.concepts_by_property[shortlist.columns.ravel()]
    item_starts = pairs.indptr[:: shortlist.columns.shape[1]]
    items = np.repeat(np.arange(len(similarities)), np.diff(item_starts))
    to_holders = similarities[items, pairs.indices]
    sums = np.add.reduceat(to_holders, pairs.indptr[:-1]).reshape(shortlist.columns.shape)
    yield Signal(
        "holders-closeness",
        sums / np.maximum(shortlist.pick(comparison.n_holders), 1) - similarities.mean(axis=1, keepdims=True),
        means="How much more similar it is to the concepts that have the property than to the average concept.",
    )
    yield Signal(
        "nearest-holder",
        np.maximum.reduceat(to_holders, pairs.indptr[:-1]).reshape(shortlist.columns.shape),
        means="How similar it is to the most similar training concept that has the property.",
    )
