"""Calibrated probabilities from all embeddings and knowledge: a small network over the signals of `signals.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item, same_word, take
from lexiscope.core.matrices import blocks, highest, sigmoid
from lexiscope.errors import LexiscopeError
from lexiscope.modelling import ridge
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import Network
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import check_signals
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.measures import Calibration, Profile, unit_norms
from lexiscope.tasks.norms.memory import Memory
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.signals import Signals

# For each concept, training always sees the properties with the best scores and hints, and a sample of the others.
BEST_SCORES, BEST_HINTS, SAMPLED = 80, 30, 50
MOST_EXAMPLES = 3000  # concepts, for the network
SMALLEST_SIZE = 0.05
MOST_SIZE_EXAMPLES = 200_000
PREDICTED_CELLS = 105_000  # at once, each with some 60 signals
MEGABYTES_PER_CONCEPT = 0.25  # its vectors, terms and examples


@dataclass
class FusedNorms(NormsModel):
    embeddings = "all"
    gives_probabilities = True

    memory: Memory = learned()
    signal_names: list[str] = learned()
    network: Network = learned()
    sizes: Network = learned()  # how often a property is listed, if it is
    calibration: Calibration | None = learned()

    def megabytes(self, items: int, columns: int) -> float:
        return ridge.inverse_megabytes(items) + MEGABYTES_PER_CONCEPT * items

    def learn(self, norms: Norms, resources: Resources) -> None:
        from lexiscope.modelling.training import train_network

        self.memory, self.calibration = Memory.of(norms, resources), None
        random = np.random.default_rng(0)
        concepts = np.sort(random.permutation(len(norms.items))[:MOST_EXAMPLES])
        parts = [self._examples(concepts[rows], random) for rows in blocks(len(concepts), self.memory.width)]
        rows, sizes, weights = map(np.concatenate, zip(*parts, strict=True))
        holds = sizes > 0
        if not holds.any():
            raise LexiscopeError(
                "No two training concepts share a property, so there is nothing to learn. Spell like properties alike."
            )
        self.network = train_network(rows, holds, weights, epochs=6)
        self.sizes = train_network(
            rows[holds], sizes[holds], epochs=min(30, MOST_SIZE_EXAMPLES / holds.sum()), noise=0.3
        )

    def prepare_for_queries(self, resources: Resources) -> None:
        super().prepare_for_queries(resources)
        rows = ridge.tuning_sample(len(self.concepts))
        self.calibration = Calibration.fit(
            self.memory.roots**2, rows, self._profile(take(self.concepts, rows), resources)
        )

    def _examples(self, rows: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Signals, unit norms and weights, for pairs of some training concepts with some properties."""
        memory = self.memory
        signals = Signals(memory, memory.concepts[rows], same_word(take(memory.items, rows), memory.items))
        sizes, hints = unit_norms(memory.roots[rows] ** 2).toarray(), signals.hints
        holds = sizes > 0
        likely = (
            holds
            | highest(signals.score, BEST_SCORES)
            | highest(hints.mean_cosine + hints.all_evidence / 4, BEST_HINTS)
        )
        share = min(SAMPLED / holds.shape[1], 1)
        # A property that no other concept has could not have been ranked for this one.
        chosen = (likely | (random.random(holds.shape) < share)) & (signals.holders > 0)
        columns = {signal.name: np.broadcast_to(signal.values, holds.shape)[chosen] for signal in signals}
        self.signal_names = list(columns)
        return (
            np.stack(list(columns.values()), axis=1, dtype=np.float32),
            sizes[chosen],
            np.where(likely, 1, 1 / share)[chosen],
        )

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """A training concept's own norms are not used for it, so that all words' probabilities mean the same."""
        return np.concatenate([self._chances(*own) for own in self._signals(items, resources)])

    def overlaps(self, pairs: Sequence[tuple[Item, Item]], resources: Resources) -> list[float]:
        """Of a final model."""
        assert self.calibration
        row_of = {item: row for row, item in enumerate(dict.fromkeys(item for pair in pairs for item in pair))}
        chances, sizes = self._profile(list(row_of), resources)
        places = ([row_of[first], row_of[second]] for first, second in pairs)
        return [
            1.0 if own[0] == own[1] else self.calibration.overlap(Profile(chances[own], sizes[own])) for own in places
        ]

    def _profile(self, items: Sequence[Item], resources: Resources) -> Profile:
        parts = [
            (self._chances(rows, is_held), self.sizes(rows).clip(SMALLEST_SIZE, 1).reshape(is_held.shape))
            for rows, is_held in self._signals(items, resources)
        ]
        return Profile(*map(np.concatenate, zip(*parts, strict=True)))

    def _chances(self, rows: np.ndarray, is_held: np.ndarray) -> np.ndarray:
        return sigmoid(self.network(rows)).reshape(is_held.shape) * is_held

    def _signals(self, items: Sequence[Item], resources: Resources) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each block of items: a row for each item and property, and whether another concept has the property."""
        for block in blocks(len(items), self.memory.width, PREDICTED_CELLS):
            signals = Signals.of(items[block], self.memory, resources)
            computed = list(signals)
            check_signals(self.signal_names, computed)
            columns = np.broadcast_arrays(*(signal.values for signal in computed))
            rows = np.array(columns, np.float32).reshape(len(columns), -1).T
            yield rows, np.broadcast_to(signals.holders > 0, signals.score.shape)
