"""The items of a query, and progress through many."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from lexiscope.errors import LexiscopeError

Item = TypeVar("Item")


def items_of(
    arguments: Sequence[str | None], file: str | Path | None, columns: Sequence[str], optional: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """The rows of a file, or else the arguments as one row."""
    given = tuple(argument.strip() for argument in arguments if argument is not None)
    if file is None and len(given) >= len(columns):
        return [given]
    if file is None or given:
        raise LexiscopeError(f"Give either {', '.join(columns).upper()} or a file of them (--file).")
    from lexiscope.sources.user_table import read_items

    rows = read_items(Path(file), columns, optional)
    return [tuple(row[name] for name in (*columns, *optional) if name in row) for row in rows]


def words_of(words: Sequence[str | Iterable[str]], file: str | Path | None) -> list[str]:
    given = (word for group in words for word in (group if _is_list(group) else [group]))
    # An empty cell of a DataFrame must not become the word "nan".
    flat = [word if isinstance(word, str) else "" for word in given]
    rows = items_of(flat, file, ["word"])
    return [word for row in rows for word in row]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def in_batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]
        if len(items) > size:
            done = min(start + size, len(items))
            end = "\r" if done < len(items) and sys.stderr.isatty() else "\n"
            print(f"{done:,} of {len(items):,} done", end=end, file=sys.stderr)
