"""A glass box: logistic regression whose log-odds are a sum of named contributions.

A tie between the attribute and the pivot can only count for yes, and one with the comparison only for no.
"""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling.network import sigmoid
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.attributes.answer import Answer
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.explanation import explain, refusal
from lexiscope.tasks.attributes.signals import FACTUAL, Family, Tie, families, ties

PENALTY = 30.0
ASYMMETRY_PENALTY = 50.0
ONE_PERCENT_Z = 2.33
SIGNS = np.array([1, -1])[:, None, None]


def _measure(
    model: Arrays, triples: Sequence[Triple], context: Context
) -> tuple[list[Family], list[list[Tie]], np.ndarray, np.ndarray]:
    """Families; their ties, pivots first; signals by side, triple and column; and each column's family."""
    pairs = [(triple[side], triple.attribute) for side in (0, 1) for triple in triples]
    groups = families(model, context)
    found = [ties(family, pairs, context) for family in groups]
    blocks = [np.array([tie.values for tie in row], float) for row in found]
    owners = np.repeat(np.arange(len(groups)), [block.shape[1] for block in blocks])
    return groups, found, np.hstack(blocks).reshape(2, len(triples), -1), owners


def fit(data: Triples, context: Context) -> Arrays:
    from scipy.optimize import minimize

    model = context.origins()
    groups, _, signals, owners = _measure(model, data.triples, context)
    known = np.ma.masked_invalid(signals.reshape(-1, len(owners)))
    # A missing fact counts for nothing, and a similarity for how far it is from the usual one.
    center = np.where([groups[owner].kind in FACTUAL for owner in owners], 0, known.mean(axis=0).filled(0))
    scale = np.maximum(known.std(axis=0).filled(1), 1e-3)
    inputs = np.hstack(SIGNS * np.nan_to_num((signals - center) / scale))
    importance = 0.5 / np.where(data.labels, data.labels.mean(), 1 - data.labels.mean())  # as macro-F1 weighs them

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, logits = parameters[:-1], inputs @ parameters[:-1] + parameters[-1]
        errors = importance * (sigmoid(logits) - data.labels)
        pull = PENALTY * weights + ASYMMETRY_PENALTY * (weights - np.roll(weights, len(owners)))
        value = importance @ (np.logaddexp(0, logits) - data.labels * logits) + weights @ pull / 2
        return value, np.append(inputs.T @ errors + pull, errors.sum())

    # Signed weights turn even random labels into a plausible rule, so the labels must first bear the signs out.
    pooled = inputs.sum(axis=1)
    is_borne_out = pooled.std() and np.corrcoef(pooled, data.labels)[0, 1] * len(pooled) ** 0.5 > ONE_PERCENT_Z
    bounds = [*[(0, None if is_borne_out else 0)] * inputs.shape[1], (None, None)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return model | {
        "center": center,
        "weights": best[:-1].reshape(2, 1, -1) / scale,
        "baseline": np.array(best[-1]),
    }


def predict(model: Arrays, triples: Sequence[Triple], context: Context) -> list[Answer]:
    if not triples:
        return []
    groups, found, signals, owners = _measure(model, triples, context)
    parts = SIGNS * model["weights"] * np.nan_to_num(signals - model["center"])
    contributions = parts @ (owners[:, None] == np.arange(len(groups)))
    if not model["weights"].any():
        text = "the training labels were too few, or too unlike the evidence, to fit any weight"
        return [refusal(text)] * len(triples)
    return [
        explain(
            triple,
            float(model["baseline"]),
            [
                (side, family, family_ties[side * len(triples) + row].note, contribution)
                for side in (0, 1)
                for family, family_ties, contribution in zip(
                    groups, found, contributions[side, row].tolist(), strict=True
                )
                if contribution or (family.kind in FACTUAL and family_ties[side * len(triples) + row].note)
            ],
            context,
        )
        for row, triple in enumerate(triples)
    ]
