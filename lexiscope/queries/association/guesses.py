"""Decide which words a model may guess as associates, so that they can go into an experiment.

Prevalence is the share of people who know a word, as a probit (Brysbaert et al. 2019). A Zipf frequency of 3 is once in
a million words.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.affixes import share_a_stem
from lexiscope.modelling.resources import Resources
from lexiscope.queries.association.definition_relatedness import DefinitionRelatedness
from lexiscope.queries.ratings.known_scale import find_scale
from lexiscope.queries.run import Run

LEAST_PREVALENCE = 1.88  # known by 97%
LEAST_ZIPF = 3.0
LEAST_ZIPF_OF_PREVALENT_WORD = 2.5
# To the word's definition, in standard deviations of an unrelated word's.
LEAST_RELATEDNESS_OF_STRONG_GUESS = 2.5
LEAST_RELATEDNESS_OF_WEAK_GUESS = 3.5
LETTERS_OF_LIKE_START = 3


class GuessableWords:
    """The training items that people know."""

    def __init__(self, run: Run, items: Sequence[Item]) -> None:
        self._run = run
        self._items = items
        self._is_known: dict[int, bool] = {}

    def is_guessable(self, position: int, asked: Item) -> bool:
        """Tell whether the item at a position is known, and is no form, part or compound of the word asked about."""
        item = self._items[position]
        if item.is_synset:
            return item.key != asked.key
        if position not in self._is_known:
            self._is_known[position] = self._is_widely_known(item, self._prevalences[position])
        return self._is_known[position] and not share_a_stem(item, asked, self._run.language)

    def _is_widely_known(self, item: Item, prevalence: float) -> bool:
        language = self._run.language
        zipf = language.stored_zipf(item.lemma)
        if item.sense is None:  # wordfreq may lack the whole language, and then says nothing against any word
            return zipf >= LEAST_ZIPF or not self._has_frequencies
        if item.sense.is_instance and item.sense.category == "noun.person":
            return False  # fame does not last
        if np.isnan(prevalence):
            is_abbreviation = item.lemma.upper() in item.sense.lemmas
            return zipf >= LEAST_ZIPF and not is_abbreviation
        return prevalence >= LEAST_PREVALENCE and zipf >= LEAST_ZIPF_OF_PREVALENT_WORD

    @cached_property
    def _has_frequencies(self) -> bool:
        return any(self._run.language.stored_zipf(item.lemma) for item in self._items)

    @cached_property
    def _prevalences(self) -> np.ndarray:
        """Each item's prevalence, or NaN where the run has none."""
        scale = find_scale(self._run, "prevalence")
        if scale is None:
            return np.full(len(self._items), np.nan)
        return scale.of_words([item.lemma for item in self._items])


class Corroboration:
    """A check of a model's guesses against the definition of the word asked about.

    A model falls back on the commonest responses, such as car or music, for a word that it knows poorly. An encoder
    also takes a rare word for others that start alike, such as harpoon for harmonica.
    """

    def __init__(self, resources: Resources) -> None:
        self._language = resources.language
        self._relatedness = DefinitionRelatedness(resources)

    def bears_out(self, guesses: Sequence[Item], is_strong: np.ndarray, asked: Item) -> np.ndarray:
        """Tell for each guess whether the definition names it, or else is related to it and starts differently.

        A guess that the model expects to be strong needs less support. Without any such guess, and without a
        definition or a cue, the model has shown no sign of knowing the word, and nothing passes.
        """
        if not any(guess.sense for guess in guesses):  # the language has no dictionary
            return np.ones(len(guesses), bool)
        if not (asked.sense or asked.hint or is_strong.any()):
            return np.zeros(len(guesses), bool)
        defining_terms = set(self._language.terms(asked.gloss_text))
        is_named = np.array([guess.lemma in defining_terms for guess in guesses])
        starts_alike = np.array([guess.word.startswith(asked.word[:LETTERS_OF_LIKE_START]) for guess in guesses])
        least_relatedness = np.where(is_strong, LEAST_RELATEDNESS_OF_STRONG_GUESS, LEAST_RELATEDNESS_OF_WEAK_GUESS)
        is_unrelated = self._relatedness.of(guesses, [asked.gloss_text])[:, 0] < least_relatedness
        return is_named | ~(starts_alike | is_unrelated)
