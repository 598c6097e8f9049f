"""Tables of words and their vectors: in a Parquet file, in memory, or shuffled as a control."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from lexiscope.core.files import reading
from lexiscope.core.store import arrow_array, is_among, open_table
from lexiscope.errors import LexiscopeError


class VectorTable(ABC):
    dimensions: int

    @cached_property
    def words(self) -> pa.Array:
        return self._read_words()

    @abstractmethod
    def _read_words(self) -> pa.Array: ...

    @abstractmethod
    def take(self, rows: np.ndarray) -> np.ndarray: ...

    @cached_property
    def _lower_case(self) -> pa.Array:
        return pc.utf8_lower(self.words)

    def rows(self, keys: Iterable[str], any_case: bool) -> dict[str, int]:
        """Where a cased vocabulary has several spellings of a key, lower case wins, then the first."""
        own_keys = self._lower_case if any_case else self.words
        found = pc.indices_nonzero(is_among(own_keys, keys))
        matches = zip(
            found.to_pylist(), own_keys.take(found).to_pylist(), self.words.take(found).to_pylist(), strict=True
        )
        rows: dict[str, int] = {}
        for row, key, word in matches:
            if key not in rows or word == key:
                rows[key] = row
        return rows

    def look_up(self, keys: Iterable[str], any_case: bool) -> dict[str, np.ndarray]:
        rows = self.rows(keys, any_case)
        return dict(zip(rows, self.take(np.array(list(rows.values()))), strict=True)) if rows else {}


class StoredTable(VectorTable):
    """Only the row groups that a look-up needs are read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = open_table(path)
        self.dimensions = self._file.schema_arrow.field("vector").type.list_size
        self.metadata: dict[bytes, bytes] = self._file.schema_arrow.metadata or {}

    def _read_words(self) -> pa.Array:
        with reading(self._path):
            return self._file.read(["word"], use_threads=False).column(0).combine_chunks()

    @cached_property
    def _group_starts(self) -> np.ndarray:
        metadata = self._file.metadata
        return np.cumsum([0, *(metadata.row_group(g).num_rows for g in range(metadata.num_row_groups))])

    def take(self, rows: np.ndarray) -> np.ndarray:
        starts = self._group_starts
        groups = np.searchsorted(starts, rows, side="right") - 1
        vectors = np.empty((len(rows), self.dimensions), np.float32)
        for group in np.unique(groups):
            with reading(self._path):
                column = self._file.read_row_group(group, ["vector"], use_threads=False).column(0)
            block = np.from_dlpack(column.chunk(0).flatten()).reshape(-1, self.dimensions)
            vectors[groups == group] = block[rows[groups == group] - starts[group]]
        return vectors


class MemoryTable(VectorTable):
    """A user's object. Only the vectors that are asked for are copied and checked."""

    def __init__(self, name: str, words: Sequence[str], vector_of: Callable[[str], ArrayLike]) -> None:
        if not words:
            raise LexiscopeError(f"The embedding {name} has no words. Give it a vector for each word.")
        self._name, self._words, self._vector_of = name, words, vector_of
        self.dimensions = np.size(vector_of(words[0]))

    def _read_words(self) -> pa.Array:
        return arrow_array(self._words)

    def take(self, rows: np.ndarray) -> np.ndarray:
        return np.array([self._checked(self._words[row]) for row in rows])

    def _checked(self, word: str) -> np.ndarray:
        try:
            vector = np.asarray(self._vector_of(word), np.float32)
        except (TypeError, ValueError):
            vector = np.empty(0, np.float32)
        if vector.shape != (self.dimensions,) or not vector.size or not np.isfinite(vector).all():
            raise LexiscopeError(
                f"The embedding {self._name}: the vector of {word!r} is not a row of {self.dimensions} finite "
                f"numbers, as long as that of {self._words[0]!r}. Correct it, or remove the word."
            )
        return vector


class ShuffledTable(VectorTable):
    """Every word gets the vector of another."""

    def __init__(self, table: VectorTable) -> None:
        self._table = table
        self.dimensions = table.dimensions

    def _read_words(self) -> pa.Array:
        return self._table.words

    def take(self, rows: np.ndarray) -> np.ndarray:
        return self._table.take(np.random.default_rng(0).permutation(len(self.words))[rows])
