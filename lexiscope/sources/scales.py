"""Which columns of a table of ratings are scales, and which hold their spreads and counts."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.sources.cells import NUMBER, is_missing
from lexiscope.sources.headers import header_key
from lexiscope.sources.user_table import Table

MEANS = ("mean", "means", "average", "avg", "m")
SPREADS = ("sd", "std", "stdev", "stddev")
COUNTS = ("n", "rat", "raters", "count", "nobs")
STATISTICS = {*MEANS, *SPREADS, *COUNTS}
PEOPLE = {"participant", "participants", "subject", "subjects", "subj", "rater", "respondent", "responseid", "pid"}
# Numbers about a word, a rater or the experiment, which nobody rated.
NOT_RATED = {
    *STATISTICS,
    *PEOPLE,
    *"""bigram block condition freq frequency id index item items known len length letters list min max no nr number
    order orth phonemes pos prevalence rank row rt se sem session subtlex syllables total trial unknown unnamed var
    variance wc zipf""".split(),  # noqa: SIM905
}
RATERS_OWN = {"age", "sex", "gender"}  # scales in some norms, but the rater's own in a table of single ratings


class Scale(NamedTuple):
    name: str
    mean: int  # the places of its columns
    spread: int | None
    size: int | None


def words_of(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())


def _stem(header: str, markers: Sequence[str]) -> list[str] | None:
    """The header's words without the first marker that it has, or None if it has none."""
    words = words_of(header)
    marker = next((marker for marker in markers if marker in words), None)
    if marker is None:
        return None
    words.remove(marker)
    return words


def find_scales(table: Table, chosen: Sequence[str] | Mapping[str, str] | None) -> list[Scale]:
    headers = table.header.cells
    if chosen is None:
        named = _guessed(table)
    else:
        pairs = chosen.items() if isinstance(chosen, Mapping) else zip(chosen, chosen, strict=True)
        named = [(name, _place_of(header, table)) for name, header in pairs]
    if not named:
        raise LexiscopeError(
            f"{table.header.grid.source}, line {table.header.line}: no column looks like a scale of ratings. "
            "Name the scales' headers in the config, as `scales: [HEADER, ...]`."
        )
    names = [name for name, _ in named]
    for name in (name for name in names if names.count(name) > 1):
        raise LexiscopeError(
            f"{table.header.grid.source}, line {table.header.line}: two columns could be the scale '{name}'. "
            "Give each a header of its own."
        )
    return [Scale(name, at, *_companions(headers, at)) for name, at in named]


def _place_of(header: str, table: Table) -> int:
    """A scale with a mean and a spread may be named without its `M`."""
    headers, source = table.header.cells, f"{table.header.grid.source}, line {table.header.line}"
    exact = [at for at, own in enumerate(headers) if header_key(own) == header_key(header)]
    places = exact or [at for at, own in enumerate(headers) if _stem(own, MEANS) == words_of(header)]
    if len(places) > 1:
        raise LexiscopeError(f"{source}: {len(places)} columns are headed '{header}'. Give each a header of its own.")
    if not places:
        raise LexiscopeError(f"{source}: {unknown_name('header in `scales`', header, filter(None, headers))}")
    return places[0]


def _guessed(table: Table) -> list[tuple[str, int]]:
    """Columns of numbers, but for spreads, counts, and facts about the word such as its length or frequency."""
    headers = table.header.cells
    has_raters = any(PEOPLE.intersection(words_of(header)) for header in headers)
    found = []
    for at, header in enumerate(headers):
        stem = None if _stem(header, (*SPREADS, *COUNTS)) is not None else _stem(header, MEANS)
        words = set(words_of(header) if stem is None else stem)
        is_unrated = words & (NOT_RATED - {"m"}) or (has_raters and words <= RATERS_OWN and words)
        if header and at not in table.header.positions.values() and not is_unrated and holds_numbers(table, at):
            found.append((" ".join(words_of(header) if stem is None else stem) or "rating", at))
    return found


def holds_numbers(table: Table, at: int) -> bool:
    cells = [cells[at].replace("\N{MINUS SIGN}", "-") for _, cells in table.rows if not is_missing(cells[at])]
    return 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _companions(headers: Sequence[str], at: int) -> tuple[int | None, int | None]:
    """By their names, else by standing right after the mean. One column of counts may serve all scales."""
    stem = _stem(headers[at], MEANS)
    stem = words_of(headers[at]) if stem is None else stem

    def named(markers: Sequence[str], wanted: list[str]) -> int | None:
        return next((place for place, header in enumerate(headers) if _stem(header, markers) == wanted), None)

    def after(place: int | None, markers: Sequence[str]) -> int | None:
        is_next = place is not None and place + 1 < len(headers) and _stem(headers[place + 1], markers) is not None
        return place + 1 if place is not None and is_next else None

    spread = (named(SPREADS, stem) if stem else None) or after(at, SPREADS)
    size = (named(COUNTS, stem) if stem else None) or after(spread, COUNTS) or named((*COUNTS, "total"), [])
    return spread, size
