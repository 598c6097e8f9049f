"""How well what a source says of a word, in all its senses at once, fits one sense."""

from collections.abc import Sequence

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import sigmoid
from lexiscope.language.candidates import Candidate, description
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.likeness import Likeness
from lexiscope.language.wordnet import WordNet

RIVALS = 5
# Most of what is said of a word is said of its ordinary sense, so a doubtful fact goes to that. Both are log-odds.
ORDINARY_BENEFIT, OTHER_BENEFIT = 2.0, -1.0
SHARPNESS = 1.5
DEFINED = 2.0  # what a term in a sense's own definition adds to its likeness


class FactWeigher:
    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer, likeness: Likeness | None) -> None:
        self._wordnet, self._lemmatizer, self._likeness = wordnet, lemmatizer, likeness

    def fit(self, item: Item, terms: Sequence[str], candidates: Sequence[Candidate]) -> np.ndarray:
        """From 0 to 1, by whether each term suits the item's sense better than the word's other common senses."""
        sense = item.sense
        others = [own.sense for own in candidates if own.sense != sense]
        # A verb such as "to bat" is about the same things as its noun, and is no rival for them.
        rivals = [own for own in others if sense is None or own.pos == sense.pos or own is candidates[0].sense][:RIVALS]
        if not rivals or not terms:
            return np.ones(len(terms))
        texts = [description(own, self._wordnet) for own in rivals]
        texts.append(description(sense, self._wordnet) if sense else item.hint or item.word)
        defining = [set(self._lemmatizer.terms(text)) for text in texts]
        suits = DEFINED * np.array([[term in own for own in defining] for term in terms])
        if self._likeness:
            suits = suits + np.nan_to_num(self._likeness(self._likeness.embedder.words(terms), texts))
        benefit = ORDINARY_BENEFIT if sense == candidates[0].sense else OTHER_BENEFIT
        return sigmoid(SHARPNESS * (suits[:, -1] - suits[:, :-1].max(axis=1)) + benefit)
