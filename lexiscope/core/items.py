"""An item, which is what a data set or a user calls a thing, resolved to its word and its sense."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, SupportsIndex, TypeVar

import numpy as np

Member = TypeVar("Member")
Span = tuple[int, int]  # the start and the end of a word in a text, in characters, as for a slice

SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d+)")  # the lemma, the part of speech and the sense number
PARTS_OF_SPEECH = "nvar"  # WordNet's codes
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
# What users' tables call each part of speech, with the tags of the Penn Treebank and of Universal Dependencies.
POS_SPELLINGS = {
    "n": ("n", "noun", "nouns", "nn", "nns", "nnp", "nnps", "propn", "name"),
    "v": ("v", "verb", "verbs", "vb", "vbd", "vbg", "vbn", "vbp", "vbz", "aux"),
    "a": ("a", "s", "adj", "adjective", "adjectives", "j", "jj", "jjr", "jjs"),
    "r": ("r", "adv", "adverb", "adverbs", "rb", "rbr", "rbs"),
}
POS_CODES = {spelling: code for code, spellings in POS_SPELLINGS.items() for spelling in spellings}
DEFINED_SENSE_NUMBER = "00"  # in the name of a sense that a user defined, as WordNet's own start at 01
# The values of `Synset.category` that hold physical things.
PHYSICAL_CATEGORIES = {
    f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant", "substance")
}


class Synset(NamedTuple):
    """One sense, which WordNet defines as a set of synonyms."""

    name: str  # such as bat.n.01
    pos: str  # n, v, a or r; a satellite adjective is `a` here and `s` in its name
    category: str  # the lexicographer file, such as noun.animal
    lemmas: list[str]  # the synonyms
    gloss: str  # the definition, without its examples
    is_instance: bool  # it is one named thing, such as Paris, and not a kind
    hypernyms: list[str]  # the names of the synsets directly above it
    link_relations: list[str]  # the relation of each link to another synset, such as Antonym
    link_targets: list[str]  # the name of the synset that each link leads to
    examples: list[str] = []
    is_offensive: bool = False  # by WordNet's usage labels

    @property
    def is_user_defined(self) -> bool:
        """Whether it was made from a user's definition, and so is not in WordNet."""
        return self.name.endswith(f".{DEFINED_SENSE_NUMBER}")

    def linked(self, relation: str) -> list[str]:
        """Return the names of the synsets that a relation, such as Antonym, leads to."""
        links = zip(self.link_relations, self.link_targets, strict=True)
        return [target for link_relation, target in links if link_relation == relation]


class WordNetEntry(NamedTuple):
    """A dictionary's entry for one spelling in one part of speech."""

    word: str
    pos: str
    synsets: list[str]  # their names, by sense number; empty for a word that is only an irregular form
    counts: list[int]  # how often each sense was tagged in a corpus
    bases: list[str]  # the words that it is an irregular form of: goose, for geese
    zipf: float  # log10 of the spelling's frequency per billion words
    ordinary: str | None = None  # the sense that people think of first, where it is in this part of speech
    inflected_zipf: float = 0.0  # like `zipf`, for a noun or a verb together with its inflections; else 0


class WordUse(NamedTuple):
    """A word as a user gives it, with whatever points to its sense."""

    text: str
    sentence: str | None = None
    pos: str | None = None  # n, v, a or r
    start: int | None = None  # in the sentence, where the word occurs more than once
    definition: str | None = None  # the user's own, which takes the place of WordNet's senses


class Occurrence(NamedTuple):
    """A word where it stands in a text."""

    text: str  # the whole text
    span: Span


