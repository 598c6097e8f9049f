"""Asymmetric association from all embeddings, knowledge sources and neighbouring labels, through small networks.

An item is a word or a WordNet synset. In a pair of items, the cue brings the target to mind. A signal is one named
input of the networks. A target is produced if at least one person gave it as a response to the cue.

The `cues` and `targets` of some pairs are positions in their `items`. The graph holds the training items (`self.items`)
with their vectors, what the sources say of them, their nearest neighbours, and the strengths between them. Signals are
computed from it, once it has been extended with any new items.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import sigmoid
from lexiscope.core.trials import ALL_EMBEDDINGS
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import NetworkEnsemble
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal, check_signals, names_of
from lexiscope.modelling.training import train_network
from lexiscope.tasks.association.data import AssociationPairs, UnlabelledPairs
from lexiscope.tasks.association.label_signals import KnownLabels
from lexiscope.tasks.association.model import AssociationModel, Direction, PairScorer, usable_pairs
from lexiscope.tasks.association.shortlist import Shortlister
from lexiscope.tasks.association.signals import PairSignals
from lexiscope.tasks.association.training_graph import ExtendedGraph, TrainingGraph

PAIRS_AT_ONCE = 40_000
SHORTEST_SHORTLIST = 130
SHORTLISTED_PER_ANSWER = 3
# In training, some items pose as new ones, so that the networks learn to score those too.
CHANCE_THAT_BOTH_POSE_AS_NEW = 0.3
CHANCE_THAT_ONE_POSES_AS_NEW = 0.15
# Half of USF's words were only ever responses, and backward guesses take them for cues. So some cues pose as those.
CHANCE_THAT_LONE_CUE_POSES_AS_RESPONSE = 0.6
NEGATIVES_PER_PAIR = 2
POSES_PER_PAIR = 3
STRENGTH_EPOCHS = 2  # over all the poses
STRENGTH_INPUT_NOISE = 0.25  # in standard deviations of each signal
PRODUCTION_EPOCHS = 3


@dataclass(frozen=True)
class Production:
    """A classifier of whether a target is produced at all, for data sets that list only produced responses."""

    network: NetworkEnsemble  # gives the log-odds among the listed pairs and a sample of the unlisted ones
    log_sampling_ratio: np.ndarray  # the log of how many unlisted pairs each sampled one stood for, to correct those
    weakest_strength: np.ndarray  # the lowest listed strength, below which no produced pair can be


class NegativeSample(NamedTuple):
    """Pairs that nobody produced, as positions in the training items."""

    cues: np.ndarray
    targets: np.ndarray
    pairs_per_sample: float  # how many possible pairs each one stands for


@dataclass
class FusedAssociation(AssociationModel):
    """A hurdle model: a pair's expected strength is the chance that it is produced, times its strength if it is."""

    embeddings = ALL_EMBEDDINGS

    graph: TrainingGraph = learned()
    signal_names: list[str] = learned()
    strength_network: NetworkEnsemble = learned()
    production: Production | None = learned()  # None where the data set rates every pair that it lists
    # The models of release 0.2.0 were not trained on cues that pose as mere responses, and must not be given any.
    knows_mere_responses: bool = field(default=False, init=False, repr=False, compare=False)

    def learn(self, pairs: AssociationPairs, resources: Resources) -> None:
        self.knows_mere_responses = True
        self.graph = TrainingGraph.of(pairs, resources)
        graph = ExtendedGraph(self.graph, self.items, self.items, resources)
        signals = PairSignals(graph, list(resources.embeddings), pairs.cues, pairs.targets).using(resources.sources)
        self.signal_names = names_of(signals)
        self.strength_network = _train_strength(signals, pairs)
        # Where the data list every response that was given, an unlisted pair is a negative.
        self.production = _train_production(signals, pairs, graph, resources) if pairs.options.produced_only else None

    def predict(self, pairs: UnlabelledPairs, resources: Resources) -> np.ndarray:
        # Only the items of these pairs are looked up.
        used, (cues, targets) = np.unique([pairs.cues, pairs.targets], return_inverse=True)
        return self.scorer(take(pairs.items, used), resources).strengths(cues, targets)

    def scorer(self, items: Sequence[Item], resources: Resources) -> PairScorer:
        return _FusedScorer(self, items, resources)

    def predict_ablated(
        self, training: AssociationPairs, test: UnlabelledPairs, resources: Resources, left_out: Sequence[str]
    ) -> Iterator[np.ndarray]:
        """Predict as copies without each source would, from one graph and one computation of the signals."""
        training = usable_pairs(training, resources)
        items = [*training.items, *test.items]
        graph = ExtendedGraph(TrainingGraph.of(training, resources), training.items, items, resources)
        embeddings = list(resources.embeddings)
        training_signals = PairSignals(graph, embeddings, training.cues, training.targets)
        test_cues = len(training.items) + test.cues
        test_targets = len(training.items) + test.targets
        test_signals = PairSignals(graph, embeddings, test_cues, test_targets)
        known = _known_labels(graph, test_cues, test_targets)
        for source in left_out:
            sources = resources.without(source).sources
            network = _train_strength(training_signals.using(sources), training)
            yield network(_as_matrix(test_signals.using(sources), known))


