"""Make a sense of a definition that a user gives, for a word or a meaning that WordNet lacks.

A definition's *genus* is the word that says what kind of thing it is: the phone of "a mobile phone that runs apps". The
new sense takes its category and its ancestors from the genus, so that models treat it as they do WordNet's senses.
"""

from dataclasses import replace
from itertools import dropwhile, takewhile

from lexiscope.core.items import Item, defined_sense
from lexiscope.language.inventory import CandidateSense, SenseInventory
from lexiscope.language.lemmas import STOP_WORDS, Lemmatizer, spelling
from lexiscope.language.words import WORD_PATTERN

EMPTY_HEADS = {"kind", "type", "sort", "form", "variety", "piece"}  # as in "a kind of phone"
PERSON_WORDS = {"someone", "somebody", "anyone"}


class DefinitionReader:
    """Gives an item the sense that a definition describes."""

    def __init__(self, lemmatizer: Lemmatizer, inventory: SenseInventory) -> None:
        self._lemmatizer = lemmatizer
        self._inventory = inventory

    def define(self, item: Item, definition: str, pos: str | None) -> Item:
        """Make the definition an item's gloss, and its genus the item's hint, unless that has a cue."""
        words = WORD_PATTERN.findall(spelling(definition))
        pos = pos or self._part_of_speech(words)
        genus = self._genus(words, pos)
        return replace(
            item,
            sense=defined_sense(item.lemma, definition, pos, kind_of=genus.synset if genus else None),
            hint=item.hint or (genus.lemma if genus else None),
            is_synset=False,
            is_chosen=True,
            is_ordinary=False,
        )

    def _part_of_speech(self, words: list[str]) -> str:
        """Tell what is defined by the first word: "to ..." is a verb, "having ..." an adjective, and most are nouns."""
        first_word = words[0] if words else ""
        if first_word == "to":
            return "v"
        is_participle = first_word.endswith("ing") and not self._is_ordinarily(first_word, "n")
        return "a" if is_participle or first_word in ("not", "very") else "n"

    def _genus(self, words: list[str], pos: str) -> CandidateSense | None:
        """Find the first verb of a verb's definition, or the noun that ends the opening phrase of a noun's."""
        if pos == "v":
            return self._likeliest_sense(next((word for word in words if word != "to"), ""), "v")
        if pos != "n":
            return None
        if PERSON_WORDS.intersection(words[:1]):
            return self._likeliest_sense("person", "n")
        remaining = dropwhile(lambda word: word in STOP_WORDS or word in EMPTY_HEADS, words)
        phrase = list(takewhile(lambda word: word not in STOP_WORDS, remaining))
        # The phrase may run on into a participle, as in "a small aircraft flown remotely".
        for end in range(len(phrase), 0, -1):
            if self._is_ordinarily(phrase[end - 1], "n"):
                compound = " ".join(phrase[max(end - 2, 0) : end])
                return self._likeliest_sense(compound, "n") or self._likeliest_sense(phrase[end - 1], "n")
        return self._likeliest_sense(phrase[-1], "n") if phrase else None

    def _is_ordinarily(self, word: str, pos: str) -> bool:
        sense = self._inventory.ordinary_sense(self._lemmatizer.headword(word))
        return sense is not None and sense.pos == pos

    def _likeliest_sense(self, word: str, pos: str) -> CandidateSense | None:
        candidates = self._inventory.candidates(self._lemmatizer.headword(word))
        return next((candidate for candidate in candidates if candidate.synset.pos == pos), None)
