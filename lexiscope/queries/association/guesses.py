"""Decide which words a model may guess as associates, so that they can go into an experiment.

Prevalence is the share of people who know a word, as a probit (Brysbaert et al. 2019). A Zipf frequency of 3 is once in
a million words.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.affixes import share_a_stem
from lexiscope.queries.ratings.known_scale import find_scale
from lexiscope.queries.run import Run

LEAST_PREVALENCE = 1.88  # known by 97%
LEAST_ZIPF = 3.0
LEAST_ZIPF_OF_PREVALENT_WORD = 2.5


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
            return zipf >= LEAST_ZIPF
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
