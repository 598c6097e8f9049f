"""An item: what a data set or a user calls a thing, resolved to its word and its sense."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex, TypeVar

import numpy as np

Member = TypeVar("Member")
SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d+)")
PARTS_OF_SPEECH = "nvar"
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


class Entry(NamedTuple):
    """One spelling in one part of speech."""

    word: str
    pos: str
    synsets: list[str]  # by sense number; empty for a word that is only an irregular form
    counts: list[int]  # how often each sense was tagged in a corpus
    bases: list[str]  # from the exception list
    zipf: float  # log10 of the spelling's frequency per billion words


@dataclass(frozen=True, slots=True)
class Item:
    """`Language.item` makes one, where a text comes in. Everything after that is given the item."""

    text: str  # as it was written
    word: str  # normalised, without the cue
    lemma: str
    cue: str | None = None  # the "animal" of bat_(animal)
    sense: Synset | None = None
    is_synset: bool = False  # the text is a name such as bat.n.01

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def sense_name(self) -> str | None:
        return self.sense.name if self.sense else None

    @property
    def key(self) -> str:
        """The same for every spelling of one concept, the plural too."""
        if self.is_synset:
            return self.sense_name or self.word
        return f"{self.lemma} ({self.cue})" if self.cue else self.lemma

    @property
    def gloss_text(self) -> str:
        """What to embed for the sense."""
        return f"{self.lemma}: {self.sense.gloss}" if self.sense else self.lemma

    @property
    def sense_is_chosen(self) -> bool:
        return self.is_synset or self.cue is not None


def texts_of(items: Iterable[Item]) -> np.ndarray:
    return np.array([item.text for item in items], str)


def take(members: Sequence[Member], rows: Iterable[SupportsIndex]) -> list[Member]:
    return [members[int(row)] for row in rows]
