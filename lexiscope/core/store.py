"""Parquet tables with checksums, and tables that are sorted for quick look-ups."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexiscope.core.files import reading
from lexiscope.core.footers import add_footer_checksum, check_column_names, check_footer

if TYPE_CHECKING:
    from pandas import DataFrame

Row = TypeVar("Row")
METADATA_KEY = "lexiscope"
ROWS_PER_KEYED_GROUP = 512  # roughly, since a key's rows stay together
GROUPS_KEPT = 1024  # of a keyed table, in memory


def open_table(path: Path, repeated: Sequence[str] = ()) -> pq.ParquetFile:
    """Open a Parquet file. Read from it under `reading`, which reports a page that fails its checksum.

    Args:
        path: The file.
        repeated: Columns of few distinct values, which stay dictionary-encoded in memory.
    """
    with reading(path):
        check_footer(path)
        # Buffering ahead hands each read to another thread, which pays only for remote files.
        file = pq.ParquetFile(path, page_checksum_verification=True, read_dictionary=repeated or None, pre_buffer=False)
        check_column_names(file)
        return file


def read_rows(file: pq.ParquetFile, columns: list[str] | None, row_group: int | None = None) -> pa.Table:
    """Read some columns, or all, of an open file or of one of its row groups. Call it under `reading`."""
    if row_group is None:
        table = file.read(columns, use_threads=False)
        expected_rows = file.metadata.num_rows
    else:
        table = file.read_row_group(row_group, columns, use_threads=False)
        expected_rows = file.metadata.row_group(row_group).num_rows
    # A page's checksum leaves out its header, and a damaged header loses rows without an error.
    if table.num_columns and len(table) != expected_rows:
        raise ValueError(f"it has {len(table)} of {expected_rows} rows")
    return table


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    """Read some columns of a Parquet file, or all."""
    with reading(path):
        return read_rows(open_table(path), columns)


def read_frame(path: Path) -> "DataFrame":
    """Read a Parquet file into pandas."""
    with reading(path):
        return read_table(path).to_pandas()


@contextmanager
def table_writer(path: Path, schema: pa.Schema, **options: str | bool) -> Iterator[pq.ParquetWriter]:
    """Write a Parquet file with checksums for its pages and its footer. The `options` are `ParquetWriter`'s."""
    with pq.ParquetWriter(path, schema, write_page_checksum=True, **options) as writer:
        yield writer
    add_footer_checksum(path)


def write_table(table: pa.Table, path: Path) -> None:
    """Write a table as Parquet."""
    with table_writer(path, table.schema) as writer:
        writer.write_table(table)


def write_frame(frame: "DataFrame", path: Path) -> None:
    """Write a pandas frame as Parquet, without its index."""
    write_table(pa.Table.from_pandas(frame, preserve_index=False), path)


