"""Write what a reader found in the schema of its role, and say what was read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa

from lexiscope.core.store import table_writer
from lexiscope.errors import LexiscopeError

Columns = Mapping[str, Sequence[object] | pa.Array]  # of equal length
GROUP_ROWS = 100_000


def in_batches(rows: Iterable[Sequence[object]], names: Sequence[str]) -> Iterator[Columns]:
    remaining = iter(rows)
    while batch := list(islice(remaining, GROUP_ROWS)):
        yield dict(zip(names, zip(*batch, strict=True), strict=True))


def write_batches(batches: Iterable[Columns], schema: pa.Schema, source: Path, output: Path) -> None:
    """Columns that the batches leave out are null."""
    rows, filled = 0, []
    waiting = schema.empty_table()
    with table_writer(output, schema) as writer:
        for batch in batches:
            filled = list(batch)
            size = len(batch[filled[0]])
            columns = {field.name: batch.get(field.name, pa.nulls(size, field.type)) for field in schema}
            waiting = pa.concat_tables([waiting, pa.table(columns, schema)])
            rows += size
            if len(waiting) >= GROUP_ROWS:
                writer.write_table(waiting)
                waiting = schema.empty_table()
        if len(waiting):
            writer.write_table(waiting)
    if not rows:
        raise LexiscopeError(f"{source} has no usable rows. Check its content, `format` and `min_frequency`.")
    print(f"{source}: kept {rows:,} rows of {', '.join(filled)}")
