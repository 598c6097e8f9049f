"""An item: what a data set or a user calls a thing, resolved to its word and its sense."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, SupportsIndex, TypeVar

import numpy as np

Member = TypeVar("Member")
SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d+)")
PARTS_OF_SPEECH = "nvar"
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
POS_SPELLINGS = {
    "n": ("n", "noun", "nouns", "nn", "nns", "nnp", "nnps", "propn", "name"),
    "v": ("v", "verb", "verbs", "vb", "vbd", "vbg", "vbn", "vbp", "vbz", "aux"),
    "a": ("a", "s", "adj", "adjective", "adjectives", "j", "jj", "jjr", "jjs"),
    "r": ("r", "adv", "adverb", "adverbs", "rb", "rbr", "rbs"),
}
POS_CODES = {spelling: code for code, spellings in POS_SPELLINGS.items() for spelling in spellings}
Span = tuple[int, int]
PHYSICAL = {f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant", "substance")}


class Synset(NamedTuple):
    """One sense, which WordNet defines as a set of synonyms."""

    name: str  # bat.n.01
    pos: str  # n, v, a or r; a satellite adjective is `a` here and `s` in its name
    category: str  # the lexicographer file, such as noun.animal
    lemmas: list[str]
    gloss: str  # without its examples
    is_instance: bool
    hypernyms: list[str]
    link_relations: list[str]
    link_targets: list[str]
    examples: list[str] = []
    is_offensive: bool = False  # by WordNet's own labels

    def linked(self, relation: str) -> list[str]:
        return [name for own, name in zip(self.link_relations, self.link_targets, strict=True) if own == relation]


class Entry(NamedTuple):
    """One spelling in one part of speech."""

    word: str
    pos: str
    synsets: list[str]  # by sense number; empty for a word that is only an irregular form
    counts: list[int]  # how often each sense was tagged in a corpus
    bases: list[str]  # from the exception list
    zipf: float  # log10 of the spelling's frequency per billion words
    ordinary: str | None = None  # the sense that people think of first, where it is in this part of speech


class Use(NamedTuple):
    """A word as a user gives it."""

    text: str
    sentence: str | None = None
    pos: str | None = None
    start: int | None = None  # in the sentence, where the word occurs more than once


class InText(NamedTuple):
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Item:
    """A `Language` makes one, where a text comes in. Everything after that is given the item."""

    text: str  # as it was written
    word: str  # normalised, without the cue
    lemma: str
    cue: str | None = None  # the "animal" of bat_(animal)
    sense: Synset | None = None
    is_synset: bool = False  # the text is a name such as bat.n.01
    is_chosen: bool = False  # a cue, a sentence, a part of speech or a synset name says which sense is meant
    is_ordinary: bool = True  # it has the sense that its word has on its own
    hint: str | None = None  # words that point to the sense: the cue, or one that stands in for a cue
    compound: str | None = None  # what the cue and the word make together, where that has the sense: blackboard
    sentence: str | None = None
    span: Span | None = None

    def __hash__(self) -> int:
        return hash((self.text, self.sentence))

    @property
    def sense_name(self) -> str | None:
        return self.sense.name if self.sense else None

    @property
    def key(self) -> str:
        """The same for every spelling of one concept, the plural too."""
        if self.is_synset:
            return self.sense_name or self.word
        choice = self.cue or (self.sense_name if self.is_chosen else None)
        return f"{self.lemma} ({choice})" if choice else self.lemma

    @property
    def gloss_text(self) -> str:
        """What to embed for the sense."""
        if self.sense:
            return f"{self.lemma}: {self.sense.gloss}"
        return f"{self.lemma}: {self.hint}" if self.hint else self.lemma

    @property
    def canonical(self) -> "Item":
        """One item for every spelling and sentence that means the same."""
        return replace(self, text=self.key, word=self.lemma, sentence=None, span=None)


class Reading(NamedTuple):
    """What a language makes of a use."""

    item: Item
    senses: list[tuple[Synset, float]]  # with their probabilities, the likeliest first
    note: str | None = None
    is_found: bool = True  # in its sentence


def texts_of(items: Iterable[Item]) -> np.ndarray:
    return np.array([item.text for item in items], str)


def take(members: Sequence[Member], rows: Iterable[SupportsIndex]) -> list[Member]:
    return [members[int(row)] for row in rows]


def same_word(items: Sequence[Item], known: Sequence[Item], other_sense_only: bool = False) -> list[list[int]]:
    """For each item, the places of the known items that are the same word."""
    places = defaultdict(list)
    for place, other in enumerate(known):
        places[other.lemma].append(place)

    def differs(item: Item, other: Item) -> bool:
        return item.key != other.key and (item.sense is None or item.sense_name != other.sense_name)

    return [
        [own for own in places.get(item.lemma, ()) if not other_sense_only or differs(item, known[own])]
        for item in items
    ]
