"""What models, scoring and queries may ask of a language, an embedding and a data set."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from lexiscope.core.items import Entry, InText, Item, Reading, Synset, Use


class Language(Protocol):
    code: str

    def reading_with(self, embeddings: Mapping[str, "Embedder"]) -> "Language":
        """The same language, with embeddings to help it choose senses."""

    def item(self, text: str) -> Item: ...

    def items(self, texts: Sequence[str]) -> list[Item]:
        """A data set's, each read in the light of the rest."""

    def as_word(self, item: Item) -> Item:
        """Without its sentence or its spelling, and for a synset as a word in that sense."""

    def paraphrases(self, item: Item) -> list[str]:
        """Words that together mean what it does."""

    def read(self, uses: Sequence[Use]) -> list[Reading]: ...

    def fit(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        """From 0 to 1: how likely each thing that is said of the item's word is said of its sense."""

    def texts_for(self, item: Item) -> set[str]:
        """All that an encoder is asked for about the item."""

    def content_words(self, text: str) -> list[str]: ...

    def spelling(self, text: str) -> str:
        """One form for every way to type a word."""

    def family(self, text: str) -> str:
        """The same for all senses, forms and spellings of a word."""

    def headword(self, word: str) -> str:
        """The form under which a dictionary lists a word."""

    def term(self, word: str) -> str:
        """The form by which evidence is matched: flies, flying and fly share one."""

    def terms(self, text: str) -> list[str]:
        """The distinct terms that a text asserts."""

    def senses(self, lemma: str) -> list[Synset]:
        """The ordinary one first."""

    def synset(self, name: str) -> Synset: ...

    def ancestors(self, sense: Synset) -> Iterable[str]:
        """The names of the senses that it is a kind of."""

    def opposites(self, item: Item) -> list[str]:
        """Its sense's antonyms, as words."""

    def entries(self, word: str) -> list[Entry]:
        """The dictionary's entries for this very spelling."""

    def zipf(self, word: str) -> float:
        """The log10 of its frequency per billion words, or 0. Quick, for dictionary forms."""

    def frequency(self, word: str) -> float:
        """The same, for any form."""

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        """Whether to leave an answer out unless offensive ones are asked for."""

    def is_word(self, word: str) -> bool: ...

    def vocabulary(self) -> Iterable[str]: ...


class Embedder(Protocol):
    """Each method gives a matrix with a row for each thing asked. A row of NaN means that there is no vector."""

    @property
    def dimensions(self) -> int: ...

    @property
    def reads_sentences(self) -> bool:
        """Whether it has `in_context`."""

    def in_context(self, uses: Sequence[InText]) -> np.ndarray:
        """For each, two unit vectors: of the word where it stands, and of the whole text."""

    def embed(self, items: Sequence[Item]) -> np.ndarray: ...

    def glosses(self, items: Sequence[Item]) -> np.ndarray:
        """The definitions of the items' senses."""

    def words(self, words: Sequence[str]) -> np.ndarray: ...

    def texts(self, texts: Sequence[str]) -> np.ndarray: ...

    def listed(self, words: Iterable[str]) -> set[str]:
        """Those of some words that its vocabulary has. An encoder, which embeds any typo, has none."""


class Dataset(Protocol):
    @property
    def items(self) -> Sequence[Item]: ...

    def claims(self) -> Iterable[tuple[Item, str]]:
        """What the labels say of each item, as text. A knowledge source that says the same is a copy."""

    def texts(self, language: Language) -> set[str]:
        """All that its models will ask an encoder for."""
