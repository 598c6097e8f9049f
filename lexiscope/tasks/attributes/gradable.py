"""Read from WordNet whether an attribute is a gradable adjective, such as heavy, and what it is a degree of.

An item is a word with its WordNet `sense`, or None if WordNet lacks it. A sense has its synonyms (`lemmas`), its
definition (`gloss`) and its part of speech (`pos`, which is "a" for any adjective). `sense.linked(relation)` names the
senses that a relation leads to: Attribute leads from heavy to weight.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Synset, WordUse
from lexiscope.core.protocols import Language
from lexiscope.language.words import EVERYDAY_ZIPF, WORD_PATTERN, normalize

WORDS_FOR_MUCH = {"great", "greater", "high", "higher", "above", "large", "much"}
WORDS_FOR_LITTLE = {"little", "less", "low", "lower", "below", "small", "limited", "lacking"}
MOST_USES_PER_ADJECTIVE_USE = 5  # a word is often an adjective if it is one in a fifth of its uses


class GradableAdjective(NamedTuple):
    """An adjective that has an opposite."""

    synonyms: list[str]  # with the adjective itself first
    opposites: list[str]
    quantities: list[str]  # the nouns for what it and its opposite are degrees of, such as weight
    direction: int  # 1 if its definition says that it is much of those, -1 if little, and otherwise 0
    is_ambiguous: bool  # it is a degree of more than one thing, as long is of length and of duration

    def poles(self, language: Language) -> list[Item]:
        """Give the adjective and its first everyday opposite, whose predicted ratings show the direction of a scale.

        There are none if all its opposites are rare, as nonmetallic is. A query would have to load an encoder for one.
        """
        everyday = [word for word in self.opposites if language.stored_zipf(word) >= EVERYDAY_ZIPF]
        return [language.item(self.synonyms[0]), language.item(everyday[0])] if everyday else []


def as_gradable_adjective(attribute: Item, language: Language) -> GradableAdjective | None:
    """Read the attribute as an adjective. Give None if it is seldom one, or has no opposite."""
    if not _is_often_an_adjective(attribute, language):
        return None
    (disambiguation,) = language.disambiguate([WordUse(attribute.word, pos="a")])
    adjective = disambiguation.item  # the word in its likeliest sense as an adjective
    if adjective.sense is None:
        return None
    opposites = language.antonyms(adjective)
    if not opposites:
        return None

    # WordNet links a satellite adjective, such as huge, to its quantity only through a head adjective, such as large.
    senses = [adjective.sense]
    if ".s." in adjective.sense.name:
        senses += map(language.synset, adjective.sense.linked("SimilarTo"))
    # Long in time and long in space are both opposed to short, so the quantities of both count.
    with_same_opposite = [
        sense
        for sense in language.senses(adjective.lemma)
        if sense.pos == "a" and _is_opposed_to(sense, opposites[0], language)
    ]
    quantities = [language.synset(name) for sense in senses + with_same_opposite for name in sense.linked("Attribute")]
    return GradableAdjective(
        synonyms=[adjective.word, *_words_of(senses)],
        opposites=opposites,
        quantities=_words_of(quantities),
        direction=_direction_in(senses[-1].gloss),
        is_ambiguous=len({quantity.lemmas[0] for quantity in quantities}) > 1,
    )


def _is_often_an_adjective(attribute: Item, language: Language) -> bool:
    """Say yes if the attribute's own sense is an adjective's, or if the tagged corpus often has its word as one."""
    if attribute.sense is None or attribute.sense.pos == "a":
        return True
    # An entry is the word in one part of speech, with how often each of its senses was tagged.
    uses_by_pos = {entry.pos: sum(entry.counts) for entry in language.entries(attribute.word)}
    return sum(uses_by_pos.values()) <= MOST_USES_PER_ADJECTIVE_USE * uses_by_pos.get("a", 0)


def _is_opposed_to(sense: Synset, word: str, language: Language) -> bool:
    return any(language.synset(name).lemmas[0] == word for name in sense.linked("Antonym"))


def _words_of(senses: list[Synset]) -> list[str]:
    return [normalize(lemma) for sense in senses for lemma in sense.lemmas]


def _direction_in(definition: str) -> int:
    """Give 1 for a definition such as "of great weight", -1 for "of little weight", and 0 if it says neither."""
    words = WORD_PATTERN.findall(definition)
    much = sum(word in WORDS_FOR_MUCH for word in words)
    little = sum(word in WORDS_FOR_LITTLE for word in words)
    return int(np.sign(much - little))