def arrow_array(values: Iterable[str] | np.ndarray) -> pa.Array:
    """Make a flat Arrow array of texts or of numbers.

    `pa.array` would do, but it imports pandas, which adds a third to the processor time of a query.
    """
    if isinstance(values, np.ndarray):
        numbers = np.ascontiguousarray(values).ravel()
        return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, pa.py_buffer(numbers)])
    encoded = [text.encode(errors="replace") for text in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def numpy_array(column: pa.ChunkedArray | pa.Array) -> np.ndarray:
    """View a column of numbers or booleans, none of them missing, in numpy. `to_numpy` would import pandas."""
    array = _as_one_array(column) if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_boolean(array.type):  # Arrow packs eight into a byte
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def _as_one_array(column: pa.ChunkedArray) -> pa.Array:
    """Join a column's chunks. `combine_chunks` would copy even a single one."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def is_among(column: pa.Array, texts: Iterable[str]) -> pa.Array:
    """Tell for each value of a column whether it is one of some texts."""
    return pc.is_in(column, value_set=arrow_array(texts))


def table_of_rows(rows: Sequence[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    """Make a table of tuples, each with a value for every column."""
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(schema)))


def write_keyed(chunks: Iterable[pa.Table], schema: pa.Schema, path: Path, **metadata: str) -> None:
    """Write a file for `KeyedFile`.

    Args:
        chunks: Its row groups, sorted by their first column, which is the key. No key may span two chunks.
        schema: Its columns.
        path: The file.
        **metadata: Texts to find again in `KeyedFile.metadata`.
    """
    first_keys = []
    with table_writer(path, schema, write_statistics=False) as writer:
        for chunk in chunks:
            first_keys.append(chunk.column(0)[0].as_py())
            writer.write_table(chunk, row_group_size=len(chunk))
        writer.add_key_value_metadata({METADATA_KEY: json.dumps({"first_keys": first_keys, **metadata})})


def write_keyed_rows(rows: Iterable[tuple[object, ...]], schema: pa.Schema, path: Path) -> None:
    """Write a file for `KeyedTable` from unsorted rows, each of which starts with its key."""
    sorted_rows = sorted(rows, key=lambda row: str(row[0]))
    keys = [str(row[0]) for row in sorted_rows]
    table = table_of_rows(sorted_rows, schema)
    group_starts = sorted({bisect_left(keys, key) for key in keys[::ROWS_PER_KEYED_GROUP]})
    chunks = (table[start:end] for start, end in pairwise([*group_starts, len(keys)]))
    write_keyed(chunks, schema, path)


class RowGroup(NamedTuple):
    """A part of a keyed file, in memory."""

    columns: dict[str, pa.Array]  # by name; slicing these takes half as long as slicing a table
    keys: list[str]  # distinct and sorted
    key_starts: np.ndarray  # the first row of each key, and then the number of rows


class KeyedFile:
    """A Parquet file sorted by its first column, the key, so that all of a key's rows are in one known row group.

    Args:
        path: A file from `write_keyed` or `write_keyed_rows`.
        repeated: As for `open_table`.
    """

    def __init__(self, path: Path, repeated: Sequence[str] = ()) -> None:
        self.path = path
        self._file = open_table(path, repeated)
        with reading(path):
            self.metadata = json.loads(self._file.metadata.metadata[METADATA_KEY.encode()])
            self._first_keys: list[str] = self.metadata["first_keys"]  # of each row group
        self.n_groups = len(self._first_keys)

    def group_of(self, key: str) -> int | None:
        """Give the number of the only row group that may have a key, or None if the key sorts before them all."""
        groups_up_to_key = bisect_right(self._first_keys, key)
        return groups_up_to_key - 1 if groups_up_to_key else None

    def read(self, group_number: int, columns: list[str] | None = None) -> pa.Table:
        """Read some columns of a row group, or all."""
        with reading(self.path):
            return read_rows(self._file, columns, group_number)

    def read_with_keys(self, group_number: int, columns: list[str] | None = None) -> RowGroup:
        """Read a row group, and find where each key's rows start. The key must be the first of the columns."""
        table = self.read(group_number, columns)
        with reading(self.path):
            arrays = {name: _as_one_array(table[name]) for name in table.column_names}
            runs = pc.run_end_encode(arrays[table.column_names[0]])
            return RowGroup(arrays, runs.values.to_pylist(), np.append(0, numpy_array(runs.run_ends)))


class KeyedTable(Generic[Row]):
    """The rows of a keyed file, as objects. A look-up reads one row group, so queries start fast.

    Args:
        path: A file from `write_keyed` or `write_keyed_rows`.
        make_row: A function that makes a row's object from its values, in the order of the columns.
    """

    def __init__(self, path: Path, make_row: Callable[..., Row]) -> None:
        self.path = path
        self._make_row = make_row
        self._file = KeyedFile(path)
        # To cache a method of this object would make a cycle, which only the garbage collector frees.
        self._kept_group = lru_cache(maxsize=GROUPS_KEPT)(self._file.read_with_keys)

    def get(self, key: str) -> list[Row]:
        """Return the objects of a key's rows."""
        group_number = self._file.group_of(key)
        if group_number is None:
            return []
        group = self._kept_group(group_number)
        position = position_in(group.keys, key)
        if position is None:
            return []
        start, end = group.key_starts[position : position + 2].tolist()
        return self._make_rows([column.slice(start, end - start) for column in group.columns.values()])

    def __iter__(self) -> Iterator[Row]:
        for group_number in range(self._file.n_groups):
            yield from self._make_rows(self._file.read(group_number).columns)

    def _make_rows(self, columns: Sequence[pa.Array | pa.ChunkedArray]) -> list[Row]:
        return list(map(self._make_row, *[column.to_pylist() for column in columns]))


def position_in(sorted_texts: Sequence[str], text: str) -> int | None:
    """Find the first position of a text among sorted ones, or give None if it is not there."""
    position = bisect_left(sorted_texts, text)
    return position if position < len(sorted_texts) and sorted_texts[position] == text else None
