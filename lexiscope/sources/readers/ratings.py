"""A table of ratings as spreadsheets hold them: wide or long, of means or of each participant's own."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import fmean, variance

from lexiscope.core.items import POS_CODES, Use
from lexiscope.errors import check_known
from lexiscope.sources import cells
from lexiscope.sources.grids import Grid, open_grids
from lexiscope.sources.headers import Header, Wanted, find_header, first_rows, missing_header
from lexiscope.sources.output import in_batches, write_batches
from lexiscope.sources.scales import PEOPLE, STATISTICS, Scale, find_scales, holds_numbers, words_of
from lexiscope.sources.schemas import RATINGS, ReadOptions
from lexiscope.sources.user_table import Table, rows_under

Rating = tuple[Use, str, float, float]  # with its scale, and its sampling variance or NaN
MISSING_CODES = (-999, -99, -9, -1, 99, 999, 9999)
FEWEST_WORD_COLUMNS = 10


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    grids = open_grids(path, options.sheet, options.member)
    wanted = Wanted(["word"], ["scale", "rating", "pos", "sentence"], options.columns, exact=["sentence"])
    if header := _participants_header(grids):
        ratings = _by_participant(rows_under(header), options)
    elif header := find_header(grids, wanted):
        table = rows_under(_with_second_row(header))
        is_long = "scale" in table and "rating" in table
        ratings = (
            _long(table, options)
            if is_long
            else wide(table, find_scales(_only_words(table), options.scales), _uses(table))
        )
    else:
        raise missing_header(grids, wanted)
    write_ratings(ratings, path, output)


def write_ratings(ratings: Iterable[Rating], source: Path, output: Path) -> None:
    """Repeated rows are averaged."""
    groups: dict[tuple[Use, str], list[tuple[float, float]]] = defaultdict(list)
    for use, scale, rating, noise in ratings:
        if not math.isnan(rating):
            groups[use, scale].append((rating, noise))

    def row(use: Use, scale: str, own: list[tuple[float, float]]) -> tuple[object, ...]:
        values = [rating for rating, _ in own]
        noise = variance(values) / len(values) if len(values) > 1 else own[0][1]
        return use.text, use.sentence, use.pos, scale, fmean(values), noise

    write_batches(in_batches((row(*key, own) for key, own in groups.items()), RATINGS.names), RATINGS, source, output)


def wide(table: Table, scales: Sequence[Scale], uses: Sequence[Use]) -> Iterator[Rating]:
    used = {*table.header.positions.values(), *(at for scale in scales for at in scale[1:])}
    taken = ", ".join(f"{scale.name} from '{table.header.cells[scale.mean]}'" for scale in scales)
    ignored = [header for at, header in enumerate(table.header.cells) if header and at not in used]
    source = table.header.grid.source
    print(f"{source}: read {len(table.rows):,} rows; {taken}; ignored {', '.join(ignored[:12]) or 'nothing'}")
    for scale in scales:
        means, spreads, sizes = (_column(table, at) for at in scale[1:])
        _refuse_codes(table, means)
        for use, mean, spread, size in zip(uses, means, spreads, sizes, strict=True):
            yield use, scale.name, mean, spread**2 / size if size > 0 else math.nan


def _long(table: Table, options: ReadOptions) -> Iterator[Rating]:
    print(table.describe())
    (scales,) = cells.items(table, "scale")
    chosen = options.scales
    pairs = (
        chosen.items() if isinstance(chosen, Mapping) else [(scale, scale) for scale in chosen or dict.fromkeys(scales)]
    )
    names = {listed.lower(): name for name, listed in pairs}
    for listed in names:
        check_known(f"scale of {table.header.grid.source}", listed, sorted(set(map(str.lower, scales))))
    (columns,) = find_scales(table, [table.header.cells[table.header.positions["rating"]]])
    means, spreads, sizes = (_column(table, at) for at in columns[1:])
    for name in names:
        _refuse_codes(
            table, [mean if scale.lower() == name else math.nan for scale, mean in zip(scales, means, strict=True)]
        )
    for use, scale, mean, spread, size in zip(_uses(table), scales, means, spreads, sizes, strict=True):
        if scale.lower() in names:
            yield use, names[scale.lower()], mean, spread**2 / size if size > 0 else math.nan


def _participants_header(grids: Sequence[Grid]) -> Header | None:
    """Of a table with a row for each participant and a column for each word."""
    for grid in grids:
        for line, headers in first_rows(grid)[:3]:
            names = Wanted(["word"], [], {}).positions(headers)
            if len(headers) > FEWEST_WORD_COLUMNS and PEOPLE.intersection(words_of(headers[0])) and not names:
                return Header(grid, line, headers, {"participant": 0})
    return None


def _by_participant(table: Table, options: ReadOptions) -> Iterator[Rating]:
    """Its one scale has the name that `scales` gives."""
    scale = next(iter(options.scales or ["rating"]))
    columns = {at: word for at, word in enumerate(table.header.cells) if at and word and holds_numbers(table, at)}
    print(f"{table.header.grid.source}: read {len(table.rows):,} participants' {scale} of {len(columns):,} words")
    for at, word in columns.items():
        ratings = _column(table, at)
        _refuse_codes(table, ratings)
        yield from ((Use(word), scale, rating, math.nan) for rating in ratings)


def _with_second_row(header: Header) -> Header:
    """Join a row of scales with one of M, SD and N below it. The word's header may be in either."""
    rows = first_rows(header.grid)
    at = next(place for place, (line, _) in enumerate(rows) if line == header.line)
    for (_, upper), (line, lower) in pairwise(rows[max(at - 1, 0) : at + 2]):
        marks = [bool(STATISTICS.issuperset(words_of(cell))) for cell in lower if cell]
        if sum(marks) >= 2 and 2 * sum(marks) >= len(marks) and len(upper) > 1:
            joined, scale = [], ""
            for top, bottom in zip_longest(upper, lower, fillvalue=""):
                scale = top or scale  # a merged cell holds its text in the first column alone
                joined.append(
                    f"{scale} {bottom}" if bottom and STATISTICS.issuperset(words_of(bottom)) else bottom or top
                )
            return replace(header, line=line, cells=joined)
    return header


