"""Predict the ratings of a word as it is used in a sentence.

People who rate a word in a sentence are swayed by its sense there, but also by the bare word and by the rest of the
sentence. So the prediction is a weighted mean of the predictions for those three. An item is a word in one sense.

A usage (`Disambiguation`) holds the `item` in its likeliest sense, and the word's `senses`, each with its probability
and the likeliest first.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from more_itertools import flatten

from lexiscope.core.items import Disambiguation, Item
from lexiscope.core.protocols import Language
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import PredictedRatings, RatingsModel

SENSE_SHARE = 1 / 3
WORD_SHARE = 1 / 3
SENTENCE_SHARE = 1 / 3
MAX_SENSES = 3


class WeightedItem(NamedTuple):
    """An item whose predicted ratings go into a weighted mean."""

    item: Item
    weight: float


def predict_readings(model: RatingsModel, usages: Sequence[Disambiguation], resources: Resources) -> PredictedRatings:
    """Predict a row of ratings for each usage, which is a word with its likely senses and perhaps its sentence.

    All that goes into a word's row, its sentence too, is predicted by a fit that saw no rating of the word.
    """
    if not usages:
        nothing = np.empty((0, len(model.scales)))
        return PredictedRatings(nothing, nothing, nothing)
    mixtures = [_items_to_average(usage, resources.language) for usage in usages]
    sizes = np.array([len(mixture) for mixture in mixtures])
    starts = np.cumsum(sizes) - sizes
    fits = [model.fit_without(usage.item.text, resources.language) for usage in usages]
    parts = list(flatten(mixtures))
    described = model.describe([part.item for part in parts], resources)
    by_part = model.predict_described(described, np.repeat(fits, sizes), resources)
    # An item without a vector gets no weight.
    weights = (np.array([part.weight for part in parts]) * described.has_vector)[:, None]

    def weighted_means(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights * np.nan_to_num(values), starts) / np.add.reduceat(weights, starts)

    return PredictedRatings(*map(weighted_means, by_part))


def _items_to_average(usage: Disambiguation, language: Language) -> list[WeightedItem]:
    """List the word's senses, the bare word and the sentence's content words, or without a sentence just the word."""
    item = usage.item
    if not item.sentence:
        # A synset's name, such as bat.n.01, is rated as the word "bat" in that sense.
        word = language.as_word(item) if item.is_synset else item
        return [WeightedItem(word, 1.0)]
    bare_word = WeightedItem(language.item(item.word), WORD_SHARE)
    content_words = language.content_words(item.sentence)
    context = [WeightedItem(language.item(word), SENTENCE_SHARE / len(content_words)) for word in content_words]
    return [*_likeliest_senses(usage, language), bare_word, *context]


def _likeliest_senses(usage: Disambiguation, language: Language) -> list[WeightedItem]:
    """List the word in each of its likeliest senses, which divide `SENSE_SHARE` by their probabilities."""
    likeliest = usage.senses[:MAX_SENSES]
    total_probability = sum(probability for _, probability in likeliest)
    senses = []
    for sense, probability in likeliest:
        # The hint and the compound are words that pointed to the item's former sense, so they must go. The item is
        # marked as naming a synset, since `as_word` then makes of it the word in that sense, without the sentence.
        synset = replace(usage.item, sense=sense, is_synset=True, hint=None, compound=None)
        senses.append(WeightedItem(language.as_word(synset), SENSE_SHARE * probability / total_probability))
    return senses
