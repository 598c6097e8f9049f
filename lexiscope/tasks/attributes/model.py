"""What all models of discriminative attributes share.

Such a model is given a triple, such as (zebra, horse, stripes). It says whether the first word, the pivot, has the
attribute while the second, the comparison, does not. Each of the three is an item: a word resolved to its sense.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.evidence.citations import Evidence
from lexiscope.evidence.facts import Support
from lexiscope.evidence.plainness import is_denied
from lexiscope.evidence.source import Source
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triple, Triples

MIN_OF_EACH_LABEL = 5


class Belief(NamedTuple):
    """Whether a model takes one word of a triple to have the attribute, whatever the other word has."""

    has_it: bool = False
    reason: str | None = None  # a sentence that says so, if a source or a prediction does outright
    truth: float | None = None  # the probability that it is true, where people judged it for other words


class Verdict(NamedTuple):
    """A model's verdict on one triple, with its reasons.

    A query uses the beliefs where people have spoken of only one of the two words. A model may leave them out.
    """

    discriminative: bool
    score: float  # higher is more surely discriminative
    sentences: list[str]
    evidence: list[Evidence]
    of_pivot: Belief = Belief()
    of_comparison: Belief = Belief()

    @property
    def explanation(self) -> str:
        """The sentences as one text."""
        return " ".join(self.sentences)


class Decisions(NamedTuple):
    """A model's verdicts without their reasons. Both arrays have the shape (triples,)."""

    discriminative: np.ndarray
    scores: np.ndarray


@dataclass
class AttributeModel(Model[Triples]):
    """A model of discriminative attributes. A subclass writes `learn` and `predict`."""

    def fit(self, data: Triples, resources: Resources) -> Self:
        """Learn from the triples whose three words all have a vector."""
        training = data.subset(np.flatnonzero(covers(data.triples, resources)))
        positives = int(training.labels.sum())
        negatives = len(training.labels) - positives
        if min(positives, negatives) < MIN_OF_EACH_LABEL:
            with_vectors = f" with vectors in {', '.join(resources.embeddings)}" if resources.embeddings else ""
            raise LexiscopeError(
                f"The attribute data leave {len(training.labels)} training triples{with_vectors}, {positives} of them "
                f"positive. A model needs {MIN_OF_EACH_LABEL} of each label. Add triples, over more attributes."
            )
        self.learn(training, resources)
        return self

    @abstractmethod
    def learn(self, data: Triples, resources: Resources) -> None:
        """Set the learned fields.

        Args:
            data: The training triples with their labels. Each word has a vector.
            resources: The embeddings, knowledge sources and other tasks' models that this one may consult.
        """

    @abstractmethod
    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Verdict]:
        """Answer each triple.

        Args:
            triples: At least one triple.
            resources: Those that the model was fitted with.
        """

    def decide(self, triples: Sequence[Triple], resources: Resources) -> Decisions:
        """Answer each triple as `predict` does, without the reasons. Override this if that saves work."""
        verdicts = self.predict(triples, resources)
        return Decisions(
            discriminative=np.array([verdict.discriminative for verdict in verdicts], bool),
            scores=np.array([verdict.score for verdict in verdicts]),
        )


def covers(triples: Sequence[Triple], resources: Resources) -> np.ndarray:
    """Say for each triple whether all three of its words have a vector."""
    items = list(dict.fromkeys(item for triple in triples for item in triple))
    # An item's canonical form is the one spelling for its meaning: bat, for Bats.
    uncovered = set(compress(items, ~resources.covers([item.canonical for item in items])))
    if not uncovered:
        return np.ones(len(triples), bool)
    return np.array([uncovered.isdisjoint(triple) for triple in triples], bool)


def supports_for(item: Item, attribute: Item, source: Source, language: Language) -> list[Support]:
    """List a source's facts about the item that hold all the attribute's words and do not deny it.

    A `Support` is a fact as it bears on the item, perhaps through a supertype. "Cannot fly" holds fly, but denies it.
    """
    (supports,) = supports_for_each([(item, attribute)], source, language)
    return supports


def supports_for_each(pairs: Sequence[tuple[Item, Item]], source: Source, language: Language) -> list[list[Support]]:
    """Give `supports_for` of each pair of an item and an attribute."""
    attribute_words = {attribute.word for _, attribute in pairs}
    terms_of = {word: lookup_terms(word, language) for word in attribute_words}  # in their dictionary forms
    supports = []
    for item, attribute in pairs:
        terms = terms_of[attribute.word]
        stating = source.stating(item, terms)
        supports.append([support for support in stating if not is_denied(support, terms, source, language)])
    return supports


def macro_f1(true_no: np.ndarray, true_yes: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Give the mean of the two classes' F1, from the numbers of right noes, right yeses and wrong answers."""
    # A class's F1 is 2 * right / (2 * right + wrong), so each term here is half of one.
    return true_no / np.maximum(2 * true_no + wrong, 1) + true_yes / np.maximum(2 * true_yes + wrong, 1)


def macro_f1_of(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Give the macro-F1 of boolean predictions, whose last axis is the triples."""
    return macro_f1(
        true_no=(~gold & ~predicted).sum(axis=-1),
        true_yes=(gold & predicted).sum(axis=-1),
        wrong=(gold != predicted).sum(axis=-1),
    )
