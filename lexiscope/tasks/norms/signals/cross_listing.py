"""Signals from words that are both concepts and properties, as "pet" is in norms of single words.

The listers of a word are the training concepts that have it as a property. A root frequency is the square root of how
many people listed a property, scaled to at most 1. A term is a word in the form that all its inflections share.
"""

from collections.abc import Iterator

import numpy as np

from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.comparison import Comparison
from lexiscope.tasks.norms.shortlist import Shortlist, stretch_small

SQUARED_EVIDENCE_WEIGHT = 1 / 4  # against the squared score, in guessing which properties a concept has
# Each is added to a sum of weights, so that a mean over little shrinks towards 0.
LISTER_SMOOTHING = 1
SECOND_HAND_SMOOTHING = 0.1


def cross_listing_signals(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield signals from the item's listers, and from the norms of its likely properties."""
    comparison = shortlist.comparison
    # This is (n_properties, n_concepts), with 1 where the property and the concept are the same word.
    property_as_concept = comparison.training.property_as_concept
    is_lister = _listers(comparison)
    yield Signal(
        "listed-in-return",
        np.minimum(shortlist.pick(is_lister @ property_as_concept.T), 1),
        means="Whether people listed the two the other way round: for the concept *dog* and the property *pet*, "
        "whether they listed *dog* for *pet*.",
    )
    yield Signal(
        "listed-by-listers",
        stretch_small(_mean_norms(shortlist, is_lister, LISTER_SMOOTHING)),
        means="The property's mean root frequency in the training concepts for which people listed this concept "
        "as a property.",
    )
    squared_scores = np.maximum(comparison.ridge_scores, 0) ** 2
    property_weights = squared_scores + SQUARED_EVIDENCE_WEIGHT * comparison.matches.pooled_evidence**2
    concept_weights = comparison.zero_left_out(property_weights @ property_as_concept)
    yield Signal(
        "second-hand",
        stretch_small(_mean_norms(shortlist, concept_weights, SECOND_HAND_SMOOTHING)),
        means="The property's mean root frequency in the concept's likely properties, where those are training "
        "concepts too: a *dog* is probably a *pet*, so what people listed for *pet* counts for *dog*.",
    )


def _listers(comparison: Comparison) -> np.ndarray:
    """Return (n_items, n_concepts), with 1 where the concept has the item's word as a property."""
    training = comparison.training
    column_of_term = training.wording.single_word_columns  # only of properties whose name is a single term
    is_lister = np.zeros(comparison.ridge_weights.shape, np.float32)
    for row, term in enumerate(comparison.views.concept_terms):
        if term in column_of_term:
            is_lister[row, training.holders_of(column_of_term[term])] = 1
    return comparison.zero_left_out(is_lister)


def _mean_norms(shortlist: Shortlist, concept_weights: np.ndarray, smoothing: float) -> np.ndarray:
    """Average the training concepts' root frequencies, with weights of shape (n_items, n_concepts)."""
    weighted_sums = shortlist.pick(concept_weights @ shortlist.comparison.training.root_frequencies)
    return weighted_sums / (concept_weights.sum(axis=1, keepdims=True) + smoothing)
