"""Ratings for a word in its sentence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiscope.core.items import Item, Reading
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import Predicted, RatingsModel

# People who rate a word in a sentence are swayed by the bare word and the rest of the sentence too.
SENSE_SHARE, WORD_SHARE, SENTENCE_SHARE = 1 / 3, 1 / 3, 1 / 3
SENSES = 3


def predict_readings(model: RatingsModel, readings: Sequence[Reading], resources: Resources) -> Predicted:
    mixtures = [_mixture(reading, resources) for reading in readings]
    items = list(dict.fromkeys(item for mixture in mixtures for item, _ in mixture))
    row_of, covered = {item: row for row, item in enumerate(items)}, resources.covers(items)
    weights = np.zeros((len(readings), len(items)))
    for own, mixture in zip(weights, mixtures, strict=True):
        for item, weight in mixture:
            own[row_of[item]] += weight * covered[row_of[item]]
    weights /= weights.sum(axis=1, keepdims=True)
    return Predicted(*(weights @ np.nan_to_num(own) for own in model.predict(items, resources)))


def _mixture(reading: Reading, resources: Resources) -> list[tuple[Item, float]]:
    item, language = reading.item, resources.language
    if not item.sentence:
        return [(language.as_word(item) if item.is_synset else item, 1.0)]
    likeliest = reading.senses[:SENSES]
    total = sum(chance for _, chance in likeliest)
    synsets = (replace(item, sense=sense, is_synset=True, hint=None, compound=None) for sense, _ in likeliest)
    senses = [
        (language.as_word(own), SENSE_SHARE * chance / total)
        for own, (_, chance) in zip(synsets, likeliest, strict=True)
    ]
    words = language.content_words(item.sentence)
    context = [(language.item(word), SENTENCE_SHARE / len(words)) for word in words]
    return [*senses, (language.item(item.word), WORD_SHARE), *context]
