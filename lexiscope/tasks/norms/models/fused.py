"""The model of property norms that uses all embeddings and knowledge sources at once.

A kernel ridge regression scores every property for a concept, and a screen shortlists the likeliest. For those the
model computes signals, such as the regression's held-out score and the sources' evidence. Small neural networks learn
to combine them, as in stacked generalisation (Wolpert 1992).

An item is a word resolved to its sense, and a concept is an item that people listed properties for. A property's
holders are the training concepts that have it. A production frequency is the number of people who listed a property
for a concept, and `root_frequencies` are their square roots, scaled to at most 1, in (n_concepts, n_properties).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np
from more_itertools import partition
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.core.matrices import sigmoid
from lexiscope.core.trials import ALL_EMBEDDINGS
from lexiscope.errors import LexiscopeError
from lexiscope.modelling import ridge
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import NetworkEnsemble
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal, checked_signals, names_of
from lexiscope.modelling.training import train_network
from lexiscope.tasks.norms.comparison import Comparison
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.measures import MeasureCalibration, PredictedNorms, unit_frequencies
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.shortlist import SHORTLIST_LENGTH, Screen, Shortlist
from lexiscope.tasks.norms.signals import norms_signals
from lexiscope.tasks.norms.training_concepts import TrainingConcepts

MAX_EXAMPLE_CONCEPTS = 1200  # whose pairs the presence network is trained on
N_BLOCKS_FOR_SCREEN = 2  # of those concepts; it has only a few weights to fit

PRESENCE_EPOCHS = 4
FREQUENCY_EPOCHS = 20
FREQUENCY_INPUT_NOISE = 0.3  # added to the signals in training, in standard deviations of each
MIN_PREDICTED_FREQUENCY = 0.05
FREQUENCY_OFF_SHORTLIST = 0.2  # about that of a property which few people list

MEGABYTES_PER_CONCEPT = 0.25  # for its vectors, terms and examples


class ScoredBlock(NamedTuple):
    """What the model has worked out for a few items."""

    columns: np.ndarray  # of each item's shortlisted properties, (n_items, n_shortlisted)
    inputs: np.ndarray  # their signals, (n_items * n_shortlisted, n_signals)
    probabilities: np.ndarray  # (n_items, n_properties)
    concept_weights: np.ndarray  # of each training concept in the regression's prediction, (n_items, n_concepts)


class FusedPrediction(NamedTuple):
    """All that the model makes of one item."""

    probabilities: np.ndarray  # that people list each property at all, (n_properties,)
    frequencies: np.ndarray | None  # of each property if they do, (n_properties,), or None if they were not asked for
    concept_weights: np.ndarray  # of each training concept in the regression's prediction, (n_concepts,)


@dataclass
class FusedNorms(NormsModel):
    """A model that gives the probability that people list a property for a word, and how often they would."""

    embeddings = ALL_EMBEDDINGS
    gives_probabilities = True

    training: TrainingConcepts = learned()  # the training concepts, from which the signals are computed
    signal_names: list[str] = learned()
    presence_network: NetworkEnsemble = learned()  # gives the log-odds that anyone lists the property
    # These two are set by `prepare_for_queries`.
    frequency_network: NetworkEnsemble | None = learned()  # gives its frequency if so, in norms of length 1
    calibration: MeasureCalibration | None = learned()  # from predictions to measures
    # It shortlists the properties. Without one, as with few properties or in an older model, the networks score all.
    screen: Screen | None = field(default=None, init=False, repr=False, compare=False)

    def fitting_megabytes(self, n_items: int, n_columns: int) -> float:
        """Estimate the memory for inverting the kernel, and for what is kept of each concept."""
        return ridge.inverse_megabytes(n_items) + MEGABYTES_PER_CONCEPT * n_items

    def learn(self, norms: Norms, resources: Resources) -> None:
        """Fit the regression, and train the screen and the presence network on training concepts' held-out signals."""
        self.training = TrainingConcepts.fit(norms, resources)
        self.frequency_network = None
        self.calibration = None
        rows = np.random.default_rng(0).permutation(len(norms.items))[:MAX_EXAMPLE_CONCEPTS]
        comparisons = Comparison.of_training_concepts(rows, self.training)
        first_comparisons = list(islice(comparisons, N_BLOCKS_FOR_SCREEN))
        self.screen = Screen.fit(first_comparisons) if len(norms.properties) > SHORTLIST_LENGTH else None

        inputs = []
        labels = []
        for comparison in chain(first_comparisons, comparisons):
            shortlist, _log_odds = self._shortlist(comparison)
            signals = list(norms_signals(shortlist))
            self.signal_names = names_of(signals)
            # A property that no other concept has could not have been ranked for this one.
            is_example = shortlist.pick(comparison.n_holders).ravel() > 0
            inputs.append(_as_inputs(signals, shortlist)[is_example])
            labels.append(shortlist.pick(comparison.is_listed()).ravel()[is_example])
        is_listed = np.concatenate(labels)
        if not is_listed.any():
            raise LexiscopeError(
                "No two training concepts share a property, so there is nothing to learn. Spell like properties alike."
            )
        self.presence_network = train_network(np.concatenate(inputs), is_listed, epochs=PRESENCE_EPOCHS)

    def prepare_for_queries(self, resources: Resources) -> None:
        """Also train the frequency network, and calibrate the measures of concepts, on a sample of the concepts.

        The calibration regresses what the human norms give (a concept's number of properties, its distinctiveness,
        and the cosine of two concepts) on this model's held-out predictions.
        """
        super().prepare_for_queries(resources)  # which learns what words are too unlike the training concepts
        rows = ridge.tuning_sample(len(self.concepts))
        blocks = [self._score(comparison) for comparison in Comparison.of_training_concepts(rows, self.training)]
        frequencies = self.training.root_frequencies**2
        self.frequency_network = _train_frequency_network(blocks, unit_frequencies(frequencies[rows]))
        predicted = PredictedNorms(
            probabilities=np.concatenate([block.probabilities for block in blocks]),
            frequencies=np.concatenate([self._frequencies_if_listed(block) for block in blocks]),
        )
        self.calibration = MeasureCalibration.fit(frequencies, rows, predicted)

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """Return the probability of each property for each item, in the shape (n_items, n_properties).

        A training concept's norms are not used for it, so that all words' probabilities mean the same.
        """
        predictions = self.predict_in_detail(items, resources, with_frequencies=False)
        return np.array([prediction.probabilities for prediction in predictions])

    def predict_in_detail(
        self, items: Sequence[Item], resources: Resources, *, with_frequencies: bool
    ) -> list[FusedPrediction]:
        """Give for each item what `predict` gives, and what else comes from the same signals.

        Only a model that was prepared for queries can give the frequencies.
        """
        # The training concepts were looked up in fitting, which spares most of their cost.
        row_of = self.training.row_of
        new_items, concepts = map(list, partition(row_of.__contains__, dict.fromkeys(items)))
        comparisons = chain(
            Comparison.of_items(new_items, self.training, resources),
            Comparison.of_training_concepts(np.array([row_of[concept] for concept in concepts]), self.training),
        )
        predictions: list[FusedPrediction] = []
        for block in map(self._score, comparisons):
            frequencies = self._frequencies_if_listed(block) if with_frequencies else repeat(None)
            predictions += map(FusedPrediction, block.probabilities, frequencies, block.concept_weights)
        prediction_of = dict(zip([*new_items, *concepts], predictions, strict=True))
        return [prediction_of[item] for item in items]

    def predict_norms(self, items: Sequence[Item], resources: Resources) -> PredictedNorms:
        """Predict both whether each property is listed for the items, and how often."""
        return predicted_norms(self.predict_in_detail(items, resources, with_frequencies=True))

    def _shortlist(self, comparison: Comparison) -> tuple[Shortlist, np.ndarray]:
        """Choose each item's likeliest properties, and give the log-odds of all, in (n_items, n_properties)."""
        if self.screen is None:
            return Shortlist.of_all_properties(comparison), np.zeros_like(comparison.ridge_scores)
        log_odds = self.screen.log_odds(comparison)
        return Shortlist.of_highest(comparison, log_odds), log_odds

    def _score(self, comparison: Comparison) -> ScoredBlock:
        """Ask the presence network about each item's shortlist. Other properties keep the screen's probabilities."""
        shortlist, log_odds = self._shortlist(comparison)
        # This raises an error unless the signals are those of training.
        inputs = _as_inputs(checked_signals(self.signal_names, norms_signals(shortlist)), shortlist)
        columns = shortlist.columns
        np.put_along_axis(log_odds, columns, self.presence_network(inputs).reshape(columns.shape), axis=1)
        # A property that no concept but the item's own word has cannot be predicted.
        probabilities = sigmoid(log_odds) * (comparison.n_holders > 0)
        return ScoredBlock(columns, inputs, probabilities, comparison.ridge_weights)

    def _frequencies_if_listed(self, block: ScoredBlock) -> np.ndarray:
        """Return (n_items, n_properties), in the range that an entry of a unit vector of norms can have."""
        assert self.frequency_network, "`prepare_for_queries` trains it"
        shortlisted = self.frequency_network(block.inputs).clip(MIN_PREDICTED_FREQUENCY, 1)
        frequencies = np.full_like(block.probabilities, FREQUENCY_OFF_SHORTLIST)
        np.put_along_axis(frequencies, block.columns, shortlisted.reshape(block.columns.shape), axis=1)
        return frequencies


