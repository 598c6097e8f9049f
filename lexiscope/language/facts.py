"""Tell which of the facts that a source states about a word are about one of its senses.

Sources such as ConceptNet speak of a word in all its senses at once: a bat has wings, and is made of wood. A fact is
given here by its term, the lemma of what it says (wing, wood). An item is a word in one sense, and its rivals are
the word's other senses. A sense's extended gloss is one text of its synonyms, its hypernym and its definition.
"""

from collections.abc import Sequence

import numpy as np
from more_itertools import flatten, split_into

from lexiscope.core.items import Item, Synset
from lexiscope.core.matrices import sigmoid
from lexiscope.language.glosses import extended_gloss
from lexiscope.language.inventory import SenseInventory
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.relatedness import GlossRelatedness
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import EVERYDAY_ZIPF

MOST_RIVAL_SENSES = 5
IN_GLOSS_BONUS = 2.0  # what a term that occurs in a sense's gloss adds to its relatedness to that sense
# A logistic function of the sense's margin over its best rival gives the probability. Most of what is said of a word
# is said of its ordinary sense (the one that it has on its own), so the intercept gives a doubtful fact to that.
MARGIN_SLOPE = 1.5
ORDINARY_SENSE_INTERCEPT = 2.0
OTHER_SENSE_INTERCEPT = -1.0


class FactWeigher:
    """Weighs facts by whether they suit one sense of a word better than its other common senses."""

    def __init__(
        self, wordnet: WordNet, lemmatizer: Lemmatizer, inventory: SenseInventory, relatedness: GlossRelatedness | None
    ) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._inventory = inventory
        self._relatedness = relatedness

    def probabilities(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        """Estimate how likely it is that each term, said of the item's word, is said of the item's sense.

        Returns:
            An array of shape (terms,). It is all ones if the sense has no rival.
        """
        rivals = self._rival_senses(item)
        if not rivals or not terms:
            return np.ones(len(terms))
        rival_glosses = [extended_gloss(rival, self._wordnet) for rival in rivals]
        suitability = self._suitability(terms, [*rival_glosses, self._describe(item)])
        to_item = suitability[:, -1]
        to_best_rival = suitability[:, :-1].max(axis=1)
        is_ordinary = item.sense == self._inventory.ordinary_sense(item.lemma)
        intercept = ORDINARY_SENSE_INTERCEPT if is_ordinary else OTHER_SENSE_INTERCEPT
        return sigmoid(MARGIN_SLOPE * (to_item - to_best_rival) + intercept)

    def _rival_senses(self, item: Item) -> list[Synset]:
        """List the likeliest other senses that a fact about the item's word could be about.

        A verb such as "to bat" is about the same things as its noun. So a sense in another part of speech is no rival,
        unless it is the word's ordinary sense.
        """
        senses_by_likelihood = [candidate.synset for candidate in self._inventory.candidates(item.lemma)]
        rivals = [sense for sense in senses_by_likelihood if sense != item.sense]
        if item.sense:
            ordinary_sense = self._inventory.ordinary_sense(item.lemma)
            rivals = [sense for sense in rivals if sense.pos == item.sense.pos or sense == ordinary_sense]
        return rivals[:MOST_RIVAL_SENSES]

    def _describe(self, item: Item) -> str:
        """Give the item's gloss. Without a sense, give its `hint` (the baseball of `bat (baseball)`), or its word."""
        if item.sense:
            return extended_gloss(item.sense, self._wordnet)
        return item.hint or item.word

    def _suitability(self, terms: Sequence[str], glosses: Sequence[str]) -> np.ndarray:
        """Score each term against each gloss, by occurring in it and by the embedding, in shape (terms, glosses)."""
        terms_by_gloss = [set(self._lemmatizer.terms(gloss)) for gloss in glosses]
        is_in_gloss = np.array([[term in gloss_terms for gloss_terms in terms_by_gloss] for term in terms])
        suitability = IN_GLOSS_BONUS * is_in_gloss
        if self._relatedness is None:
            return suitability
        words_by_term = [self._everyday_words_for(term) if self._relatedness.is_encoder else [term] for term in terms]
        # Standardised cosines, of shape (words, glosses). A word without a vector has NaN.
        cosines = np.nan_to_num(self._relatedness.of_words(list(flatten(words_by_term)), glosses))
        for row, cosines_of_term in enumerate(split_into(cosines, map(len, words_by_term))):
            if cosines_of_term:
                suitability[row] += np.mean(cosines_of_term, axis=0)
        return suitability

    def _everyday_words_for(self, term: str) -> list[str]:
        """Give the term or, for a rare one, the everyday words of its definition, so that no encoder need be loaded."""
        if self._is_everyday(term):
            return [term]
        sense = self._inventory.ordinary_sense(term)
        return list(filter(self._is_everyday, self._lemmatizer.terms(sense.gloss))) if sense else []

    def _is_everyday(self, term: str) -> bool:
        return any(entry.zipf >= EVERYDAY_ZIPF for entry in self._wordnet.entries(term).values())
