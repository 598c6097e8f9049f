"""Fit the weights by which one of each word's senses is chosen.

The model is a conditional logit (McFadden, 1974): a softmax over each word's candidate senses of a weighted sum of
their features. It is fitted by maximum likelihood, with a ridge penalty.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

RIDGE_PENALTY = 1.0  # on the weights of standardised features: a standard normal prior
FOLDS = 5


class SenseChoice(NamedTuple):
    """One word's choice among its candidate senses, of which at least one is right."""

    features: np.ndarray  # (candidates, features)
    is_right: np.ndarray  # (candidates,)


class StackedChoices(NamedTuple):
    """Many words' choices, with all their candidates in one array."""

    features: np.ndarray  # (candidates, features)
    is_right: np.ndarray  # (candidates,)
    word: np.ndarray  # (candidates,): the number of each one's word, in rising order

    @classmethod
    def of(cls, choices: Sequence[SenseChoice]) -> "StackedChoices":
        features, right_masks = zip(*choices, strict=True)
        word = np.repeat(np.arange(len(choices)), list(map(len, right_masks)))
        return cls(np.vstack(features), np.concatenate(right_masks), word)


def fit_weights(choices: Sequence[SenseChoice], defaults: np.ndarray) -> np.ndarray:
    """Fit a conditional logit, in which a word's likelihood is the total probability of its right senses.

    Args:
        choices: The words to fit on.
        defaults: The weights, of shape (features,), to keep for features that never tell a word's senses apart.

    Returns:
        The weights, of shape (features,).
    """
    is_informative = informative_features(choices)
    if not is_informative.any():
        return defaults
    # Only the differences between one word's senses matter, so those give a feature's scale.
    deviations = np.vstack([choice.features - choice.features.mean(axis=0) for choice in choices])
    scales = deviations.std(axis=0)[is_informative]
    stacked = StackedChoices.of(choices)
    standardized = stacked._replace(features=stacked.features[:, is_informative] / scales)
    solution = minimize(loss_and_gradient, np.zeros(len(scales)), args=(standardized,), jac=True, method="L-BFGS-B")
    weights = defaults.astype(float)
    weights[is_informative] = solution.x / scales
    return weights


def informative_features(choices: Sequence[SenseChoice]) -> np.ndarray:
    """Mark, in an array of shape (features,), the features that differ between the senses of at least one word."""
    return np.any([np.ptp(choice.features, axis=0) > 0 for choice in choices], axis=0)


def loss_and_gradient(weights: np.ndarray, choices: StackedChoices) -> tuple[float, np.ndarray]:
    """Give the penalised negative log-likelihood of the right senses, and its gradient by the weights."""
    features, is_right, word = choices
    first_rows = np.flatnonzero(np.diff(word, prepend=-1))
    log_odds = features @ weights
    right_log_odds = np.where(is_right, log_odds, -np.inf)
    log_total = np.logaddexp.reduceat(log_odds, first_rows)
    log_right_total = np.logaddexp.reduceat(right_log_odds, first_rows)
    probabilities = np.exp(log_odds - log_total[word])
    probabilities_if_right = np.exp(right_log_odds - log_right_total[word])
    loss = (log_total - log_right_total).sum() + RIDGE_PENALTY * (weights @ weights) / 2
    return float(loss), (probabilities - probabilities_if_right) @ features + RIDGE_PENALTY * weights


def count_right(choices: Sequence[SenseChoice], weights: np.ndarray) -> int:
    """Count the words whose best-scoring sense is right."""
    return sum(bool(is_right[np.argmax(features @ weights)]) for features, is_right in choices)


def cross_validated_accuracy(choices: Sequence[SenseChoice], defaults: np.ndarray) -> float:
    """Give the share of words that are right under weights fitted on the other folds' words."""
    right_count = 0
    for fold in np.array_split(np.arange(len(choices)), FOLDS):  # in blocks, which keep a word's repeats together
        start = fold[0]
        stop = fold[-1] + 1
        weights = fit_weights([*choices[:start], *choices[stop:]], defaults)
        right_count += count_right(choices[start:stop], weights)
    return right_count / len(choices)
