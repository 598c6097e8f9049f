"""Why the fused model gives a word a property.

That model reads all embeddings and knowledge sources at once, and predicts a word from a weighted mix of the concepts
that it was trained on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.plainness import plainest_statement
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
    heaviest = holders[concept_weights[holders].argsort()[::-1][:MOST_SUPPORTING_CONCEPTS]]
    return [model.concepts[row].text for row in heaviest.tolist() if concept_weights[row] > 0]


def _stating_facts(item: Item, terms: Sequence[str], resources: Resources) -> list[Evidence]:
    """Cite each source's strongest fact that plainly says a property's terms of the item."""
    citations = []
    for source in resources.sources.values():
        if support := plainest_statement(item, terms, source, resources.language):
            citations.append(citation(item.word, support, source))
    return citations