def predicted_norms(predictions: Sequence[FusedPrediction]) -> PredictedNorms:
    """Stack the probabilities and the frequencies of some predictions, which must have both."""
    return PredictedNorms(
        probabilities=np.array([prediction.probabilities for prediction in predictions]),
        frequencies=np.array([prediction.frequencies for prediction in predictions]),
    )


def _as_inputs(signals: Iterable[Signal], shortlist: Shortlist) -> np.ndarray:
    """Lay signals out with a row for each pair of an item and a shortlisted property, and a column for each signal."""
    by_signal = np.stack(
        [np.broadcast_to(signal.values, shortlist.columns.shape) for signal in signals], dtype=np.float32
    )
    return by_signal.reshape(len(by_signal), -1).T


def _train_frequency_network(blocks: Sequence[ScoredBlock], frequencies: csr_array) -> NetworkEnsemble:
    """Train on the shortlisted properties that people listed, given the `frequencies` of all the blocks' concepts."""
    columns = np.concatenate([block.columns for block in blocks])
    targets = np.take_along_axis(frequencies.toarray(), columns, axis=1).ravel()
    is_listed = targets > 0
    inputs = np.concatenate([block.inputs for block in blocks])
    return train_network(inputs[is_listed], targets[is_listed], epochs=FREQUENCY_EPOCHS, noise=FREQUENCY_INPUT_NOISE)
