"""Files of numbered blocks of text, any one of which can be read alone."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa

from lexiscope.core.files import reading
from lexiscope.core.store import arrow_array, open_table, read_rows, table_writer

SCHEMA = pa.schema({"text": pa.string()})


def write_blocks(blocks: Iterable[list[str]], path: Path) -> None:
    """Write blocks of lines as they come, each as a row group of a Parquet file."""
    with table_writer(path, SCHEMA, compression="zstd", use_dictionary=False, write_statistics=False) as writer:
        for lines in blocks:
            text = arrow_array(["\n".join(lines)])
            writer.write_table(pa.Table.from_arrays([text], schema=SCHEMA))


class Blocks:
    """The blocks of a corpus, in one file or dealt out in turn among several shards."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self._shards = [(path, open_table(path)) for path in shards]

    def __len__(self) -> int:
        return sum(file.num_row_groups for _, file in self._shards)

    def lines(self, block: int) -> list[str]:
        """Read one block."""
        row_group, shard = divmod(block, len(self._shards))
        path, file = self._shards[shard]
        with reading(path):
            text: str = read_rows(file, None, row_group)["text"][0].as_py()
        return text.split("\n") if text else []

    def dealt_to(self, shard: int, n_shards: int) -> range:
        """Number the blocks that go to one of some shards."""
        return range(shard, len(self), n_shards)
