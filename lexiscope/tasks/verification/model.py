"""The base class of the models that say whether a property is true of a word, and the rule that makes an answer.

An item is a word resolved to its sense, and a concept is an item that people judged. A predicate is a property parsed
from its wording, and all wordings of one property share a key.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.verification.data import Judgements, is_clear
from lexiscope.tasks.verification.domain import JudgedKinds
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.predicates import Predicate

MIN_TRAINING_CONCEPTS = 10
MIN_TRAINING_TOPICS = 2

Answer = Literal["yes", "no", "unsure"]
ANSWER_OF_SIGN: dict[int, Answer] = {1: "yes", -1: "no", 0: "unsure"}

MOST_PROBABILITY_OF_NO = 0.1
# Nothing says how common a new property is, so its probabilities stay near the low rate at which random pairs are true.
LEAST_PROBABILITY_OF_YES = 0.5
LEAST_PROBABILITY_OF_YES_IF_JUDGED = 0.7


class Pairs(NamedTuple):
    """Some pairs of an item and a predicate, each of which is listed once however many pairs it is in."""

    items: Sequence[Item]
    predicates: Sequence[Predicate]
    rows: np.ndarray  # each pair's position in `items`, (pairs,)
    columns: np.ndarray  # its position in `predicates`, (pairs,)

    @property
    def is_negated(self) -> np.ndarray:
        """A mask of the pairs whose wording denies the property, of shape (pairs,)."""
        return np.array([predicate.is_negated for predicate in self.predicates], bool)[self.columns]

    def products(self, mask: np.ndarray) -> PairProducts:
        """Select some pairs, for dot products between rows of the items and rows of the predicates."""
        return PairProducts(self.rows[mask], self.columns[mask])


class Resemblances(NamedTuple):
    """What the items and the predicates of some pairs are like, from which reasons are made."""

    concepts: np.ndarray  # each judged concept's weight among an item's neighbours, (items, concepts)
    properties: np.ndarray  # a predicate's similarity to each judged property, up to 1, (predicates, properties)
    evidence: np.ndarray  # how strongly the sources state a predicate of each judged concept, (predicates, concepts)


class Prediction(NamedTuple):
    """The probability that each of some pairs is true, and what it rests on if the model can tell."""

    probabilities: np.ndarray  # (pairs,)
    resemblances: Resemblances | None = None


@dataclass
class VerificationModel(Model[Judgements]):
    """A model that gives the probability that people judge any property true of any word.

    A subclass declares its learned fields, and implements `learn` and `predict_affirmative`.
    """

    judged: JudgedGrid = learned()
    """The training judgements, which queries also quote."""

    kinds: JudgedKinds = learned()
    """The kinds of word that they can speak for."""

    @abstractmethod
    def learn(self, resources: Resources) -> None:
        """Set the subclass's learned fields from `self.judged`, each of whose concepts has a vector."""

    @abstractmethod
    def predict_affirmative(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool) -> Prediction:
        """Do as `predict` does, but ignore any negation."""

    def fit(self, data: Judgements, resources: Resources) -> Self:
        """Learn from the concepts that have a vector.

        Raises:
            LexiscopeError: If there are too few of them or of their properties, or if all pairs are true or false.
        """
        training = data.subset(np.flatnonzero(resources.covers(data.items)[data.concept_of_pair]))
        if len(training.items) < MIN_TRAINING_CONCEPTS:
            with_vectors = f" with a vector in {', '.join(resources.embeddings)}" if resources.embeddings else ""
            raise LexiscopeError(
                f"The judgements leave {len(training.items)} training concepts{with_vectors}, and a model needs "
                f"{MIN_TRAINING_CONCEPTS}. Add concepts, or use an embedding that has these words."
            )
        if len({judged.topic for judged in training.properties}) < MIN_TRAINING_TOPICS:
            raise LexiscopeError(
                f"The judgements leave fewer than {MIN_TRAINING_TOPICS} unrelated properties to train on. "
                "Add properties, or list the table under ratings.datasets, with each property as a scale."
            )
        self.judged = JudgedGrid.of(training)
        clear_truth = self.judged.truth[is_clear(self.judged.truth)]
        if (clear_truth > 0.5).all() or (clear_truth < 0.5).all():
            raise LexiscopeError("The training judgements need both true and false pairs. Add some, or check `range`.")
        self.kinds = JudgedKinds.of(training.items, resources.language)
        self.learn(resources)
        return self

    def speaks_for(self, item: Item, language: Language) -> bool:
        """Say whether an item was judged, or is of the same kind as those that were."""
        return self.kinds.include(item, language) or bool(self.judged.rows_meant_by(item, language))

    def predict(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool = False) -> Prediction:
        """Give the probability that each pair is true as it is worded.

        A word's own judgements of a property never bear on its probability for that property.

        Args:
            pairs: Any predicates, with any items that `resources.covers`.
            resources: The same as the model was fitted with.
            use_other_judgements: Whether a property that nobody judged may be inferred from what people said of the
                word's other properties. Otherwise a word is predicted as if nobody had judged it at all.
        """
        affirmative, resemblances = self.predict_affirmative(
            pairs, resources, use_other_judgements=use_other_judgements
        )
        return Prediction(np.where(pairs.is_negated, 1 - affirmative, affirmative).astype(np.float32), resemblances)

    def answer_signs(self, pairs: Pairs, probabilities: np.ndarray) -> np.ndarray:
        """Give 1 for yes, -1 for no and 0 for unsure. A property and its negation always get opposite answers."""
        is_judged = np.array([predicate.key in self.judged.columns_by_key for predicate in pairs.predicates])
        least_for_yes = np.where(is_judged, LEAST_PROBABILITY_OF_YES_IF_JUDGED, LEAST_PROBABILITY_OF_YES)[pairs.columns]
        affirmative = np.where(pairs.is_negated, 1 - probabilities, probabilities)
        signs = (affirmative >= least_for_yes).astype(np.int8) - (affirmative <= MOST_PROBABILITY_OF_NO)
        return np.where(pairs.is_negated, -signs, signs)
