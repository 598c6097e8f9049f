"""Calibrated probabilities from all embeddings and knowledge: a small network over leave-one-out signals."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.evidence.citations import citation
from lexiscope.evidence.source import strongest
from lexiscope.modelling.network import apply_network, sigmoid
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.signals import Signals, fit_signals

LIKELY = 100  # per concept, the properties that training always sees
SAMPLED_SHARE = 0.03  # of the others


def fit(norms: Norms, context: Context) -> Arrays:
    from lexiscope.modelling.training import train_network

    model = fit_signals(norms, context)
    signals = Signals(model, context)
    holds = norms.frequencies > 0
    columns = signals.compute(signals.known, np.arange(len(holds)))
    holders, score = next(columns), next(columns)
    likely = holds | (np.argsort(np.argsort(-score, axis=1), axis=1) < LIKELY)
    sampled = np.random.default_rng(0).random(holds.shape) < SAMPLED_SHARE
    # A property that no other concept has could not have been ranked for this one.
    chosen = (likely | sampled) & (holders > 0)
    if not holds[chosen].any():
        raise LexiscopeError(
            "No two training concepts share a property, so there is nothing to learn. Spell like properties alike."
        )
    rows = np.stack(
        [np.broadcast_to(column, holds.shape)[chosen] for column in chain([holders, score], columns)],
        axis=1,
        dtype=np.float32,
    )
    weights = np.where(likely, 1, 1 / SAMPLED_SHARE)[chosen]
    return model | train_network("network", rows, holds[chosen], weights, epochs=6)


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    """A training concept's own norms are not used for it, so that all words' probabilities mean the same."""
    signals = Signals(model, context)
    blocks = []
    for start in range(0, len(concepts), 200):
        names = concepts[start : start + 200]
        columns = np.broadcast_arrays(*signals.compute(signals.views(names), signals.own_rows(names)))
        rows = np.array(columns, np.float32).reshape(len(columns), -1).T
        chances = sigmoid(apply_network(model, "network", rows)).reshape(len(names), -1)
        blocks.append(chances * (columns[0] > 0))  # no other concept has the property
    return np.concatenate(blocks)


def reasons(model: Arrays, concepts: Sequence[str], columns: np.ndarray, context: Context) -> list[list[Any]]:
    """For some properties of each concept: the training concepts that most support it, and facts that state it."""
    signals = Signals(model, context)
    holds = signals.holds.toarray() > 0

    def reason(name: str, weights: np.ndarray, column: int) -> dict[str, Any]:
        holders = np.flatnonzero(holds[:, column] & (weights > 0))
        similar = model["concepts"][holders[np.argsort(-weights[holders])[:3]]]
        terms, concept = str(signals.properties["words"][column]).split(), context.lexicon.concept(name)
        found = ((source, source.stating(concept, terms)) for source in signals.context.sources.values())
        facts = [citation(concept.word, strongest(supports), source) for source, supports in found if supports]
        return {"supported_by": similar.tolist(), "evidence": facts}

    return [
        [reason(name, weights, column) for column in own]
        for name, weights, own in zip(concepts, signals.concept_weights(concepts), columns, strict=True)
    ]
