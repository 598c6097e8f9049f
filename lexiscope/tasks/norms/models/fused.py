"""Calibrated probabilities from all embeddings and knowledge: a small network over the signals of `signals.py`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import sigmoid
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import Network
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import check_signals
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.signals import Memory, Signals

LIKELY = 100  # per concept, the properties that training always sees
SAMPLED_SHARE = 0.03  # of the others
CONCEPTS_AT_ONCE = 200


@dataclass
class FusedNorms(NormsModel):
    embeddings = "all"

    memory: Memory = learned()
    signal_names: list[str] = learned()
    network: Network = learned()

    def learn(self, norms: Norms, resources: Resources) -> None:
        from lexiscope.modelling.training import train_network

        self.memory = Memory.of(norms, resources)
        holds = norms.frequencies > 0
        signals = Signals(self.memory, self.memory.concepts, same_word(norms.items, norms.items))
        likely = holds | (np.argsort(np.argsort(-signals.score, axis=1), axis=1) < LIKELY)
        sampled = np.random.default_rng(0).random(holds.shape) < SAMPLED_SHARE
        # A property that no other concept has could not have been ranked for this one.
        chosen = (likely | sampled) & (signals.holders > 0)
        if not holds[chosen].any():
            raise LexiscopeError(
                "No two training concepts share a property, so there is nothing to learn. Spell like properties alike."
            )
        columns = {signal.name: np.broadcast_to(signal.values, holds.shape)[chosen] for signal in signals}
        rows = np.stack(list(columns.values()), axis=1, dtype=np.float32)
        weights = np.where(likely, 1, 1 / SAMPLED_SHARE)[chosen]
        self.signal_names, self.network = list(columns), train_network(rows, holds[chosen], weights, epochs=6)

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """A training concept's own norms are not used for it, so that all words' probabilities mean the same."""
        starts = range(0, len(items), CONCEPTS_AT_ONCE)
        return np.concatenate([self._chances(items[start : start + CONCEPTS_AT_ONCE], resources) for start in starts])

    def _chances(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        signals = Signals.of(items, self.memory, resources)
        computed = list(signals)
        check_signals(self.signal_names, computed)
        columns = np.broadcast_arrays(*(signal.values for signal in computed))
        rows = np.array(columns, np.float32).reshape(len(columns), -1).T
        return sigmoid(self.network(rows)).reshape(len(items), -1) * (signals.holders > 0)
