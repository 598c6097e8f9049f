"""Join a task's data sets into the one table that its models are fitted on."""

from pathlib import Path

from lexiscope.core.store import read_table, write_table
from lexiscope.sources.schemas import pooled_table


def main(task: str, tables: dict[str, Path], table: Path) -> None:
    write_table(pooled_table({name: read_table(path) for name, path in tables.items()}), table)