@dataclass(frozen=True, slots=True)
class Item:
    """A text from a data set or a user, resolved to its word and its sense.

    A `Language` makes the item where the text comes in, and everything after that is given the item.

    A word's *ordinary* sense is the one that people think of when they see the word alone.

    Attributes:
        text: The text as it was written, such as `Bats_(animal)`.
        word: Its word, normalised and without the cue: `bats`.
        lemma: The word's dictionary form: `bat`.
        cue: What stood in brackets to choose a sense: `animal`.
        sense: Its sense, from WordNet or from the user's definition. None for a word that has neither.
        is_synset: Whether the text is a synset's name, such as `bat.n.01`.
        is_chosen: Whether a cue, a sentence, a definition, a part of speech or a synset's name gives its sense.
        is_ordinary: Whether it has its word's ordinary sense.
        hint: Words whose vector points to the sense: the cue, or a synonym or hypernym that stands in for one.
        compound: What the cue and the word make together, where that has the sense: `blackboard`, for `board (black)`.
        sentence: The sentence that it was given in.
        span: Where it stands in that sentence.
    """

    text: str
    word: str
    lemma: str
    cue: str | None = None
    sense: Synset | None = None
    is_synset: bool = False
    is_chosen: bool = False
    is_ordinary: bool = True
    hint: str | None = None
    compound: str | None = None
    sentence: str | None = None
    span: Span | None = None

    def __hash__(self) -> int:
        # A synset holds lists, so the generated hash would fail.
        return hash((self.text, self.sentence))

    @property
    def sense_name(self) -> str | None:
        """The name of its synset, such as `bat.n.01`, if it has one."""
        return self.sense.name if self.sense else None

    @property
    def is_user_defined(self) -> bool:
        """Whether its sense was made from a user's definition."""
        return self.sense is not None and self.sense.is_user_defined

    @property
    def key(self) -> str:
        """A text that is the same for every spelling of one concept, the plural too: `bat`, or `bat (animal)`."""
        if self.is_synset:
            return self.sense_name or self.word
        if self.sense and self.is_user_defined:
            return f"{self.lemma} ({self.sense.gloss})"
        if self.cue:
            return f"{self.lemma} ({self.cue})"
        if self.is_chosen and self.sense_name:
            return f"{self.lemma} ({self.sense_name})"
        return self.lemma

    @property
    def gloss_text(self) -> str:
        """The text to embed for its sense: the lemma, with its definition or else its hint."""
        if self.sense:
            return f"{self.lemma}: {self.sense.gloss}"
        if self.hint:
            return f"{self.lemma}: {self.hint}"
        return self.lemma

    @property
    def canonical(self) -> "Item":
        """The one item that stands for every spelling and sentence with this meaning."""
        return replace(self, text=self.key, word=self.lemma, sentence=None, span=None)


class Disambiguation(NamedTuple):
    """What a language makes of a `WordUse`."""

    item: Item  # in the likeliest sense
    senses: list[tuple[Synset, float]]  # with their probabilities, the likeliest first
    note: str | None = None  # for the user, such as that the cue fits no sense
    is_in_sentence: bool = True  # false if the word is not in the sentence that came with it


def defined_sense(lemma: str, definition: str, pos: str = "n", kind_of: Synset | None = None) -> Synset:
    """Make a sense of a user's definition. It is named as in `selfie.n.00`, and has the category of `kind_of`."""
    word = lemma.replace(" ", "_")
    return Synset(
        name=f"{word}.{pos}.{DEFINED_SENSE_NUMBER}",
        pos=pos,
        category=_category_below(kind_of) if kind_of else "",
        lemmas=[word],
        gloss=definition,
        is_instance=False,
        hypernyms=[kind_of.name] if kind_of else [],
        link_relations=[],
        link_targets=[],
    )


def _category_below(synset: Synset) -> str:
    """Give the category of a synset's kinds. The broadest nouns, such as animal, are filed apart from theirs."""
    return f"noun.{synset.lemmas[0]}" if synset.category == "noun.Tops" else synset.category


def texts_of(items: Iterable[Item]) -> np.ndarray:
    """Return the items' texts as they were written, as an array of strings (items,)."""
    return np.array([item.text for item in items], str)


def take(members: Sequence[Member], rows: Iterable[SupportsIndex]) -> list[Member]:
    """Return the members of a list at some positions, as indexing with an array does in numpy."""
    return [members[int(row)] for row in rows]


def rows_of_same_word(
    items: Sequence[Item], known: Sequence[Item], *, other_sense_only: bool = False
) -> list[list[int]]:
    """Return, for each item, the positions of the `known` items that have its lemma.

    With `other_sense_only`, those that mean the same as the item are left out.
    """
    positions_by_lemma = defaultdict(list)
    for position, known_item in enumerate(known):
        positions_by_lemma[known_item.lemma].append(position)

    matches = []
    for item in items:
        positions = list(positions_by_lemma.get(item.lemma, ()))
        if other_sense_only:
            positions = [position for position in positions if not _mean_the_same(item, known[position])]
        matches.append(positions)
    return matches


def _mean_the_same(first: Item, second: Item) -> bool:
    have_one_sense = first.sense is not None and first.sense_name == second.sense_name
    return have_one_sense or first.key == second.key
