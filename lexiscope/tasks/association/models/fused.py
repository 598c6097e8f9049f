"""Asymmetric association from all embeddings, knowledge and neighbouring labels, through a small network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import blocks, highest, sigmoid
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import Network
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal, check_signals, names_of
from lexiscope.tasks.association.data import Links, Pairs
from lexiscope.tasks.association.model import AssociationModel
from lexiscope.tasks.association.signals import Memory, Signals

PAIRS_AT_ONCE = 100_000
SHORTLIST = 130


@dataclass(frozen=True)
class Production:
    """For data that lists only produced responses: how likely a target is to be produced at all."""

    network: Network
    sampling: np.ndarray  # the log of how many unlisted pairs each sampled one stood for
    weakest: np.ndarray  # of the listed strengths


@dataclass
class FusedAssociation(AssociationModel):
    embeddings = "all"

    memory: Memory = learned()
    signal_names: list[str] = learned()
    strength: Network = learned()
    production: Production | None = learned()

    def learn(self, pairs: Pairs, resources: Resources) -> None:
        from lexiscope.modelling.training import train_network

        self.memory = Memory.of(pairs, resources)
        signals = Signals(self.memory, self.items, self.items, resources)
        random = np.random.default_rng(0)

        def rows(cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
            """Some ends pose as new items, so that the network learns to score those too."""
            hidden = (random.random(len(cues)) < 0.3) | (random.random((2, len(cues))) < 0.15)
            computed = signals.compute(cues, targets, hidden)
            self.signal_names = names_of(computed)
            return _as_rows(computed)

        listed = rows(pairs.cues, pairs.targets)
        self.strength, self.production = train_network(listed, pairs.strengths, epochs=6, noise=0.3), None
        if pairs.options.produced_only:
            cues, targets, stands_for = self._unlisted(pairs, random)
            produced = np.arange(len(listed) + len(cues)) < len(listed)
            network = train_network(np.vstack([listed, rows(cues, targets)]), produced, epochs=4)
            self.production = Production(network, np.array(np.log(stands_for)), np.array(pairs.strengths.min()))

    def predict(self, links: Links, resources: Resources) -> np.ndarray:
        return self._in_blocks(self.strength, links, resources)

    def expect(self, links: Links, resources: Resources) -> np.ndarray:
        if (production := self.production) is None:
            return self.predict(links, resources)

        def expected(rows: np.ndarray) -> np.ndarray:
            chance = sigmoid(production.network(rows) - production.sampling)
            return chance * np.maximum(self.strength(rows), production.weakest)

        return self._in_blocks(expected, links, resources)

    def shortlists(self, items: Sequence[Item], count: int, resources: Resources) -> dict[str, list[np.ndarray]]:
        signals, wanted = Signals(self.memory, self.items, items, resources), SHORTLIST + 3 * count
        found: dict[str, list[np.ndarray]] = {"forward": [], "backward": []}
        for rows in blocks(len(items), len(self.items) // 4):
            for direction, promise in signals.promise(rows).items():
                found[direction] += map(np.flatnonzero, highest(promise, wanted))
        return found

    def _unlisted(self, pairs: Pairs, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
        """Pairs that nobody produced, drawn evenly, and how many such pairs each stands for."""
        normed = np.unique(pairs.cues)
        cues = random.choice(normed, 3 * len(pairs.cues))
        targets = random.integers(len(pairs.items), size=len(cues))
        keep = (self.memory.counts[cues, targets] == 0) & (cues != targets)
        return cues[keep], targets[keep], len(normed) * len(pairs.items) / len(cues)

    def _in_blocks(self, score: Callable[[np.ndarray], np.ndarray], links: Links, resources: Resources) -> np.ndarray:
        signals, scores = Signals(self.memory, self.items, links.items, resources), np.empty(len(links.cues))
        for start in range(0, len(scores), PAIRS_AT_ONCE):
            block = slice(start, start + PAIRS_AT_ONCE)
            computed = signals.compute(links.cues[block], links.targets[block])
            check_signals(self.signal_names, computed)
            scores[block] = score(_as_rows(computed))
        return scores


def _as_rows(signals: Sequence[Signal]) -> np.ndarray:
    return np.array([signal.values for signal in signals], np.float32).T
