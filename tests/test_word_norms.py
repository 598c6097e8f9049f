"""The model of attributes does not ask a model of norms again about the words that it has just asked about."""

import numpy as np
from lexiscope.tasks.attributes.word_norms import NormsPredictor

from lexiscope.core.items import Item
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.domain import DomainCheck


class LengthNorms:
    """A model whose one probability is a tenth of the word's length, and which records what it is asked."""

    def __init__(self):
        self.asked = []

    def predict(self, items, resources):
        self.asked += [item.text for item in items]
        return np.array([[len(item.text) / 10] for item in items])

    def check_domain(self, items, scores, resources):
        return [DomainCheck()] * len(items)


def words(text):
    return [Item(word, word.lower(), word.lower()) for word in text.split()]


def test_a_word_is_predicted_once_by_each_model():
    resources = Resources(language=None)
    model = LengthNorms()
    NormsPredictor.of(model, resources).predict(words("ox cat Ox"))
    norms = NormsPredictor.of(model, resources).predict(words("zebra Cat"))
    assert model.asked == ["ox", "cat", "zebra"]
    assert {word.text: known.probabilities[0] for word, known in norms.items()} == {"zebra": 0.5, "Cat": 0.3}

    other_model = LengthNorms()
    NormsPredictor.of(other_model, resources).predict(words("cat"))
    assert other_model.asked == ["cat"]


def test_only_the_last_answers_are_kept():
    predictor = NormsPredictor(LengthNorms(), Resources(language=None))
    for text in ("ox cat", "cat", "ox cat"):
        predictor.predict(words(text))
    assert predictor.model.asked == ["ox", "cat", "ox"]