def _only_words(table: Table) -> Table:
    """In a wide table, a column headed `rating` is a scale like any other."""
    positions = {name: at for name, at in table.header.positions.items() if name not in ("rating", "scale")}
    return replace(table, header=replace(table.header, positions=positions))


def _uses(table: Table) -> list[Use]:
    (words,) = cells.items(table, "word")
    sentences, classes = (table.cells(name) if name in table else [""] * len(words) for name in ("sentence", "pos"))
    return [
        Use(word, sentence or None, POS_CODES.get(pos.lower()))
        for word, sentence, pos in zip(words, sentences, classes, strict=True)
    ]


def _column(table: Table, at: int | None) -> list[float]:
    if at is None:
        return [math.nan] * len(table.rows)
    name = f"value of '{table.header.cells[at]}'"
    return cells.numbers(replace(table, header=replace(table.header, positions={name: at})), name, may_be_missing=True)


def _refuse_codes(table: Table, ratings: Sequence[float]) -> None:
    """Statistics packages mark a missing value with a number such as 999, which would pass for a rating."""
    others = [rating for rating in ratings if not math.isnan(rating) and rating not in MISSING_CODES]
    if len(set(others)) < 3:
        return
    low, high = min(others), max(others)
    for row, rating in enumerate(ratings):
        if rating in MISSING_CODES and not 2 * low - high <= rating <= 2 * high - low:
            raise table.error(
                row,
                f"{rating:g} lies far outside the other ratings, {low:g} to {high:g}. "
                "If it marks a missing one, empty the cell.",
            )
