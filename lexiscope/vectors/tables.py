"""Tables of words and their vectors: in a Parquet file or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from lexiscope.core.files import reading
from lexiscope.core.store import arrow_array, is_among, open_table, read_rows
from lexiscope.errors import LexiscopeError

EMPTY_TABLE_DIMENSIONS = 1  # Parquet cannot read back lists of size zero


class VectorTable(ABC):
    """Numbered rows, each with a word and its vector."""

    dimensions: int

    @cached_property
    def words(self) -> pa.Array:
        """The word of each row."""
        return self._read_words()

    @abstractmethod
    def _read_words(self) -> pa.Array: ...

    @abstractmethod
    def take(self, rows: np.ndarray) -> np.ndarray:
        """Return the vectors of some rows, as a float32 matrix (rows, dimensions)."""

    @cached_property
    def _lower_case_words(self) -> pa.Array:
        return pc.utf8_lower(self.words)

    def rows(self, keys: Iterable[str], *, any_case: bool) -> dict[str, int]:
        """Return the row of each key that the table has.

        With `any_case`, a lower-case key also finds its word in other cases. If there are several, the one in lower
        case wins, and otherwise the first.
        """
        key_column = self._lower_case_words if any_case else self.words
        matching_rows = pc.indices_nonzero(is_among(key_column, keys))
        matching_keys = key_column.take(matching_rows).to_pylist()
        spellings = self.words.take(matching_rows).to_pylist()
        row_by_key: dict[str, int] = {}
        for row, key, spelling in zip(matching_rows.to_pylist(), matching_keys, spellings, strict=True):
            if key not in row_by_key or spelling == key:
                row_by_key[key] = row
        return row_by_key

    def look_up(self, keys: Iterable[str], *, any_case: bool) -> dict[str, np.ndarray]:
        """Return the vector of each key that the table has, matching keys as `rows` does."""
        row_by_key = self.rows(keys, any_case=any_case)
        if not row_by_key:
            return {}
        vectors = self.take(np.array(list(row_by_key.values())))
        return dict(zip(row_by_key, vectors, strict=True))


class StoredTable(VectorTable):
    """A table in a Parquet file, of which a look-up reads only the row groups that it needs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = open_table(path)
        with reading(path):
            schema = self._file.schema_arrow
            self.dimensions = schema.field("vector").type.list_size
        self.metadata: dict[bytes, bytes] = schema.metadata or {}

    def _read_words(self) -> pa.Array:
        with reading(self.path):
            return read_rows(self._file, ["word"]).column(0).combine_chunks()

    @cached_property
    def _group_starts(self) -> np.ndarray:
        """The first row of each row group, and then the number of rows."""
        footer = self._file.metadata
        sizes = [footer.row_group(group).num_rows for group in range(footer.num_row_groups)]
        return np.cumsum([0, *sizes])

    def take(self, rows: np.ndarray) -> np.ndarray:
        group_of_row = np.searchsorted(self._group_starts, rows, side="right") - 1
        vectors = np.empty((len(rows), self.dimensions), np.float32)
        with reading(self.path):
            for group in np.unique(group_of_row):
                is_in_group = group_of_row == group
                vectors[is_in_group] = self._read_group(group)[rows[is_in_group] - self._group_starts[group]]
        return vectors

    def _read_group(self, group: int) -> np.ndarray:
        column = read_rows(self._file, ["vector"], group).column(0)
        return np.from_dlpack(column.chunk(0).flatten()).reshape(-1, self.dimensions)  # `to_numpy` imports pandas


class MemoryTable(VectorTable):
    """A user's embedding in memory. Only the vectors that are asked for are copied and checked.

    Args:
        name: The embedding's name, for messages.
        words: Its vocabulary.
        vector_of: A function that gives a word's vector.
    """

    def __init__(self, name: str, words: Sequence[str], vector_of: Callable[[str], ArrayLike]) -> None:
        if not words:
            raise LexiscopeError(f"The embedding {name} has no words. Give it a vector for each word.")
        self._name = name
        self._words = words
        self._vector_of = vector_of
        self.dimensions = np.size(vector_of(words[0]))

    def _read_words(self) -> pa.Array:
        return arrow_array(self._words)

    def take(self, rows: np.ndarray) -> np.ndarray:
        return np.array([self._checked_vector(self._words[row]) for row in rows])

    def _checked_vector(self, word: str) -> np.ndarray:
        try:
            vector = np.asarray(self._vector_of(word), np.float32)
        except (TypeError, ValueError) as error:
            raise self._bad_vector_error(word) from error
        if vector.shape != (self.dimensions,) or not vector.size or not np.isfinite(vector).all():
            raise self._bad_vector_error(word)
        return vector

    def _bad_vector_error(self, word: str) -> LexiscopeError:
        return LexiscopeError(
            f"The embedding {self._name}: the vector of {word!r} is not a row of {self.dimensions} finite "
            f"numbers, as long as that of {self._words[0]!r}. Correct it, or remove the word."
        )
