"""The words of a query, and progress through many."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from lexiscope.errors import LexiscopeError

Member = TypeVar("Member")


def questions_of(
    arguments: Sequence[object], file: str | Path | None, columns: Sequence[str], optional: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """The rows of a file, or else the arguments as one row."""
    given = tuple(_text(argument) for argument in arguments if argument is not None)
    if file is None and len(columns) <= len(given) <= len(columns) + len(optional):
        return [given]
    if file is None or given:
        raise LexiscopeError(
            f"Give either {', '.join(columns).upper()} or a file of them (--file). Put a phrase in quotation marks."
        )
    from lexiscope.sources.user_table import read_items

    rows = read_items(Path(file), columns, optional)
    return [tuple(row[name] for name in (*columns, *optional) if name in row) for row in rows]


def words_of(arguments: Sequence[object], file: str | Path | None) -> list[tuple[str, ...]]:
    """A row for each word. An argument may be a list of them."""
    words = [word for group in arguments for word in _as_list(group)]
    return [(_text(word),) for word in words] if words and file is None else questions_of(words, file, ["word"])


def _as_list(value: object) -> Iterable[object]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _text(value: object) -> str:
    """An empty cell of a DataFrame must not become the word "nan"."""
    return value.strip() if isinstance(value, str) else ""


def in_batches(items: Sequence[Member], size: int) -> Iterator[Sequence[Member]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]
        if len(items) > size:
            done = min(start + size, len(items))
            end = "\r" if done < len(items) and sys.stderr.isatty() else "\n"
            print(f"{done:,} of {len(items):,} done", end=end, file=sys.stderr)
