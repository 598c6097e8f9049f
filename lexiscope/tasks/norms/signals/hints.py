"""Signals from hints, which tie an item to the wording of a property without using any norms.

"Evidence" is how strongly a knowledge source, such as a dictionary, says the words of a property's name of a concept. A
"cosine" is that of the name's vector with the concept's. A property's holders are the training concepts that have it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.shortlist import Shortlist

# Before any evidence is counted, a property is taken to be listed 0.1 times in 1, and a kind of property 1 in 20.
PROPERTY_PRIOR_LISTED = 0.1
PROPERTY_PRIOR_SUGGESTED = 1
KIND_PRIOR_LISTED = 1
KIND_PRIOR_SUGGESTED = 20


class _Hint(NamedTuple):
    """One pooled measure of the match with the wording. Each array broadcasts to (n_items, n_properties)."""

    kind: str
    of_items: np.ndarray
    of_similar_concepts: np.ndarray  # its sum over the training concepts, with the regression's weights for the item
    of_holders: np.ndarray  # its sum over the property's holders
    usual: np.ndarray  # its mean over all training concepts


def hint_signals(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield the hints one by one, then pooled over the sources and over the embeddings, and their reliability."""
    comparison = shortlist.comparison
    training = comparison.training
    yield from _from_each_origin(shortlist)
    yield from _from_spelling(shortlist)
    evidence = _Hint(
        "evidence",
        of_items=comparison.matches.pooled_evidence,
        of_similar_concepts=comparison.ridge_weights @ training.evidence,
        of_holders=comparison.total(training.totals.listed_evidence),
        usual=training.totals.evidence.sums / len(training.items),
    )
    yield from _from_pooled_hint(shortlist, evidence)
    cosine = _Hint(
        "cosine",
        of_items=comparison.matches.mean_cosine,
        of_similar_concepts=training.weighted_cosines(comparison.ridge_weights),
        of_holders=comparison.total(training.totals.listed_cosines),
        usual=training.mean_cosines,
    )
    yield from _from_pooled_hint(shortlist, cosine)
    yield from _from_reliability(shortlist)


def _from_each_origin(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield the item's match with each property's wording, in each source and embedding."""
    matches = shortlist.comparison.matches
    for source, evidence in matches.evidence.items():
        yield Signal(
            f"evidence:{source}",
            shortlist.pick(evidence),
            means="How strongly a source ties the property's words to the concept.",
        )
    for view, cosines in matches.cosines.items():
        yield Signal(
            f"cosine:{view}",
            shortlist.pick(cosines),
            means="The cosine of the property's wording with the concept's word, or with its definition.",
        )


def _from_spelling(shortlist: Shortlist) -> Iterator[Signal]:
    comparison = shortlist.comparison
    yield Signal(
        "length",
        shortlist.pick(comparison.training.wording.term_counts),
        means="The number of content words in the property.",
    )
    yield Signal(
        "concept-stem",
        shortlist.pick(comparison.prefixes.share_of_concept),
        means="Where the concept and a word of the property start alike, as *baker* and *bakery* do, the share of "
        "the concept's letters that they have in common.",
    )
    yield Signal(
        "property-stem",
        shortlist.pick(comparison.prefixes.share_of_property_term),
        means="The same letters, as a share of that word of the property.",
    )


def _from_pooled_hint(shortlist: Shortlist, hint: _Hint) -> Iterator[Signal]:
    """Yield a hint, and the baselines by which to judge it."""
    strengths = shortlist.pick(hint.of_items)
    yield Signal(
        f"hint:{hint.kind}",
        strengths,
        means="All the `evidence` signals together, or the mean of the `cosine` signals.",
    )
    yield Signal(
        f"hint-surprise:{hint.kind}",
        strengths - shortlist.pick(hint.of_similar_concepts),
        means="How much stronger the hint is for this concept than for similar training concepts.",
    )
    yield Signal(
        f"hint-shortfall:{hint.kind}",
        strengths - hint.of_items.max(axis=1, keepdims=True),
        means="How far the hint falls short of the concept's strongest hint for any property.",
    )
    yield Signal(
        f"holders-hint:{hint.kind}",
        shortlist.per_holder(hint.of_holders),
        means="The property's mean hint in the training concepts that have it.",
    )
    yield Signal(
        f"usual-hint:{hint.kind}",
        shortlist.pick(hint.usual),
        means="The property's mean hint in all training concepts.",
    )


def _from_reliability(shortlist: Shortlist) -> Iterator[Signal]:
    """Yield the share of the training concepts' evidence that was for properties which people did list."""
    comparison = shortlist.comparison
    totals = comparison.training.totals
    listed = shortlist.pick(comparison.total(totals.listed_evidence))
    suggested = shortlist.pick(comparison.total(totals.evidence))
    yield Signal(
        "reliability",
        (listed + PROPERTY_PRIOR_LISTED) / (suggested + PROPERTY_PRIOR_SUGGESTED),
        means="How often people listed this property for a training concept when the sources suggested it.",
    )
    # A property's kind is its first word, so that has_wings and has_legs are of one kind.
    kinds = Shortlist(comparison, shortlist.pick(comparison.training.wording.first_word_ids))
    listed_of_kind = kinds.pick(comparison.total(totals.listed_evidence_by_kind))
    suggested_of_kind = kinds.pick(comparison.total(totals.evidence_by_kind))
    yield Signal(
        "kind-reliability",
        np.log((listed_of_kind + KIND_PRIOR_LISTED) / (suggested_of_kind + KIND_PRIOR_SUGGESTED)),
        means="The same for all properties that start with the same word, such as *made* or *has*, on a log scale.",
    )
