"""Tell whether one word is the opposite of another, from WordNet's antonyms and definitions.

Norms of single words keep only "hot" of "not hot", so a word's opposite can be among its properties. Such a property is
often of another part of speech, as danger is for safe, so an antonym of a derived word counts too.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from more_itertools import map_reduce

from lexiscope.core.items import Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.language.words import normalize

SENSES_PER_PART_OF_SPEECH = 3  # later ones are too rare to be what people meant
STEM_LETTERS = 4  # that a derived word must share with its base
# A definition that opens by saying what is missing, as that of safe does: "free from danger or the risk of harm".
DEFINED_BY_ABSENCE = re.compile(
    r"(?:\(.*?\) )?(?:an? |the )?(?:(?:absence|lack|devoid) of|free(?:dom)? (?:from|of)|lacking(?: in)?|without|not) "
    r"(?P<missing>[^;:(]+)"
)
ALTERNATIVES = re.compile(r",| or | of ")


class Opposites:
    """The opposites of one item: of its sense, if one was chosen, and otherwise of its word's common senses.

    Ask with `word in opposites`. The dictionary is read only as far as the answer needs.
    """

    def __init__(self, item: Item, language: Language) -> None:
        self._item = item
        self._language = language

    def __contains__(self, word: str) -> bool:
        if word in self._synonyms:  # force is a synonym of pull, but also of push
            return False
        if _root(word) in self._antonym_roots or self._language.term(word) in self._missing_terms:
            return True
        if not self._opposite_senses:
            return False
        senses = _common_senses(word, self._language)
        names = [sense.name for sense in _with_derived(senses, word, self._language)]
        kinds = senses[0].hypernyms if senses else []  # a lie is a kind of falsehood
        return not self._opposite_senses.isdisjoint([*names, *kinds])

    @cached_property
    def _senses(self) -> list[Synset]:
        item = self._item
        return [item.sense] if item.is_chosen and item.sense else _common_senses(item.lemma, self._language)

    @cached_property
    def _synonyms(self) -> set[str]:
        return {normalize(lemma) for sense in self._senses for lemma in sense.lemmas}

    @cached_property
    def _antonym_roots(self) -> set[str]:
        return set(map(_root, self._language.antonyms(self._item)))

    @cached_property
    def _missing_terms(self) -> set[str]:
        return {term for sense in self._senses for term in _terms_defined_as_missing(sense, self._language)}

    @cached_property
    def _opposite_senses(self) -> set[str]:
        related = _with_derived(self._senses, self._item.lemma, self._language)
        return {name for sense in related for name in _antonym_names(sense, self._language)}


def _root(word: str) -> str:
    """Cut off the ending that norms of roots may have changed, as they write heave for heavy."""
    return word.rstrip("ey") if len(word) > STEM_LETTERS else word


def _antonym_names(sense: Synset, language: Language) -> list[str]:
    """Name a sense's antonyms. A satellite adjective, such as huge, takes those of its head adjective, large."""
    heads = map(language.synset, sense.linked("SimilarTo")) if ".s." in sense.name else []
    return [name for linked in (sense, *heads) for name in linked.linked("Antonym")]


def _common_senses(word: str, language: Language) -> list[Synset]:
    by_part_of_speech = map_reduce(language.senses(word), lambda sense: sense.pos)
    return [sense for senses in by_part_of_speech.values() for sense in senses[:SENSES_PER_PART_OF_SPEECH]]


def _with_derived(senses: Iterable[Synset], word: str, language: Language) -> Iterator[Synset]:
    """Yield a word's senses, and those of the words that are made from it: dangerous, for danger."""
    stem = word[:STEM_LETTERS]
    for sense in senses:
        yield sense
        derived_names = [name for name in sense.linked("DerivedFrom") if name.startswith(stem)]
        yield from map(language.synset, derived_names)


def _terms_defined_as_missing(sense: Synset, language: Language) -> Iterator[str]:
    """Yield what a definition opens by denying, where a single word names it."""
    if match := DEFINED_BY_ABSENCE.match(sense.gloss):
        for alternative in ALTERNATIVES.split(match["missing"]):
            terms = language.terms(alternative)
            if len(terms) == 1:
                yield terms[0]