class _FusedScorer(PairScorer):
    """Scores pairs from the training graph, which it extends to the new items once."""

    _model: FusedAssociation

    def __init__(self, model: FusedAssociation, items: Sequence[Item], resources: Resources) -> None:
        super().__init__(model, items, resources)
        self._graph = ExtendedGraph(model.graph, model.items, items, resources)
        if not model.knows_mere_responses:
            self._graph.was_cue = self._graph.is_seen

    def strengths(self, cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._score(cues, targets, self._model.strength_network)

    def expected_strengths(self, cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
        production = self._model.production
        if production is None:
            return self.strengths(cues, targets)

        def expected_strength(inputs: np.ndarray) -> np.ndarray:
            chance_of_production = sigmoid(production.network(inputs) - production.log_sampling_ratio)
            return chance_of_production * np.maximum(self._model.strength_network(inputs), production.weakest_strength)

        return self._score(cues, targets, expected_strength)

    def shortlists(self, asked: np.ndarray, direction: Direction, candidates: np.ndarray, count: int) -> np.ndarray:
        """Pick by a rough score the candidates that may be among an item's `count` strongest partners."""
        length = SHORTEST_SHORTLIST + SHORTLISTED_PER_ANSWER * count
        if length >= len(candidates) or len(asked) == 0:
            return super().shortlists(asked, direction, candidates, count)
        rows = self._graph.rows
        shortlister = Shortlister(self._graph, list(self._resources.embeddings), direction, rows[candidates])
        return candidates[shortlister.best(rows[asked], length)]

    def _score(self, cues: np.ndarray, targets: np.ndarray, network: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Apply a network to the pairs' signals, a block of pairs at a time."""
        scores = np.empty(len(cues))
        embeddings = list(self._resources.embeddings)
        for start in range(0, len(scores), PAIRS_AT_ONCE):
            block = slice(start, start + PAIRS_AT_ONCE)
            signals = PairSignals(self._graph, embeddings, cues[block], targets[block]).using(self._resources.sources)
            check_signals(self._model.signal_names, signals)
            scores[block] = network(_as_matrix(signals, _known_labels(self._graph, cues[block], targets[block])))
        return scores


def _train_strength(signals: Sequence[Signal], pairs: AssociationPairs) -> NetworkEnsemble:
    """Learn the listed pairs' strengths from their signals, with each pair in several poses."""
    random = np.random.default_rng(0)
    inputs = np.vstack([_as_matrix(signals, _random_poses(len(pairs.cues), random)) for _ in range(POSES_PER_PAIR)])
    strengths = np.tile(pairs.strengths, POSES_PER_PAIR)
    return train_network(inputs, strengths, epochs=STRENGTH_EPOCHS, noise=STRENGTH_INPUT_NOISE)


def _train_production(
    signals: Sequence[Signal], pairs: AssociationPairs, graph: ExtendedGraph, resources: Resources
) -> Production:
    """Learn to tell the listed pairs, which have these signals, from a sample of unlisted ones."""
    random = np.random.default_rng(0)
    negatives = _sample_negatives(pairs, graph.training, random)
    negative_signals = PairSignals(graph, list(resources.embeddings), negatives.cues, negatives.targets)
    inputs = np.vstack(
        [
            _as_matrix(signals, _random_poses(len(pairs.cues), random)),
            _as_matrix(negative_signals.using(resources.sources), _random_poses(len(negatives.cues), random)),
        ]
    )
    return Production(
        network=train_network(inputs, np.arange(len(inputs)) < len(pairs.cues), epochs=PRODUCTION_EPOCHS),
        log_sampling_ratio=np.array(np.log(negatives.pairs_per_sample)),
        weakest_strength=np.array(pairs.strengths.min()),
    )


def _sample_negatives(pairs: AssociationPairs, graph: TrainingGraph, random: np.random.Generator) -> NegativeSample:
    """Pair the cues that people were given with uniformly drawn targets, and drop the pairs that are listed."""
    normed_cues = np.unique(pairs.cues)
    cues = np.sort(random.choice(normed_cues, NEGATIVES_PER_PAIR * len(pairs.cues)))  # sorted rows are read faster
    targets = random.integers(len(pairs.items), size=len(cues))
    times_listed = graph.counts[cues, targets]
    is_negative = (times_listed == 0) & (cues != targets)
    possible_pairs = len(normed_cues) * len(pairs.items)
    return NegativeSample(cues[is_negative], targets[is_negative], possible_pairs / len(cues))


def _random_poses(n_pairs: int, random: np.random.Generator) -> KnownLabels:
    """Hide the labels of some random ends of training pairs, which so pose as new items or as mere responses."""
    both_pose = random.random(n_pairs) < CHANCE_THAT_BOTH_POSE_AS_NEW
    cue_poses, target_poses = both_pose | (random.random((2, n_pairs)) < CHANCE_THAT_ONE_POSES_AS_NEW)
    poses_as_response = ~both_pose & (random.random(n_pairs) < CHANCE_THAT_LONE_CUE_POSES_AS_RESPONSE)
    return KnownLabels(from_cue=~cue_poses, to_cue=~cue_poses | poses_as_response, of_target=~target_poses)


def _known_labels(graph: ExtendedGraph, cues: np.ndarray, targets: np.ndarray) -> KnownLabels:
    """Say which labels the ends of some pairs really have."""
    return KnownLabels(from_cue=graph.was_cue[cues], to_cue=graph.is_seen[cues], of_target=graph.is_seen[targets])


def _as_matrix(signals: Sequence[Signal], known: KnownLabels) -> np.ndarray:
    """Give the networks' inputs, of shape (pairs, signals)."""
    return np.array([known.restrict(signal) for signal in signals], np.float32).T
