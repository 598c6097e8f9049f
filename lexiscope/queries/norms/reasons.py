"""Why the fused model gives a word a property.

That model reads all embeddings and knowledge sources at once, and predicts a word from a weighted mix of the concepts
that it was trained on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.facts import strongest
from lexiscope.evidence.plainness import says_plainly
from lexiscope.modelling.resources import Resources
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.tasks.norms.models.fused import FusedNorms

MOST_SUPPORTING_CONCEPTS = 3


class Reason(NamedTuple):
    """What speaks for one property of a word."""

    supported_by: list[str] | None = None  # the training concepts that have it and weigh most
    evidence: list[Evidence] | None = None  # facts that state it


def reason_for(prediction: Prediction, column: int) -> Reason:
    """Give the reason for the property at one of a model's columns. That of any but the fused model is empty."""
    model = prediction.final.model
    if not (isinstance(model, FusedNorms) and prediction.item and prediction.details):
        return Reason()
    terms = model.training.wording.term_lists[column]
    return Reason(
        supported_by=_supporting_concepts(model, prediction.details.concept_weights, column),
        evidence=_stating_facts(prediction.item, terms, prediction.final.resources),
    )


def _supporting_concepts(model: FusedNorms, concept_weights: np.ndarray, column: int) -> list[str]:
    """Name the training concepts with a property that weigh most in an item's prediction."""
    holders = model.training.holders_of(column)
    holders = holders[concept_weights[holders] > 0]
    heaviest = holders[np.argsort(-concept_weights[holders])[:MOST_SUPPORTING_CONCEPTS]]
    return [concept.text for concept in take(model.concepts, heaviest)]


def _stating_facts(item: Item, terms: Sequence[str], resources: Resources) -> list[Evidence]:
    """Cite each source's strongest fact that plainly says a property's terms of the item."""
    citations = []
    for source in resources.sources.values():
        supports = [
            support
            for support in source.stating(item, terms)
            if says_plainly(support, item, terms, source, resources.language)
        ]
        if supports:
            citations.append(citation(item.word, strongest(supports), source))
    return citations
