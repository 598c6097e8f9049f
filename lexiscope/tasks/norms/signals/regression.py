"""Signals from the kernel ridge regression, which predicts an item's norms as a weighted sum of the training concepts'.

A root frequency is the square root of how many people listed a property, scaled to at most 1. A property's holders are
the training concepts that have it.
"""

from collections.abc import Iterator

import numpy as np

from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.shortlist import Shortlist, stretch_small

MIN_BEST_SCORE = 1e-6  # keeps a divisor above zero


def regression_signals(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield the regression's predictions, and the base rates that help to interpret them."""
    comparison = shortlist.comparison
    training = comparison.training
    scores = shortlist.pick(comparison.ridge_scores)
    all_presence = comparison.ridge_weights @ training.is_listed
    presence = shortlist.pick(all_presence)
    yield Signal(
        "holders", np.log1p(shortlist.pick(comparison.n_holders)), means="How many training concepts have the property."
    )
    yield Signal("score", scores, means="The regression's estimate of the property's root frequency for the concept.")
    yield Signal(
        "small-score", stretch_small(scores), means="`score`, on a scale that tells small values apart better."
    )
    yield Signal(
        "presence", presence, means="The regression's estimate of whether anyone would list the property at all."
    )
    yield Signal(
        "small-presence", stretch_small(presence), means="`presence`, on a scale that tells small values apart better."
    )
    yield Signal(
        "share-of-best",
        scores / np.maximum(comparison.ridge_scores.max(axis=1, keepdims=True), MIN_BEST_SCORE),
        means="`score`, as a share of the concept's highest score for any property.",
    )
    yield Signal(
        "confidence",
        np.linalg.norm(all_presence, axis=1, keepdims=True),
        means="How large the concept's `presence` is over all properties together.",
    )
    yield Signal(
        "usual-frequency",
        shortlist.per_holder(comparison.total(training.totals.root_frequencies)),
        means="The property's mean root frequency in the training concepts that have it.",
    )
