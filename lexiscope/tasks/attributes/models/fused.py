"""A logistic regression for discriminative attributes, whose log-odds are a sum of contributions that can be shown.

A triple asks whether one word, the pivot, has an attribute that another, the comparison, lacks, as in zebra, horse,
stripes. The inputs, called signals, measure how each of the two words is related to the attribute. Their weights are
constrained in sign: a relation with the pivot can only count for yes, and one with the comparison only for no.

Signals come in groups, each from one knowledge source, embedding or other model. A group `is_factual` if it cites facts
rather than gives a number. Its `trust`, usually 1, is the factor by which its weights may be larger for one penalty.

`TripleSignals` measures some triples. Its `pairs` are each pivot with its attribute, and then each comparison with its
attribute. Its `measurements` have, by group and then at a pair's row, what was found, such as a list of facts. Its
`values` have the shape (2, triples, signals), with the pivots first and NaN for a missing value.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import sigmoid
from lexiscope.core.trials import ALL_EMBEDDINGS
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import check_signals, names_of
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.explanation import REFUSAL_LOG_ODDS, Contribution, explain, refusal
from lexiscope.tasks.attributes.model import AttributeModel, Decisions, Verdict
from lexiscope.tasks.attributes.signals.triples import TripleSignals

L2_PENALTY = 60.0
ASYMMETRY_PENALTY = 50.0  # on the difference between a signal's weights for the pivot and for the comparison
ONE_PERCENT_Z = 2.33  # of a one-sided test
SMALLEST_DEVIATION = 1e-3
SIGN_OF_SIDE = np.array([1, -1])[:, None, None]  # the pivot's, and the comparison's


@dataclass
class FusedAttributes(AttributeModel):
    """A model that weighs all knowledge sources and embeddings, and the predictions of norms, ratings and truth."""

    embeddings = ALL_EMBEDDINGS

    signal_names: list[str] = learned()
    center: np.ndarray = learned()  # (signals,): the value at which a signal contributes nothing
    weights: np.ndarray = learned()  # (2, 1, signals): for the pivot and for the comparison, all 0 or more
    baseline: float = learned()  # the intercept

    def learn(self, data: Triples, resources: Resources) -> None:
        measured = TripleSignals(data.triples, resources)
        self.signal_names = names_of(measured.signals)
        groups_by_signal = [measured.groups[position] for position in measured.group_of_signal]
        present_values = np.ma.masked_invalid(measured.values.reshape(-1, len(groups_by_signal)))
        # A missing fact counts for nothing, whereas a similarity counts for how far it is from the usual one.
        is_factual = [group.is_factual for group in groups_by_signal]
        self.center = np.where(is_factual, 0, present_values.mean(axis=0).filled(0))
        deviations = np.maximum(present_values.std(axis=0).filled(1), SMALLEST_DEVIATION)
        scale = deviations / [group.trust for group in groups_by_signal]

        standardized = np.nan_to_num((measured.values - self.center) / scale)
        inputs = np.hstack(SIGN_OF_SIDE * standardized)
        weights, self.baseline = _nonnegative_logistic_regression(inputs, data.labels)
        self.weights = weights.reshape(2, 1, -1) / scale

    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Verdict]:
        measured = TripleSignals(triples, resources)
        is_in_group = np.array(measured.group_of_signal)[:, None] == np.arange(len(measured.groups))
        log_odds_by_group = (self._log_odds_by_signal(measured) @ is_in_group).reshape(len(measured.pairs), -1).tolist()
        verdicts = []
        for pivot_pair, (triple, reason) in enumerate(zip(triples, self._reasons_to_refuse(triples), strict=True)):
            if reason:
                verdicts.append(refusal(reason))
                continue
            comparison_pair = len(triples) + pivot_pair
            contributions = _contributions(measured, pivot_pair, log_odds_by_group[pivot_pair])
            contributions += _contributions(measured, comparison_pair, log_odds_by_group[comparison_pair])
            # `explain` adds the contributions to the baseline, says yes above 0, and words the reasons.
            verdicts.append(explain(triple, self.baseline, contributions))
        return verdicts

    def decide(self, triples: Sequence[Triple], resources: Resources) -> Decisions:
        log_odds = self._log_odds_by_signal(TripleSignals(triples, resources)).sum(axis=(0, 2)) + self.baseline
        log_odds[[reason is not None for reason in self._reasons_to_refuse(triples)]] = REFUSAL_LOG_ODDS
        return Decisions(discriminative=log_odds > 0, scores=log_odds)

    def _log_odds_by_signal(self, measured: TripleSignals) -> np.ndarray:
        """Give what each signal adds to the log-odds of yes, in the shape (2, triples, signals)."""
        check_signals(self.signal_names, measured.signals)
        return SIGN_OF_SIDE * self.weights * np.nan_to_num(measured.values - self.center)

    def _reasons_to_refuse(self, triples: Sequence[Triple]) -> list[str | None]:
        """Say for each triple why it cannot be weighed, if it cannot."""
        if not self.weights.any():
            return ["the training labels were too few, or too unlike the evidence, to fit any weight"] * len(triples)
        # Spellings of one concept, such as bat and Bats, have one key.
        return [
            "nothing tells a concept from itself" if pivot.key == comparison.key else None
            for pivot, comparison, _ in triples
        ]


def _contributions(measured: TripleSignals, pair: int, log_odds_of_groups: Sequence[float]) -> list[Contribution]:
    """List what each group adds for the pair at a position. A fact is listed even if it has no weight."""
    row = measured.rows[pair]
    contributions = []
    for group, measurements, log_odds in zip(measured.groups, measured.measurements, log_odds_of_groups, strict=True):
        has_fact = group.is_factual and measurements[row]
        if log_odds or has_fact:
            contributions.append(Contribution(group, measured.pairs[pair], measurements[row], log_odds))
    return contributions


def _nonnegative_logistic_regression(inputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit a penalised logistic regression with weights of 0 or more, in which both classes count equally.

    Args:
        inputs: Of shape (triples, 2 * signals): the pivot's signals, and then the comparison's, negated.
        labels: Booleans of shape (triples,).

    Returns:
        The weights, of shape (2 * signals,), and the intercept.
    """
    from scipy.optimize import minimize

    sample_weights = 0.5 / np.where(labels, labels.mean(), 1 - labels.mean())

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights = parameters[:-1]
        logits = inputs @ weights + parameters[-1]
        other_sides_weights = np.roll(weights, len(weights) // 2)
        penalty_gradient = L2_PENALTY * weights + ASYMMETRY_PENALTY * (weights - other_sides_weights)
        penalty = weights @ penalty_gradient / 2  # since the penalty is quadratic
        cross_entropy = sample_weights @ (np.logaddexp(0, logits) - labels * logits)
        residuals = sample_weights * (sigmoid(logits) - labels)
        return cross_entropy + penalty, np.append(inputs.T @ residuals + penalty_gradient, residuals.sum())

    # Weights of one sign turn even random labels into a plausible rule, so the labels must first bear the signs out.
    unbounded = None
    highest_weight = unbounded if _correlates_positively(inputs.sum(axis=1), labels) else 0
    weight_bounds = [(0, highest_weight)] * inputs.shape[1]
    intercept_bounds = (unbounded, unbounded)
    bounds = [*weight_bounds, intercept_bounds]
    parameters = minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return parameters[:-1], float(parameters[-1])


def _correlates_positively(values: np.ndarray, labels: np.ndarray) -> bool:
    """Test at the 1% level whether the correlation is above 0, taking its standard error as 1 / sqrt(n)."""
    if not values.std():
        return False
    return bool(np.corrcoef(values, labels)[0, 1] * len(values) ** 0.5 > ONE_PERCENT_Z)
