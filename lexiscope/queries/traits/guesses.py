"""Decide which of a model's guesses about a word are true enough to be its traits.

An *item* is a word resolved to its sense, and a *term* is a content word in its dictionary form. Some norms keep only
single words, which are called *roots* here. A root's *share* is the number of people who listed it for the item,
divided by the number for the commonest root.
"""

from collections.abc import Sequence

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.queries.traits.grammar import is_place, kind_terms, noun_sense
from lexiscope.queries.traits.proposals import LEAST_PROBABILITY_OF_GUESS, stems
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.traits.truth import Truth

# The least probability of truth for a guess to be a trait.
SURELY_TRUE = 0.75
TRUE_OF_MAKE = 0.9  # for an artifact's parts and materials, in which it often differs from its nearest kin
POSSIBLY_TRUE = 0.3  # is enough for an adjective that is the commonest root
CREDIT_OF_RATERS = 0.15  # what their yes adds to it, as one rater may have slipped or had another sense in mind

LEAST_SALIENCE_OF_UNCHECKED = 0.4  # for a guess that no model of truth can check
SALIENCE_OF_ROOT = 0.8  # at least, of a guess that words the commonest root
SECOND_KIND = 0.3  # a factor for the salience of a guessed kind, where the definition has named one
LEAST_SHARE_OF_LEADING_ROOT = 0.4
DEEDS_OF_THE_LIVING = ("lives", "eats", "grows", "swims", "can swim")


class GuessFilter:
    """Judges the guesses about one item, in the light of all the traits that were proposed for it."""

    def __init__(self, item: Item, proposals: Sequence[Trait], language: Language) -> None:
        defining = [trait for trait in proposals if trait.ground is Ground.DEFINITION]
        self._has_defined_kind = any(trait.is_kind for trait in defining)
        self._has_defined_purpose = any(trait.is_purpose for trait in defining)
        self._is_place = is_place(item.sense, language)
        self._shares = {trait.terms[0]: trait.share for trait in proposals if trait.ground is Ground.ASSOCIATED}
        self._category = item.sense.category if item.sense else None
        self._kinds = kind_terms(item, language)
        self._kinds.update(root for root in self._shares if self._may_be_kind(root, language))

    def _may_be_kind(self, root: str, language: Language) -> bool:
        """Tell whether a root may name the item's kind, as flower does for a rose, and tree does not for a forest."""
        sense = noun_sense(root, language) if self._shares[root] >= LEAST_SHARE_OF_LEADING_ROOT else None
        return sense is not None and sense.category == self._category

    def accepts(self, guess: Trait, truth: Truth | None) -> bool:
        """Tell whether a guess is found true or, if it could not be checked, is very likely to be listed."""
        if truth is None:
            return guess.salience >= LEAST_SALIENCE_OF_UNCHECKED
        probability = min(truth.best, truth.probability + CREDIT_OF_RATERS)
        return self._is_apt(guess) and probability >= self._least_truth(guess)

    def salience(self, guess: Trait, truth: Truth | None) -> float:
        """Multiply the probability that people would list a guess by the probability that it is true."""
        if truth is None:
            return guess.salience
        salience = max(guess.salience, SALIENCE_OF_ROOT * self._share(guess)) * (truth.best + truth.probability) / 2
        return salience * SECOND_KIND if guess.is_kind and self._has_defined_kind else salience

    def _is_apt(self, guess: Trait) -> bool:
        """Tell whether a guess is the sort of thing that people would say of the item."""
        if self._category == "noun.artifact" and guess.phrase.startswith(DEEDS_OF_THE_LIVING):
            return False
        if guess.is_purpose and self._has_defined_purpose:  # a guess would be vaguer, or a neighbour's
            return False
        # Raters grant a place whatever is in it: a prairie has leaves, and a bakery uses electricity.
        if self._is_place and guess.ground is Ground.JUDGED_PROPERTY and not guess.phrase.startswith("is "):
            return False
        if guess.is_kind:
            return not self._kinds or not self._kinds.isdisjoint(guess.terms[-1:])
        is_expected = guess.ground is not Ground.GUESS or guess.salience >= LEAST_PROBABILITY_OF_GUESS
        return is_expected or self._share_as_adjective(guess) > 0

    def _least_truth(self, guess: Trait) -> float:
        is_of_make = self._category == "noun.artifact" and guess.phrase.startswith(("is made of ", "has "))
        if is_of_make and not self._share(guess):
            return TRUE_OF_MAKE
        return SURELY_TRUE - self._share_as_adjective(guess) * (SURELY_TRUE - POSSIBLY_TRUE)

    def _share(self, guess: Trait) -> float:
        """Give the share of the root that a guess puts into words, or 0."""
        return max(self._shares.get(stem, 0) for stem in stems(guess.terms[0])) if guess.is_simple else 0

    def _share_as_adjective(self, guess: Trait) -> float:
        """Count a root only for an adjective. A noun may as well be a place as a part: a shark has no water."""
        return self._share(guess) if guess.is_quality and not guess.phrase.endswith("ed") else 0
