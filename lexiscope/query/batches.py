"""The words of a query, and progress through many."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lexiscope.core.items import POS_CODES, Use
from lexiscope.errors import LexiscopeError

if TYPE_CHECKING:
    from lexiscope.query.base import Query

Member = TypeVar("Member")


class Question(NamedTuple):
    words: tuple[str, ...]
    use: Use  # of its first word


def questions_of(
    query: "Query", arguments: Sequence[object], file: str | Path | None, sentence: str | None, pos: str | None
) -> list[Question]:
    """The rows of a file, or else the arguments: as one row, or for a query on single words as a row each."""
    if (sentence or pos) and not query.takes_sentence:
        raise LexiscopeError(f"{query.name} takes no sentence. Choose a sense with a cue, as in 'bat (baseball)'.")
    if pos and pos.lower() not in POS_CODES:
        raise LexiscopeError(f"'{pos}' is no part of speech. Use n, v, a or r: noun, verb, adjective or adverb.")
    columns, is_single = [*query.arguments, *query.optional], query.arguments == ("word",)
    given = (
        [word for group in arguments for word in _as_list(group)]
        if is_single
        else [own for own in arguments if own is not None]
    )
    if file is None and is_single and given:
        rows = [{"word": _text(word)} for word in given]
    elif file is None and len(query.arguments) <= len(given) <= len(columns):
        rows = [dict(zip(columns, map(_text, given), strict=False))]
    elif file is None or given:
        raise LexiscopeError(
            f"Give either {', '.join(query.arguments).upper()} or a file of them (--file). "
            "Put a phrase in quotation marks."
        )
    else:
        rows = _read(query, Path(file))
    uses = (
        Use(row[columns[0]], row.get("sentence", sentence), POS_CODES.get(row.get("pos", pos or "").lower()))
        for row in rows
    )
    return [
        Question(tuple(row[name] for name in columns if name in row), use) for row, use in zip(rows, uses, strict=True)
    ]


def _read(query: "Query", file: Path) -> list[dict[str, str]]:
    from lexiscope.sources.user_table import read_items

    rows = read_items(file, query.arguments, query.optional, ("sentence", "pos") if query.takes_sentence else ())
    # The column may be a position, or have classes such as "determiner" that WordNet lacks.
    if others := sorted({row["pos"] for row in rows if "pos" in row and row["pos"].lower() not in POS_CODES}):
        print(
            f"{file}: in the column pos, {', '.join(map(repr, others[:5]))} is not n, v, a or r, and is ignored.",
            file=sys.stderr,
        )
    return rows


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
