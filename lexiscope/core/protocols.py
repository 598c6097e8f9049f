"""What models, scoring and queries may ask of a language, an embedding and a data set."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from lexiscope.core.items import Entry, Item, Synset


class Language(Protocol):
    def item(self, text: str) -> Item: ...

    def headword(self, word: str) -> str:
        """The form under which a dictionary lists a word."""

    def term(self, word: str) -> str:
        """The form by which evidence is matched: flies, flying and fly share one."""

    def terms(self, text: str) -> list[str]:
        """The distinct terms that a text asserts."""

    def senses(self, lemma: str) -> list[tuple[Synset, float]]:
        """Each sense, with a score for how likely it is to be meant."""

    def synset(self, name: str) -> Synset: ...

    def entries(self, word: str) -> list[Entry]:
        """The dictionary's entries for this very spelling."""

    def is_word(self, word: str) -> bool: ...

    def vocabulary(self) -> Iterable[str]: ...


class Embedder(Protocol):
    """Each method gives a matrix with a row for each thing asked. A row of NaN means that there is no vector."""

    @property
    def dimensions(self) -> int: ...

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
