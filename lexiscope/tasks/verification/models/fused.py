"""The model of truth that uses all embeddings and knowledge sources at once.

It has two small networks, which combine signals as in stacked generalisation (Wolpert 1992). One is for a property that
people judged for other words of the same kind, and so has a regression of its own. The other is for any property.

An item is a word resolved to its sense, and a concept is an item that people judged. A profile is a word's truth on
each judged property. A topic is the rarest word of a property, which it shares with its paraphrases.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import sigmoid
from lexiscope.core.trials import ALL_EMBEDDINGS
from lexiscope.modelling.model import learned
from lexiscope.modelling.network import NetworkEnsemble
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal, check_signals, names_of
from lexiscope.modelling.training import train_network
from lexiscope.tasks.verification.concepts import ConceptRegression, PredictedWords, all_views
from lexiscope.tasks.verification.grid import Examples
from lexiscope.tasks.verification.model import Pairs, Prediction, Resemblances, VerificationModel
from lexiscope.tasks.verification.signals import judged_signals, transfer_signals, wording_signals
from lexiscope.tasks.verification.transfer import Transfer, TransferData
from lexiscope.tasks.verification.wording import WordingSpace

EXAMPLES = 60_000
JUDGED_EPOCHS = 2.5
JUDGED_NOISE = 0.05
# There are far fewer properties than pairs, so this network easily learns them by heart.
TRANSFER_EPOCHS = 1.25
TRANSFER_NOISE = 0.5
INNER_FOLDS = 4
MATRICES_IN_MEMORY = 12  # of each of the shapes (concepts, concepts), (concepts, properties), (properties, properties)


class Inputs(NamedTuple):
    """Signals as a matrix, with a row for each pair."""

    names: list[str]
    values: np.ndarray  # (pairs, signals)

    @classmethod
    def of(cls, signals: Iterable[Signal]) -> "Inputs":
        listed = list(signals)
        return cls(names_of(listed), np.stack([signal.values for signal in listed], dtype=np.float32).T)

    def joined(self, rows: np.ndarray | slice, signals: Iterable[Signal]) -> "Inputs":
        """Select some pairs, and add further signals of those."""
        further = Inputs.of(signals)
        return Inputs(self.names + further.names, np.hstack([self.values[rows], further.values]))


@dataclass(frozen=True)
class Network:
    """A network that gives the log-odds of truth, with the names of the signals that it was trained on."""

    signal_names: list[str]
    ensemble: NetworkEnsemble

    @classmethod
    def train(cls, inputs: Inputs, examples: Examples, epochs: float, noise: float) -> "Network":
        ensemble = train_network(inputs.values, examples.is_true, examples.weights, epochs=epochs, noise=noise)
        return cls(inputs.names, ensemble)

    def __call__(self, inputs: Inputs) -> np.ndarray:
        check_signals(self.signal_names, [Signal(name, inputs.values, means="") for name in inputs.names])
        return self.ensemble(inputs.values)


@dataclass
class FusedVerification(VerificationModel):
    """A model that weighs the judgements of similar words and similar properties, the sources and the embeddings."""

    embeddings = ALL_EMBEDDINGS
    revision = 2

    regression: ConceptRegression = learned()
    wording_space: WordingSpace = learned()
    transfer: Transfer = learned()
    judged_network: Network = learned()
    transfer_network: Network = learned()

    def fitting_megabytes(self, n_items: int, n_columns: int) -> float:
        """Estimate the memory for the kernels and the profiles."""
        return MATRICES_IN_MEMORY * 4 * (n_items**2 + n_items * n_columns + n_columns**2) / 1e6

    def learn(self, resources: Resources) -> None:
        """Fit the regressions, and train each network on signals that were made without the example's label."""
        judged = self.judged
        self.regression, concepts = ConceptRegression.fit(judged, all_views(judged.items, resources))
        self.wording_space = WordingSpace.of(judged.predicates, resources)
        predicates = judged.in_judged_wording(judged.predicates)
        properties = self.wording_space.describe(predicates, self.regression.views, resources)
        transfer_data = TransferData.of(judged, concepts, properties)
        self.transfer = Transfer.fit(transfer_data)

        examples = judged.examples(EXAMPLES)
        pairs = PairProducts(examples.rows, examples.columns)
        by_wording = Inputs.of(wording_signals(concepts, properties, pairs))
        signals = judged_signals(concepts, judged, judged.same_property(predicates), pairs)
        inputs = by_wording.joined(slice(None), signals)
        self.judged_network = Network.train(inputs, examples, JUDGED_EPOCHS, JUDGED_NOISE)

        masks, blocks = zip(*self._held_out_inputs(concepts, transfer_data, examples, by_wording), strict=True)
        inputs = Inputs(blocks[0].names, np.concatenate([block.values for block in blocks]))
        in_order = examples.where(np.concatenate([np.flatnonzero(mask) for mask in masks]))
        # A small data set with unusually common properties must not decide how common a new one is thought to be.
        in_order = in_order._replace(weights=in_order.weights * np.sqrt(in_order.dataset_sizes))
        self.transfer_network = Network.train(inputs, in_order, TRANSFER_EPOCHS, TRANSFER_NOISE)

    def _held_out_inputs(
        self, concepts: PredictedWords, data: TransferData, examples: Examples, by_wording: Inputs
    ) -> Iterator[tuple[np.ndarray, Inputs]]:
        """Yield masks of the examples, each with their signals as they would be if their topics were new.

        Each example comes twice: with its concept's other judgements, and as if its concept were new too.
        """
        folds = self.judged.topic_folds(INNER_FOLDS)
        for fold in np.unique(folds[examples.columns]):
            held_out = np.flatnonzero(folds == fold)
            transfer = Transfer.fit(data, np.flatnonzero(folds != fold), self.transfer.settings)
            estimates = transfer.estimates(data.properties.at(held_out))
            mask = folds[examples.columns] == fold
            pairs = PairProducts(examples.rows[mask], np.searchsorted(held_out, examples.columns[mask]))
            for profiles in (data.profiles, concepts.profiles):
                yield mask, by_wording.joined(mask, transfer_signals(profiles, concepts, transfer, estimates, pairs))

    def predict_affirmative(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool) -> Prediction:
        """Blend the two networks' log-odds, by how far the property was judged for words of each item's kind."""
        judged = self.judged
        words = self.regression.predict(judged, pairs.items, all_views(pairs.items, resources))
        predicates = judged.in_judged_wording(pairs.predicates)
        properties = self.wording_space.describe(predicates, self.regression.views, resources)
        estimates = self.transfer.estimates(properties)
        by_wording = Inputs.of(wording_signals(words, properties, PairProducts(pairs.rows, pairs.columns)))
        same_property = judged.same_property(predicates)
        relevance = np.minimum((same_property @ words.relevance.T)[pairs.columns, pairs.rows], 1)
        is_judged = relevance > 0

        log_odds = np.zeros(len(relevance), np.float32)
        if is_judged.any():
            signals = judged_signals(words, judged, same_property, pairs.products(is_judged))
            log_odds[is_judged] = relevance[is_judged] * self.judged_network(by_wording.joined(is_judged, signals))

        best_known = words.profiles
        if use_other_judgements:
            best_known = judged.with_judgements(words.profiles, pairs.items, resources.language)
        for mask, profiles in ((is_judged & (relevance < 1), words.profiles), (~is_judged, best_known)):
            if mask.any():
                signals = transfer_signals(profiles, words, self.transfer, estimates, pairs.products(mask))
                log_odds[mask] += (1 - relevance[mask]) * self.transfer_network(by_wording.joined(mask, signals))
        resemblances = Resemblances(words.neighbors, estimates.similarities, properties.matches.evidence.T)
        return Prediction(sigmoid(log_odds), resemblances)
