"""A glass box: logistic regression whose log-odds are a sum of named contributions.

A tie between the attribute and the pivot can only count for yes, and one with the comparison only for no.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import sigmoid
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import check_signals, names_of
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.explanation import Contribution, explain, refusal
from lexiscope.tasks.attributes.model import Answer, AttributeModel
from lexiscope.tasks.attributes.signals import Pair, families

PENALTY = 60.0
ASYMMETRY_PENALTY = 50.0
ONE_PERCENT_Z = 2.33
SIGNS = np.array([1, -1])[:, None, None]


class Measured:
    """Every family's signals for some triples."""

    def __init__(self, triples: Sequence[Triple], resources: Resources) -> None:
        self.pairs = [Pair(triple[side], triple.attribute) for side in (0, 1) for triple in triples]
        self.families = families(resources)
        self.ties = [family.ties(self.pairs) for family in self.families]
        groups = [list(family.signals(ties)) for family, ties in zip(self.families, self.ties, strict=True)]
        self.signals = [signal for group in groups for signal in group]
        self.owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))  # each signal's family
        columns = np.stack([signal.values for signal in self.signals], axis=1, dtype=float)
        self.values = columns.reshape(2, len(triples), -1)  # by side (the pivot's first), triple and signal


@dataclass
class FusedAttributes(AttributeModel):
    embeddings = "all"

    signal_names: list[str] = learned()
    center: np.ndarray = learned()
    weights: np.ndarray = learned()
    baseline: float = learned()

    def learn(self, data: Triples, resources: Resources) -> None:
        measured = Measured(data.triples, resources)
        known = np.ma.masked_invalid(measured.values.reshape(-1, len(measured.signals)))
        # A missing fact counts for nothing, and a similarity for how far it is from the usual one.
        is_factual = [measured.families[owner].is_factual for owner in measured.owners]
        self.signal_names, self.center = (
            names_of(measured.signals),
            np.where(is_factual, 0, known.mean(axis=0).filled(0)),
        )
        scale = np.maximum(known.std(axis=0).filled(1), 1e-3) / [
            measured.families[owner].trust for owner in measured.owners
        ]
        inputs = np.hstack(SIGNS * np.nan_to_num((measured.values - self.center) / scale))
        weights, self.baseline = _signed_regression(inputs, data.labels)
        self.weights = weights.reshape(2, 1, -1) / scale

    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Answer]:
        measured = Measured(triples, resources)
        check_signals(self.signal_names, measured.signals)
        if not self.weights.any():
            reason = "the training labels were too few, or too unlike the evidence, to fit any weight"
            return [refusal(reason) for _ in triples]
        parts = SIGNS * self.weights * np.nan_to_num(measured.values - self.center)
        is_own = measured.owners[:, None] == np.arange(len(measured.families))
        by_pair = (parts @ is_own).reshape(len(measured.pairs), -1).tolist()

        def contributions(place: int) -> list[Contribution]:
            return [
                Contribution(family, measured.pairs[place], ties[place], value)
                for family, ties, value in zip(measured.families, measured.ties, by_pair[place], strict=True)
                if value or (family.is_factual and ties[place])
            ]

        def answer(row: int, triple: Triple) -> Answer:
            if triple.pivot.key == triple.comparison.key:
                return refusal("nothing tells a concept from itself")
            return explain(triple, self.baseline, [*contributions(row), *contributions(len(triples) + row)])

        return [answer(row, triple) for row, triple in enumerate(triples)]


def _signed_regression(inputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, float]:
    """Weights of 0 or more, alike for the pivot's half of the columns and the comparison's, and the intercept."""
    from scipy.optimize import minimize

    importance = 0.5 / np.where(labels, labels.mean(), 1 - labels.mean())  # as macro-F1 weighs them

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, logits = parameters[:-1], inputs @ parameters[:-1] + parameters[-1]
        errors = importance * (sigmoid(logits) - labels)
        pull = PENALTY * weights + ASYMMETRY_PENALTY * (weights - np.roll(weights, len(weights) // 2))
        value = importance @ (np.logaddexp(0, logits) - labels * logits) + weights @ pull / 2
        return value, np.append(inputs.T @ errors + pull, errors.sum())

    # Signed weights turn even random labels into a plausible rule, so the labels must first bear the signs out.
    pooled = inputs.sum(axis=1)
    is_borne_out = pooled.std() and np.corrcoef(pooled, labels)[0, 1] * len(pooled) ** 0.5 > ONE_PERCENT_Z
    bounds = [*[(0, None if is_borne_out else 0)] * inputs.shape[1], (None, None)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:-1], float(best[-1])
