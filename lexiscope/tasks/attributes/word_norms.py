"""Ask a model of property norms about words, and remember its last answers.

Predicting a word's norms is much of the work of judging a triple, and a test asks about the same words in every fold. An
item is a word resolved to its sense.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.domain import DomainZone
from lexiscope.tasks.norms.model import NormsModel


class WordNorms(NamedTuple):
    """What a model of norms predicts for one word."""

    probabilities: np.ndarray  # one for each of the model's properties
    is_in_domain: bool  # the norms were collected on words of this kind, or nearly so


class NormsPredictor:
    """A fitted model of norms, with its answers for the words that it was last asked about."""

    def __init__(self, model: NormsModel, resources: Resources) -> None:
        self.model = model
        self._resources = resources
        self._last_answers: dict[Item, WordNorms] = {}

    @classmethod
    def of(cls, model: NormsModel, resources: Resources) -> "NormsPredictor":
        """Give the one predictor of a model, which is kept with the resources that the model predicts from."""
        predictor = resources.memo.setdefault((cls, id(model)), cls(model, resources))
        assert isinstance(predictor, cls)
        return predictor

    def predict(self, words: Sequence[Item]) -> dict[Item, WordNorms]:
        """Give the predicted norms of some words, each of which must have a vector."""
        canonical = {word: word.canonical for word in words}  # one spelling for each meaning: bat, for Bats
        answers = {item: self._last_answers[item] for item in canonical.values() if item in self._last_answers}
        if new_items := [item for item in dict.fromkeys(canonical.values()) if item not in answers]:
            probabilities = self.model.predict(new_items, self._resources)  # (items, properties)
            domain_checks = self.model.check_domain(new_items, probabilities, self._resources)
            for item, row, domain_check in zip(new_items, probabilities, domain_checks, strict=True):
                answers[item] = WordNorms(row, is_in_domain=domain_check.zone > DomainZone.OUTSIDE)
        self._last_answers = answers
        return {word: answers[item] for word, item in canonical.items()}
