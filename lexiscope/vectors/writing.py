"""The Parquet table of words and vectors that every embedding becomes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from lexiscope.core.store import arrow_array, table_writer

VectorBlock = tuple[list[str] | pa.Array, np.ndarray]
GROUP_NUMBERS = 2**16  # a query reads a whole row group for each word


def write_vectors(
    blocks: Iterable[VectorBlock], output: Path, metadata: Mapping[str, str] | None = None
) -> tuple[int, int]:
    """Write words in order, keeping the first of a repeated one. Return the rows and dimensions."""
    remaining = iter(blocks)
    first: VectorBlock = next(remaining, ([], np.empty((0, 0))))
    dimensions = first[1].shape[-1] or 1  # Parquet cannot read back lists of size zero
    schema = pa.schema({"word": pa.string(), "vector": pa.list_(pa.float32(), dimensions)}, metadata)
    rows, group_rows = 0, max(GROUP_NUMBERS // dimensions, 64)
    waiting = pa.Table.from_batches([], schema)
    with table_writer(output, schema, compression="none", use_dictionary=False, write_statistics=False) as file:
        for words, matrix in _without_repeats(chain([first], remaining)):
            waiting = pa.concat_tables([waiting, _as_table(words, matrix, schema)])
            rows += len(words)
            if whole := len(waiting) // group_rows * group_rows:
                file.write_table(waiting[:whole], row_group_size=group_rows)
                waiting = waiting[whole:]
        if len(waiting):
            file.write_table(waiting)
    return rows, dimensions


def _as_table(words: list[str], matrix: np.ndarray, schema: pa.Schema) -> pa.Table:
    values = arrow_array(matrix.astype(np.float32, copy=False))
    vectors = pa.FixedSizeListArray.from_arrays(values, type=schema.field("vector").type)
    return pa.Table.from_arrays([arrow_array(words), vectors], schema=schema)


def _without_repeats(blocks: Iterable[VectorBlock]) -> Iterator[tuple[list[str], np.ndarray]]:
    seen: set[str] = set()
    for given, matrix in blocks:
        words = given if isinstance(given, list) else given.to_pylist()
        kept = []
        for row, word in enumerate(words):
            if word not in seen:
                seen.add(word)
                kept.append(row)
        yield (words, matrix) if len(kept) == len(words) else ([words[row] for row in kept], matrix[kept])
