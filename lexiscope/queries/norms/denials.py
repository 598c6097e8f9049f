"""Tell which properties are denied by those that people listed for a concept.

A listed property denies another in one of four ways:

- It negates it: "cannot fly" denies "flies south", and "has no fuzz" denies "is fuzzy".
- It is negated by it: "has long sleeves" denies "has no sleeves".
- It has the opposite adjective: "is small" denies "is large", and "is uncomfortable" denies "is comfortable".
- It has another number: "has 4 legs" denies "has 2 legs".

A term is a content word in its dictionary form.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexiscope.core.items import Synset
from lexiscope.core.protocols import Language
from lexiscope.language.lemmas import NEGATED_PHRASE

NUMBER = re.compile(r"\b\d+\b")
COLOR = "color.n.01"


class Denials:
    """What the listed properties of one concept deny. All properties are given in plain words."""

    def __init__(self, listed: Sequence[str], language: Language) -> None:
        self._language = language
        self._listed = listed
        self._negations = {text: terms for text in listed if (terms := _negated_terms(text, language))}
        assertions = [text for text in listed if text not in self._negations]
        self._by_contrary = {contrary: text for text in assertions for contrary in _contraries(text, language)}
        self._by_counted_thing = {NUMBER.sub("#", text): text for text in assertions if NUMBER.search(text)}

    def denial_of(self, text: str) -> str | None:
        """Give the listed property that denies another, if there is one."""
        if negated := _negated_terms(text, self._language):
            return next((listed for listed in self._listed if self._asserts(listed, negated)), None)
        negations = (listed for listed, terms in self._negations.items() if self._asserts(text, terms))
        return next(negations, None) or self._by_contrary.get(text) or self._by_counted_thing.get(NUMBER.sub("#", text))

    def _asserts(self, text: str, terms: set[str]) -> bool:
        """Say whether a property has all of some terms, as they are or as adjectives such as fuzzy."""
        asserted = self._language.terms(text)
        return terms <= {*asserted, *(term.removesuffix("y") for term in asserted)}


def _negated_terms(text: str, language: Language) -> set[str]:
    """Collect the terms that follow a word of negation."""
    match = NEGATED_PHRASE.search(text)
    if match is None:
        return set()
    _negation, _, negated = match[0].partition(" ")
    return set(language.terms(negated))


def _contraries(text: str, language: Language) -> Iterator[str]:
    """Yield a property with each adjective replaced by an antonym, both in full and as its content words alone."""
    words = text.split()
    for position, word in enumerate(words):
        adjective = _adjective_sense(word, language, is_predicate=words == ["is", word])
        if adjective is None:
            continue
        for antonym in language.antonyms(replace(language.item(word), sense=adjective)):
            contrary = " ".join([*words[:position], antonym, *words[position + 1 :]])
            yield contrary
            yield " ".join(language.content_words(contrary))


def _adjective_sense(word: str, language: Language, *, is_predicate: bool) -> Synset | None:
    """Give a word's sense if it is used as an adjective. Colours do not count, as a thing can be black and white."""
    if not language.content_words(word):
        return None
    ordinary = language.item(word).sense
    if ordinary is None or not (is_predicate or ordinary.pos == "a"):
        return None
    senses = language.senses(word)
    if any(COLOR in language.ancestors(sense) for sense in senses):
        return None
    return next((sense for sense in senses if sense.pos == "a"), None)
