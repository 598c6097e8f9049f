"""Vectors for items, words and texts, from a table of words or from an encoder.

These classes implement `Embedder` of core/protocols.py, which documents their public methods. An *item* is a word
resolved to its sense.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
from more_itertools import flatten

from lexiscope.cache.encodings import Encode
from lexiscope.core.items import Item, Occurrence, Synset
from lexiscope.core.protocols import Language
from lexiscope.core.store import KeyedTable
from lexiscope.language.words import WORD_PATTERN, bare_word, normalize, without_accents
from lexiscope.vectors.encoder import Encoder
from lexiscope.vectors.tables import EMPTY_TABLE_DIMENSIONS, VectorTable

PHRASE_JOINTS = ("_", "-", "")  # what vocabularies put for the spaces of a phrase
EXAMPLE_WORDS = 4
LONGEST_EXAMPLE = 40  # characters


class AveragingEmbedder(ABC):
    """An embedder that gives everything the mean of some keys' vectors, each of which is fetched once.

    A key is a text that the embedding may have a vector for. Subclasses say which keys stand for a word, a text and a
    synset, and where their vectors come from.
    """

    reads_sentences = False

    def __init__(self) -> None:
        self._vectors: dict[str, np.ndarray | None] = {}  # None for a key that has no vector

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """The length of a vector."""

    @abstractmethod
    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]:
        """Return the vectors of those keys that have one."""

    @abstractmethod
    def _keys_of_words(self, words: list[str]) -> list[list[str]]:
        """Return the keys to average for each of some normalised words."""

    @abstractmethod
    def _keys_of_text(self, text: str) -> list[str]:
        """Return the keys to average for a phrase or a sentence."""

    @abstractmethod
    def _keys_of_synset(self, synset: Synset) -> list[str]:
        """Return the keys to average for a synset."""

    def embed_in_context(self, uses: Sequence[Occurrence]) -> np.ndarray:
        raise NotImplementedError

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        return self._mean_vectors(self._keys_of_words([normalize(word) for word in words]))

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._mean_vectors([self._keys_of_text(text) for text in texts])

    def embed_glosses(self, items: Sequence[Item]) -> np.ndarray:
        return self.embed_texts([item.gloss_text for item in items])

    def embed_items(self, items: Sequence[Item]) -> np.ndarray:
        """Return each synset's or word's vector. A word with a hint of its sense gets the mean of the two vectors."""
        vectors = self._mean_vectors(self._keys_of_items(items))
        for row, item in enumerate(items):
            if item.is_user_defined and np.isnan(vectors[row, 0]):  # its definition is all that is known of it
                vectors[row] = self.embed_glosses([item])[0]
        hints = {row: item.hint for row, item in enumerate(items) if item.hint}
        if hints:
            rows = list(hints)
            word_vectors = vectors[rows]
            hint_vectors = self.embed_words(list(hints.values()))
            vectors[rows] = np.where(np.isnan(hint_vectors), word_vectors, (word_vectors + hint_vectors) / 2)
        return vectors

    def _keys_of_items(self, items: Sequence[Item]) -> list[list[str]]:
        spellings = {row: self._spelling(item) for row, item in enumerate(items) if not item.is_synset}
        keys_by_row = dict(zip(spellings, self._keys_of_words(list(spellings.values())), strict=True))
        for row, item in enumerate(items):
            if item.is_synset:
                keys_by_row[row] = self._keys_of_synset(item.sense) if item.sense else []
        return [keys_by_row[row] for row in range(len(items))]

    def _spelling(self, item: Item) -> str:
        """Return the form of an item's word to look up."""
        return item.word

    def _load(self, keys: Iterable[str]) -> None:
        """Put some keys in `_vectors`. A vector of zeros or of NaN counts as none."""
        new_keys = [key for key in dict.fromkeys(keys) if key not in self._vectors]
        if not new_keys:
            return
        fetched = self._fetch(new_keys)
        self._vectors.update(dict.fromkeys(new_keys))
        for key, vector in fetched.items():
            if vector.any() and not np.isnan(vector[0]):
                self._vectors[key] = vector

    def _mean_vectors(self, key_groups: Sequence[Sequence[str]]) -> np.ndarray:
        """Return a matrix (groups, dimensions) of each group's mean vector, or of NaN where no key has one."""
        self._load(key for keys in key_groups for key in keys)
        means = np.full((len(key_groups), self.dimensions), np.nan, np.float32)
        for row, keys in enumerate(key_groups):
            vectors = [vector for key in keys if (vector := self._vectors[key]) is not None]
            if len(vectors) == 1:
                means[row] = vectors[0]  # the usual case, and far quicker than a mean
            elif vectors:
                means[row] = np.mean(vectors, axis=0)
        return means


