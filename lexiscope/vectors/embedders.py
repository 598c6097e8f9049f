"""Vectors for words, texts and synsets. A row of NaN means that there is no vector."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.store import KeyedTable, is_among, open_table, read_table, reading
from lexiscope.language.english import Concept, Lexicon
from lexiscope.language.words import WORD, content_words, normalize


def has_vector(matrix: np.ndarray) -> np.ndarray:
    return ~np.isnan(matrix[:, 0])


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)


def mean_row(matrix: np.ndarray) -> np.ndarray:
    return np.nansum(matrix, axis=0) / max(int(has_vector(matrix).sum()), 1)


class VectorTable:
    """One Parquet file of vectors. Only the row groups that a look-up needs are read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = open_table(path)
        self.dimensions: int = self._file.schema_arrow.field("vector").type.list_size
        self.encoder = json.loads((self._file.schema_arrow.metadata or {}).get(b"encoder", "null"))

    @cached_property
    def words(self) -> pa.Array:
        return read_table(self.path, ["word"]).column(0).combine_chunks()

    @cached_property
    def _keys(self) -> pa.Array:
        return self.words if self.encoder else pc.utf8_lower(self.words)

    def rows(self, keys: Iterable[str]) -> dict[str, int]:
        """Where a cased vocabulary has several spellings of a key, lower case wins, then the first."""
        found = pc.indices_nonzero(is_among(self._keys, keys))
        rows: dict[str, int] = {}
        for row, key, word in zip(
            found.to_pylist(),
            self._keys.take(found).to_pylist(),
            self.words.take(found).to_pylist(),
            strict=True,
        ):
            if key not in rows or word == key:
                rows[key] = row
        return rows

    @cached_property
    def _group_starts(self) -> np.ndarray:
        metadata = self._file.metadata
        return np.cumsum([0, *(metadata.row_group(g).num_rows for g in range(metadata.num_row_groups))])

    def take(self, rows: np.ndarray) -> np.ndarray:
        starts = self._group_starts
        groups = np.searchsorted(starts, rows, side="right") - 1
        vectors = np.empty((len(rows), self.dimensions), np.float32)
        for group in np.unique(groups):
            with reading(self.path):
                column = self._file.read_row_group(group, ["vector"], use_threads=False).column(0)
            block = np.from_dlpack(column.chunk(0).flatten()).reshape(-1, self.dimensions)
            vectors[groups == group] = block[rows[groups == group] - starts[group]]
        return vectors


class Embedding:
    """Static vectors, or an encoder with the encodings stored for it."""

    def __init__(self, tables: Sequence[Path], synset_words: Path | None, lexicon: Lexicon) -> None:
        self.tables = [VectorTable(path) for path in tables]
        self.dimensions = self.tables[0].dimensions
        self.encoder = self.tables[0].encoder
        self._synset_words = synset_words
        self._lexicon = lexicon
        self._known: dict[str, np.ndarray | None] = {}

    def _read(self, table: VectorTable, rows: np.ndarray) -> np.ndarray:
        return table.take(rows)

    def _load(self, keys: Iterable[str]) -> None:
        missing = [key for key in dict.fromkeys(keys) if key not in self._known]
        for table in self.tables:
            if missing and (rows := table.rows(missing)):
                vectors = self._read(table, np.array(list(rows.values())))
                self._known.update({key: v if v.any() else None for key, v in zip(rows, vectors, strict=True)})
                missing = [key for key in missing if key not in rows]
        if missing and self.encoder:
            from lexiscope.vectors.encoder import encode, load_encoder

            self._known.update(zip(missing, encode(load_encoder(**self.encoder), missing), strict=True))
        else:
            self._known.update(dict.fromkeys(missing))

    def _means(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        self._load(key for group in groups for key in group)
        means = np.full((len(groups), self.dimensions), np.nan, np.float32)
        for row, group in enumerate(groups):
            if vectors := [vector for key in group if (vector := self._known[key]) is not None]:
                means[row] = vectors[0] if len(vectors) == 1 else np.mean(vectors, axis=0)
        return means

    def words(self, words: Sequence[str]) -> np.ndarray:
        """A word's own vector, else its lemma's, else the mean of its parts if each has one."""
        words = [normalize(word) for word in words]
        if self.encoder:
            return self._means([[word] for word in words])
        self._load(words)
        options = [[[word]] if self._known[word] is not None else self._spellings(word) for word in words]
        self._load(key for groups in options for group in groups for key in group)
        complete = [[g for g in groups if all(self._known[key] is not None for key in g)] for groups in options]
        return self._means([groups[0] if groups else [] for groups in complete])

    def _spellings(self, word: str) -> list[list[str]]:
        forms = (word, self._lexicon.lemmatizer.headword(word))
        return [
            *([form.replace(" ", joint)] for form in forms for joint in ("_", "-", "")),
            WORD.findall(word),
        ]

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._means([[text] if self.encoder else content_words(text) for text in texts])

    def synsets(self, names: Sequence[str]) -> np.ndarray:
        """`lemma_all_avg`: the mean of the vocabulary words that WordNet maps to each synset."""
        if self.encoder:
            return self._means([list(map(normalize, self._lexicon.wordnet[name].lemmas)) for name in names])
        return self._means([self._words_of.get(name) for name in names])

    @cached_property
    def _words_of(self) -> KeyedTable[str]:
        assert self._synset_words is not None
        return KeyedTable(self._synset_words, lambda _synset, word: word)

    def concepts(self, concepts: Sequence[Concept]) -> np.ndarray:
        """A synset's vector, a word's, or for a cued word the mean of the word's and the cue's."""
        vectors = np.full((len(concepts), self.dimensions), np.nan, np.float32)
        plain = [row for row, concept in enumerate(concepts) if not concept.is_synset]
        vectors[plain] = self.words([concepts[row].word for row in plain])
        if senses := {row: c.sense.name for row, c in enumerate(concepts) if c.is_synset and c.sense}:
            vectors[list(senses)] = self.synsets(list(senses.values()))
        if cues := {row: concept.cue for row, concept in enumerate(concepts) if concept.cue}:
            words, cue_vectors = vectors[list(cues)], self.words(list(cues.values()))
            vectors[list(cues)] = np.where(np.isnan(cue_vectors), words, (words + cue_vectors) / 2)
        return vectors

    def glosses(self, concepts: Sequence[Concept]) -> np.ndarray:
        return self.texts([concept.gloss_text for concept in concepts])


def texts_to_encode(concepts: Iterable[Concept]) -> set[str]:
    """All that an encoder is asked for about these concepts."""
    texts = set()
    for concept in concepts:
        texts |= {concept.word, concept.lemma, concept.cue or concept.word, concept.gloss_text}
        if concept.is_synset and concept.sense:
            texts |= set(map(normalize, concept.sense.lemmas))
    return texts


class ShuffledEmbedding(Embedding):
    """The control: every word gets the vector of another."""

    def _read(self, table: VectorTable, rows: np.ndarray) -> np.ndarray:
        return table.take(np.random.default_rng(0).permutation(len(table.words))[rows])
