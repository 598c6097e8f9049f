"""What all models of discriminative attributes share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.evidence.citations import Evidence
from lexiscope.evidence.plainness import is_denied
from lexiscope.evidence.source import Source, Support
from lexiscope.language.words import terms_of_word
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triple, Triples

MIN_OF_EACH_LABEL = 5


class Answer(NamedTuple):
    discriminative: bool
    score: float
    sentences: list[str]
    evidence: list[Evidence]

    @property
    def explanation(self) -> str:
        return " ".join(self.sentences)


@dataclass
class AttributeModel(Model[Triples]):
    def fit(self, data: Triples, resources: Resources) -> Self:
        training = data.subset(np.flatnonzero(covers(data.triples, resources)))
        positives = int(training.labels.sum())
        if min(positives, len(training.labels) - positives) < MIN_OF_EACH_LABEL:
            having = f" with vectors in {', '.join(resources.embeddings)}" if resources.embeddings else ""
            raise LexiscopeError(
                f"The attribute data leave {len(training.labels)} training triples{having}, {positives} of them "
                f"positive. A model needs {MIN_OF_EACH_LABEL} of each label. Add triples, over more attributes."
            )
        self.learn(training, resources)
        return self

    @abstractmethod
    def learn(self, data: Triples, resources: Resources) -> None:
        """From triples whose three words have a vector."""

    @abstractmethod
    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Answer]:
        """For one triple or more."""


def covers(triples: Sequence[Triple], resources: Resources) -> np.ndarray:
    items = [item.canonical for triple in triples for item in triple]
    return np.logical_and.reduce(resources.covers(items).reshape(-1, 3), axis=1)


def supports_for(item: Item, attribute: Item, source: Source, language: Language) -> list[Support]:
    terms = terms_of_word(attribute.word, language)
    return [own for own in source.stating(item, terms) if not is_denied(own, terms, source, language)]


def macro_f1(true_no: np.ndarray, true_yes: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """The mean of the two classes' F1, from counts of answers."""
    return true_no / np.maximum(2 * true_no + wrong, 1) + true_yes / np.maximum(2 * true_yes + wrong, 1)


def macro_f1_of(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    return macro_f1(
        (~gold & ~predicted).sum(axis=-1), (gold & predicted).sum(axis=-1), (gold != predicted).sum(axis=-1)
    )