class StaticEmbedder(AveragingEmbedder):
    """An embedding with one vector for each word of a vocabulary.

    Args:
        table: The words and their vectors.
        language: The language of the words.
        synset_words: A function that opens the table of the vocabulary's words for each synset.
    """

    def __init__(self, table: VectorTable, language: Language, synset_words: Callable[[], KeyedTable[str]]) -> None:
        super().__init__()
        self._table = table
        self._language = language
        self._open_synset_words = synset_words

    @property
    def dimensions(self) -> int:
        return self._table.dimensions

    def in_vocabulary(self, words: Iterable[str]) -> set[str]:
        return set(self._table.rows(words, any_case=True))

    def example_words(self) -> list[str]:
        """Return a few words from all over the vocabulary, to show in a message what it looks like."""
        words = self._table.words
        step = max(len(words) // EXAMPLE_WORDS, 1)
        return [word[:LONGEST_EXAMPLE] for word in words[::step].to_pylist()]

    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]:
        return self._table.look_up(keys, any_case=True)

    def _keys_of_words(self, words: list[str]) -> list[list[str]]:
        """Take each word itself if it has a vector, and otherwise the first of its substitutes that is complete."""
        self._load(words)
        substitutes = {word: self._substitutes(word) for word in words if self._vectors[word] is None}
        key_groups = flatten(substitutes.values())
        self._load(flatten(key_groups))
        return [self._first_complete(substitutes.get(word, [[word]])) for word in words]

    def _substitutes(self, word: str) -> list[list[str]]:
        """List groups of keys that may stand for a word, best first: it and its headword as one key, then its parts."""
        forms = (word, self._language.headword(word))
        joined_forms = [[form.replace(" ", joint)] for form in forms for joint in PHRASE_JOINTS]
        return [*joined_forms, WORD_PATTERN.findall(word)]

    def _first_complete(self, key_groups: list[list[str]]) -> list[str]:
        """Return the first group in which every key has a vector, or else no keys."""
        for keys in key_groups:
            if all(self._vectors[key] is not None for key in keys):
                return keys
        return []

    def _spelling(self, item: Item) -> str:
        """Keep the accents that the user typed if the vocabulary has no such word without them, as with café."""
        if item.text.isascii():
            return item.word
        typed = bare_word(item.text)
        lost_accents = typed != item.word and without_accents(typed) == item.word
        return typed if lost_accents and not self.in_vocabulary([item.word]) else item.word

    def _keys_of_text(self, text: str) -> list[str]:
        return self._language.content_words(text)

    def _keys_of_synset(self, synset: Synset) -> list[str]:
        """Take all the vocabulary's words that WordNet maps to the synset, which is the method `lemma_all_avg`."""
        return self._synset_words.get(synset.name)

    @cached_property
    def _synset_words(self) -> KeyedTable[str]:
        return self._open_synset_words()


class TextEmbedder(AveragingEmbedder):
    """An embedding that encodes any text as a whole.

    Args:
        encode: The encoder, which is asked only for texts that `tables` lack.
        tables: Vectors that it has given before.
    """

    def __init__(self, encode: Encode, tables: Sequence[VectorTable] = ()) -> None:
        super().__init__()
        self._encode = encode
        self._tables = tables
        widths = [table.dimensions for table in tables if table.dimensions != EMPTY_TABLE_DIMENSIONS]
        self._dimensions = widths[0] if widths else None

    @property
    def dimensions(self) -> int:
        return self._dimensions or self._encode(["thing"]).shape[1]

    def in_vocabulary(self, words: Iterable[str]) -> set[str]:
        return set()

    def _fetch(self, keys: list[str]) -> dict[str, np.ndarray]:
        vectors: dict[str, np.ndarray] = {}
        missing = keys
        for table in self._tables:
            vectors |= table.look_up(missing, any_case=False)
            missing = [key for key in missing if key not in vectors]
            if not missing:
                return vectors
        encoded = self._encode(missing)
        self._dimensions = encoded.shape[1]
        vectors.update(zip(missing, encoded, strict=True))
        return vectors

    def _keys_of_words(self, words: list[str]) -> list[list[str]]:
        return [[word] for word in words]

    def _keys_of_text(self, text: str) -> list[str]:
        return [text]

    def _keys_of_synset(self, synset: Synset) -> list[str]:
        return [normalize(lemma) for lemma in synset.lemmas]


class SentenceEmbedder(TextEmbedder):
    """A text embedder that can also encode a word where it stands in a sentence."""

    reads_sentences = True

    def __init__(self, encoder: Encoder, tables: Sequence[VectorTable] = ()) -> None:
        super().__init__(encoder, tables)
        self._encoder = encoder

    def embed_in_context(self, uses: Sequence[Occurrence]) -> np.ndarray:
        return self._encoder.in_context(uses)


def embedder_of(encoder: Encoder, tables: Sequence[VectorTable] = ()) -> TextEmbedder:
    """Make an embedder of an encoder and of its stored vectors. It reads sentences if the encoder can."""
    return SentenceEmbedder(encoder, tables) if encoder.has_layers else TextEmbedder(encoder, tables)


def texts_to_encode(items: Iterable[Item], language: Language) -> set[str]:
    """Collect every text that an encoder will be asked for about some items."""
    return {text for item in items for text in language.texts_to_encode_for(item)}
