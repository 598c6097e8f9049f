"""Checksummed Parquet tables."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexiscope.core.files import reading

if TYPE_CHECKING:
    from pandas import DataFrame

Row = TypeVar("Row")


def open_table(path: Path, repeated: Sequence[str] = (), footer: pq.FileMetaData | None = None) -> pq.ParquetFile:
    """A `repeated` column stays dictionary-encoded in memory. A `footer` that is known saves reading it again."""
    with reading(path):
        return pq.ParquetFile(path, metadata=footer, page_checksum_verification=True, read_dictionary=repeated or None)


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    with reading(path):
        return open_table(path).read(columns, use_threads=False)


def arrow_array(values: Iterable[str] | np.ndarray) -> pa.Array:
    """Texts or numbers. `pa.array` imports pandas, which would add a third to a query's time."""
    if isinstance(values, np.ndarray):
        numbers = np.ascontiguousarray(values).ravel()
        return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, pa.py_buffer(numbers)])
    encoded = [text.encode(errors="replace") for text in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def is_among(column: pa.Array, texts: Iterable[str]) -> pa.Array:
    return pc.is_in(column, value_set=arrow_array(texts))


def table_writer(path: Path, schema: pa.Schema, **options: str | bool) -> pq.ParquetWriter:
    return pq.ParquetWriter(path, schema, write_page_checksum=True, **options)


def write_table(table: pa.Table, path: Path) -> None:
    with table_writer(path, table.schema) as writer:
        writer.write_table(table)


def write_frame(frame: "DataFrame", path: Path) -> None:
    write_table(pa.Table.from_pandas(frame, preserve_index=False), path)


def read_frame(path: Path) -> "DataFrame":
    return read_table(path).to_pandas()


def write_keyed(chunks: Iterable[pa.Table], schema: pa.Schema, path: Path, **metadata: str) -> None:
    """Write chunks, sorted by their first column, as row groups. No key may span two chunks."""
    first_keys = []
    with table_writer(path, schema, write_statistics=False) as writer:
        for chunk in chunks:
            first_keys.append(chunk.column(0)[0].as_py())
            writer.write_table(chunk, row_group_size=len(chunk))
        writer.add_key_value_metadata({"lexiscope": json.dumps({"first_keys": first_keys, **metadata})})


def write_rows(rows: Iterable[tuple[object, ...]], schema: pa.Schema, path: Path) -> None:
    """Write a keyed table from rows held in memory."""
    ordered = sorted(rows, key=lambda row: str(row[0]))
    keys = [str(row[0]) for row in ordered]
    table = pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in ordered], schema)
    starts = sorted({bisect_left(keys, key) for key in keys[::512]})
    ends = [*starts[1:], len(keys)]
    write_keyed((table[start:end] for start, end in zip(starts, ends, strict=False)), schema, path)


class KeyedTable(Generic[Row]):
    """A Parquet file sorted by its first column. A look-up reads one row group, so queries start fast."""

    def __init__(
        self,
        path: Path,
        make_row: Callable[..., Row],
        repeated: Sequence[str] = (),
        columns: list[str] | None = None,
        groups_kept: int = 1024,
        footer: pq.FileMetaData | None = None,
    ) -> None:
        self.path, self.columns = path, columns
        self._file = open_table(path, repeated, footer)
        self.footer = self._file.metadata
        self._make_row = make_row
        with reading(path):
            self.metadata = json.loads(self.footer.metadata[b"lexiscope"])
        self._first_keys: list[str] = self.metadata["first_keys"]
        self._group = lru_cache(maxsize=groups_kept)(self._read_group)

    def _read_group(self, number: int) -> tuple[list[str], np.ndarray, pa.Table]:
        """Its distinct keys, where each starts, and its rows."""
        with reading(self.path):
            table = self._file.read_row_group(number, self.columns, use_threads=False)
        runs = pc.run_end_encode(table.column(0).combine_chunks())
        return runs.values.to_pylist(), np.insert(np.from_dlpack(runs.run_ends), 0, 0), table

    def rows(self, table: pa.Table) -> list[Row]:
        return list(map(self._make_row, *(column.to_pylist() for column in table.columns)))

    def find(self, key: str) -> pa.Table | None:
        number = bisect_right(self._first_keys, key) - 1
        if number < 0:
            return None
        keys, starts, table = self._group(number)
        at = bisect_left(keys, key)
        return table.slice(starts[at], starts[at + 1] - starts[at]) if keys[at : at + 1] == [key] else None

    def get(self, key: str) -> list[Row]:
        table = self.find(key)
        return [] if table is None else self.rows(table)

    def __iter__(self) -> Iterator[Row]:
        for number in range(len(self._first_keys)):
            yield from self.rows(self._read_group(number)[2])
