"""Asymmetric association from all embeddings, knowledge and neighbouring labels, through a small network."""

from collections.abc import Callable

import numpy as np

from lexiscope.modelling.network import apply_network, sigmoid
from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.association.data import Pairs
from lexiscope.tasks.association.signals import Signals, fit_signals

BLOCK = 250_000


def fit(pairs: Pairs, context: Context) -> Arrays:
    from lexiscope.modelling.training import train_network

    model = fit_signals(pairs, context)
    signals = Signals(model, pairs.items, context)
    random = np.random.default_rng(0)

    def rows(cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Some ends pose as new items, so that the network learns to score those too."""
        hidden = (random.random(len(cues)) < 0.3) | (random.random((2, len(cues))) < 0.15)
        return signals.compute(cues, targets, hidden)

    listed = rows(pairs.cues, pairs.targets)
    model |= train_network("strength", listed, pairs.strengths, epochs=6, noise=0.3)
    if pairs.produced_only:
        cues, targets, stands_for = _unlisted(pairs, signals, random)
        produced = np.arange(len(listed) + len(cues)) < len(listed)
        model |= train_network("produced", np.vstack([listed, rows(cues, targets)]), produced, epochs=4)
        model |= {"sampling": np.log(stands_for), "weakest": np.array(pairs.strengths.min())}
    return model


def _unlisted(pairs: Pairs, signals: Signals, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs that nobody produced, drawn evenly, and how many such pairs each stands for."""
    cues = random.choice(np.unique(pairs.cues), 3 * len(pairs.cues))
    targets = random.integers(len(pairs.items), size=len(cues))
    keep = (signals.counts[cues, targets] == 0) & (cues != targets)
    return cues[keep], targets[keep], np.array(len(np.unique(pairs.cues)) * len(pairs.items) / len(cues))


def _in_blocks(
    score: Callable[[np.ndarray], np.ndarray], signals: Signals, cues: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    blocks = (slice(start, start + BLOCK) for start in range(0, len(cues), BLOCK))
    return np.concatenate([np.empty(0), *(score(signals.compute(cues[block], targets[block])) for block in blocks)])


def predict(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    """On data that lists only produced responses, the strength given that the target is produced."""
    return _in_blocks(
        lambda rows: apply_network(model, "strength", rows), Signals(model, items, context), cues, targets
    )


def expect(model: Arrays, items: Names, cues: np.ndarray, targets: np.ndarray, context: Context) -> np.ndarray:
    """The strength of any pair, produced or not, by which targets are ranked."""
    if "sampling" not in model:
        return predict(model, items, cues, targets, context)

    def score(rows: np.ndarray) -> np.ndarray:
        chance = sigmoid(apply_network(model, "produced", rows) - model["sampling"])
        return chance * np.maximum(apply_network(model, "strength", rows), model["weakest"])

    return _in_blocks(score, Signals(model, items, context), cues, targets)
