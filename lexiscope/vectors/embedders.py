"""Vectors for items, words and texts, from a table of words or from an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.items import InText, Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.core.store import KeyedTable
from lexiscope.language.words import WORD, bare_word, normalize, without_accents
from lexiscope.vectors.encoder import Encoder
from lexiscope.vectors.tables import VectorTable

Encode = Callable[[list[str]], np.ndarray]


class AveragingEmbedder(ABC):
    """Everything is embedded as the mean of some keys' vectors, each of which is fetched once."""

    reads_sentences = False

    def __init__(self) -> None:
        self._known: dict[str, np.ndarray | None] = {}

    @property
    @abstractmethod
    def dimensions(self) -> int: ...

    @abstractmethod
    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def _keys_of_words(self, words: list[str]) -> list[list[str]]: ...

    @abstractmethod
    def _keys_of_text(self, text: str) -> list[str]: ...

    @abstractmethod
    def _keys_of_synset(self, synset: Synset) -> list[str]: ...

    def in_context(self, uses: Sequence[InText]) -> np.ndarray:
        raise NotImplementedError

    def words(self, words: Sequence[str]) -> np.ndarray:
        return self._means(self._keys_of_words([normalize(word) for word in words]))

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._means([self._keys_of_text(text) for text in texts])

    def glosses(self, items: Sequence[Item]) -> np.ndarray:
        return self.texts([item.gloss_text for item in items])

    def embed(self, items: Sequence[Item]) -> np.ndarray:
        """A synset's vector, a word's, or for a cued word the mean of the word's and the cue's."""
        words = iter(self._keys_of_words([self._spelling(item) for item in items if not item.is_synset]))

        def keys(item: Item) -> list[str]:
            if not item.is_synset:
                return next(words)
            return self._keys_of_synset(item.sense) if item.sense else []

        vectors = self._means([keys(item) for item in items])
        if cues := {row: item.hint for row, item in enumerate(items) if item.hint}:
            own, of_cues = vectors[list(cues)], self.words(list(cues.values()))
            vectors[list(cues)] = np.where(np.isnan(of_cues), own, (own + of_cues) / 2)
        return vectors

    def _spelling(self, item: Item) -> str:
        return item.word

    def _load(self, keys: Iterable[str]) -> None:
        if missing := [key for key in dict.fromkeys(keys) if key not in self._known]:
            found = self._fetch(missing)
            self._known.update(dict.fromkeys(missing))
            self._known.update({key: row for key, row in found.items() if row.any() and not np.isnan(row[0])})

    def _means(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        self._load(key for group in groups for key in group)
        means = np.full((len(groups), self.dimensions), np.nan, np.float32)
        for row, group in enumerate(groups):
            if vectors := [vector for key in group if (vector := self._known[key]) is not None]:
                means[row] = vectors[0] if len(vectors) == 1 else np.mean(vectors, axis=0)
        return means


class StaticEmbedder(AveragingEmbedder):
    """One vector for each word of a vocabulary. `synset_words` opens that vocabulary's words by synset."""

    def __init__(self, table: VectorTable, language: Language, synset_words: Callable[[], KeyedTable[str]]) -> None:
        super().__init__()
        self._table, self._language, self._open_synset_words = table, language, synset_words

    @property
    def dimensions(self) -> int:
        return self._table.dimensions

    def listed(self, words: Iterable[str]) -> set[str]:
        return set(self._table.rows(words, any_case=True))

    def some_words(self) -> list[str]:
        words = self._table.words
        return [word[:40] for word in words[:: max(len(words) // 4, 1)].to_pylist()]

    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]:
        return self._table.look_up(keys, any_case=True)

    def _keys_of_words(self, words: list[str]) -> list[list[str]]:
        """A word's own vector, else its lemma's, else those of its parts if each has one."""
        self._load(words)
        options = [[[word]] if self._known[word] is not None else self._spellings(word) for word in words]
        self._load(key for groups in options for group in groups for key in group)
        return [next(filter(self._has_all, groups), []) for groups in options]

    def _spelling(self, item: Item) -> str:
        """English drops accents, but some vocabularies have only café."""
        typed = item.word if item.text.isascii() else bare_word(item.text)
        return typed if typed != item.word == without_accents(typed) and not self.listed([item.word]) else item.word

    def _has_all(self, keys: list[str]) -> bool:
        return all(self._known[key] is not None for key in keys)

    def _spellings(self, word: str) -> list[list[str]]:
        forms = (word, self._language.headword(word))
        return [*([form.replace(" ", joint)] for form in forms for joint in ("_", "-", "")), WORD.findall(word)]

    def _keys_of_text(self, text: str) -> list[str]:
        return self._language.content_words(text)

    def _keys_of_synset(self, synset: Synset) -> list[str]:
        """`lemma_all_avg`: the vocabulary words that WordNet maps to the synset."""
        return self._synset_words.get(synset.name)

    @cached_property
    def _synset_words(self) -> KeyedTable[str]:
        return self._open_synset_words()


class TextEmbedder(AveragingEmbedder):
    """An encoder of whole texts. It is asked only for those that `tables` lack."""

    def __init__(self, encode: Encode, tables: Sequence[VectorTable] = ()) -> None:
        super().__init__()
        self._encode, self._tables = encode, tables
        # A table without rows has one dimension.
        self._dimensions = next((table.dimensions for table in tables if table.dimensions > 1), None)

    @property
    def dimensions(self) -> int:
        return self._dimensions or self._encode(["thing"]).shape[1]

    def listed(self, words: Iterable[str]) -> set[str]:
        return set()

    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]:
        found: dict[str, np.ndarray] = {}
        for table in self._tables:
            if keys:
                found |= table.look_up(keys, any_case=False)
                keys = [key for key in keys if key not in found]
        if keys:
            encoded = self._encode(keys)
            self._dimensions = encoded.shape[1]
            found.update(zip(keys, encoded, strict=True))
        return found

    def _keys_of_words(self, words: list[str]) -> list[list[str]]:
        return [[word] for word in words]

    def _keys_of_text(self, text: str) -> list[str]:
        return [text]

    def _keys_of_synset(self, synset: Synset) -> list[str]:
        return [normalize(lemma) for lemma in synset.lemmas]


class SentenceEmbedder(TextEmbedder):
    """An encoder whose tokens can be read one by one."""

    reads_sentences = True

    def __init__(self, encoder: Encoder, tables: Sequence[VectorTable] = ()) -> None:
        super().__init__(encoder, tables)
        self._encoder = encoder

    def in_context(self, uses: Sequence[InText]) -> np.ndarray:
        return self._encoder.in_context(uses)


def embedder_of(encoder: Encoder, tables: Sequence[VectorTable] = ()) -> TextEmbedder:
    return SentenceEmbedder(encoder, tables) if encoder.has_layers else TextEmbedder(encoder, tables)


def texts_to_encode(items: Iterable[Item], language: Language) -> set[str]:
    return {text for item in items for text in language.texts_for(item)}
