"""Find the concept of some norms that a user's word means.

An *item* is a word resolved to its sense, and a *concept* is an item that a data set has norms for. A *cue* is what
stands in brackets to choose the sense, as in `bat (animal)`.
"""

from collections.abc import Sequence
from dataclasses import replace

from more_itertools import triplewise

from lexiscope.core.items import Item, Synset, WordUse
from lexiscope.core.protocols import Language
from lexiscope.language.words import normalize, split_cue

COMMON_SENSES = 6  # of a word; its rarer ones hardly show in its vector or its norms


class ConceptIndex:
    """A data set's concepts, by name and by sense."""

    def __init__(self, concepts: Sequence[Item], language: Language) -> None:
        self._language = language
        self._cues_homonyms = any(concept.is_chosen for concept in concepts)
        self._by_compound = {name: concept for concept in concepts for name in compounds_of(concept.text)}
        self._by_spelling = {normalize(concept.text): concept for concept in concepts}
        self._by_name = {concept.key: concept for concept in concepts} | self._by_spelling
        # Reversed, so that the first concept of a sense stands for it.
        self._by_sense = {
            (concept.lemma, concept.sense_name): concept for concept in reversed(concepts) if concept.sense
        }

    def spelt_as(self, use: WordUse) -> Item | None:
        """Find the concept that a use spells out, cue and all, so that no sense has to be chosen."""
        return self._by_spelling.get(normalize(use.text)) if use == WordUse(use.text) else None

    def meant_by(self, item: Item) -> Item | None:
        """Find the concept that has the item's word and cue, or else its sense under another name."""
        return self._named(item) or self._by_compound.get(item.compound or item.lemma) or self._of_sense(item)

    def of_related_sense(self, item: Item) -> Item | None:
        """Find the concept for a word whose sentence gave it only another shade of meaning, as doorway is of door."""
        concept = self._by_name.get(item.lemma)
        if not (self._cues_homonyms and item.sentence and item.sense and concept and concept.sense):
            return None
        is_alike = item.sense.category == concept.sense.category and self._language.are_related(item, concept)
        return concept if is_alike and not (item.cue or item.compound) else None

    def of_all_senses(self, item: Item) -> Item | None:
        """Find a concept for which people were given the item's bare word, and answered for any of its senses."""
        return None if self._cues_homonyms else self._by_name.get(item.lemma)

    def _named(self, item: Item) -> Item | None:
        """Find the concept with this word and cue. A sentence or a part of speech names no concept."""
        if item.is_chosen and not (item.cue or item.is_synset):
            return None
        return self._by_name.get(normalize(item.text)) or self._by_name.get(item.key)

    def _of_sense(self, item: Item) -> Item | None:
        concept = self._by_sense.get((item.lemma, item.sense_name)) or self._by_name.get(item.sense_name or "")
        if concept is None or picks_an_alternative(item):
            return None
        # Norms that give some homonyms a cue mean one sense by a bare word too. In other norms it stands for them all.
        mixes_senses = not self._cues_homonyms and is_homonym(item, self._language)
        return None if mixes_senses else concept


def compounds_of(concept: str) -> list[str]:
    """List the compounds that a cued concept may go by: baseball bat, for bat (baseball)."""
    word, cue = split_cue(normalize(concept)) if "(" in concept else (concept, None)
    return [f"{cue} {word}", f"{cue}{word}"] if cue else []


def is_homonym(item: Item, language: Language) -> bool:
    """Say whether the item's word has a common sense that is unrelated to the item's."""
    rivals = (replace(item, sense=sense) for sense in language.senses(item.lemma)[:COMMON_SENSES])
    return not all(language.are_related(item, rival) for rival in rivals)


def in_its_sense(item: Item, language: Language) -> Item:
    """Choose what to ask a model about a word that is none of its concepts.

    A homonym's vectors and facts mix all its senses. So where the user has chosen one, the word is described by that
    sense's paraphrases and facts even if it is the ordinary sense: a struck match is no tennis match.
    """
    word = language.as_word(item)
    if item.is_chosen and item.sense and word.is_ordinary and is_homonym(item, language):
        return replace(word, is_chosen=True, is_ordinary=False).canonical
    return word


def picks_an_alternative(item: Item) -> bool:
    """Say whether the cue picks one of several things in a sense, as a keyboard is "on a piano or computer"."""
    return item.cue is not None and item.cue in alternatives_in(item.sense)


def alternatives_in(sense: Synset | None) -> set[str]:
    """Collect the words on either side of each "or" in a sense's definition."""
    triples = triplewise(sense.gloss.split()) if sense else ()
    return {word for before, middle, after in triples if middle == "or" for word in (before, after)}
