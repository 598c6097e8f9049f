"""Read a table of ratings in any of its layouts: wide or long, of means or of single answers."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import fmean, variance
from typing import NamedTuple

from more_itertools import all_equal, map_reduce

from lexiscope.core.items import POS_CODES, WordUse
from lexiscope.errors import check_known
from lexiscope.sources.output import save_rows
from lexiscope.sources.schemas import RATINGS, RatingsRow, ReadOptions
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables import headers, numbers
from lexiscope.sources.tables.files import open_sheets
from lexiscope.sources.tables.participants import participants_table
from lexiscope.sources.tables.questions import AmbiguityError, read_or_ask
from lexiscope.sources.tables.repeats import check_averaging, with_senses, without_slips
from lexiscope.sources.tables.scales import STATISTICS, Scale, find_scales, possible_scales, rater_position, scale_at
from lexiscope.sources.tables.table import NUMBER, SheetRow, UserTable, listing

SYNONYMS = {
    "word": headers.WORD_HEADERS,
    "scale": "dimension measure variable attribute",
    "rating": "value score response mean m",
    "pos": "partofspeech wordclass",
}


class RatedCell(NamedTuple):
    """A rating, with the variance and the number of the answers behind it. What is unknown is NaN."""

    rating: float
    variance: float
    n: float


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    rows, report = read_or_ask(partial(read_ratings, path), options)
    print(report)
    save_rows(rows, RATINGS, path, output)


def read_ratings(path: Path, options: TableOptions) -> tuple[list[RatingsRow], str]:
    """Give a row for each word and scale, and a report of what was read from where."""
    wanted = headers.Wanted(["word"], ["scale", "rating", "pos", "sentence", "sense", "participant"], options, SYNONYMS)
    sheet, header = headers.find_header(open_sheets(path, options), wanted)
    table = participants_table(sheet, header, wanted) or _table_of_words(sheet, header, wanted)
    scales = [scale_at(table, "rating", table.positions["rating"])] if "rating" in table else find_scales(table)
    table = numbers.without_summaries(_without_idle_rows(table, scales), "word", scales[0].ratings)
    rows = []
    for part, part_scales in _split_by_scale(table, scales):
        rows += mean_ratings(part, part_scales, _uses(part))
    return rows, table.report(_meanings_of_columns(scales))


def _meanings_of_columns(scales: list[Scale]) -> dict[int, str]:
    """Say what each of the scales' columns was read as, by its position."""
    meanings = {scale.ratings: scale.name for scale in scales}
    meanings |= {scale.spreads: f"the SD of {scale.name}" for scale in scales if scale.spreads is not None}
    meanings |= {scale.counts: "N" for scale in scales if scale.counts is not None}
    return meanings


def _table_of_words(sheet: UserTable, header: SheetRow | None, wanted: headers.Wanted) -> UserTable:
    """Read a table with a column of words. In a wide one, "rating", "scale" and "pos" may be scales themselves."""
    table = headers.under_header(sheet, _joined(sheet, header) if header else _implied_header(sheet, wanted), wanted)
    given = wanted.options.columns
    positions = {name: position for name, position in table.positions.items() if name in ("word", *given)}
    for name in ("scale", "pos", "sentence"):
        if name in table and not numbers.holds_numbers(table, table.positions[name]):
            positions[name] = table.positions[name]
    if "participant" not in given and (rater := rater_position(table.headers)) is not None:
        positions["participant"] = rater
    candidates = possible_scales(replace(table, positions=positions)) if "scale" in positions else []
    if "scale" in positions and ("rating" in table or len(candidates) == 1):
        positions["rating"] = table.positions["rating"] if "rating" in table else candidates[0].ratings
    elif "scale" in positions and "scale" in given:
        raise table.error(None, "no column is headed rating. Name it in `columns` too, as `rating: HEADER`.")
    else:
        positions.pop("scale", None)
    return replace(table, positions=positions)


def _implied_header(sheet: UserTable, wanted: headers.Wanted) -> SheetRow:
    """Take `scales` for the names of the columns, in a file whose first row is a word and its ratings."""
    cells = [cell for cell in headers.head(sheet)[0].cells[1:] if cell.lower() not in numbers.NO_VALUE]
    if wanted.options.columns or not cells or not all(map(NUMBER.fullmatch, cells)):
        raise headers.missing_header(sheet, wanted)
    names = [header for _, header in wanted.options.chosen_scales()]
    width = max(len(row.cells) for row in headers.head(sheet))
    if len(names) != width - 1:
        cause = f"{sheet.place(0)}: there is no header. Name the scale of each column after the word."
        raise AmbiguityError(cause, scales=[f"scale_{number}" for number in range(1, width)])
    return SheetRow(0, ["word", *names])


def _joined(sheet: UserTable, header: SheetRow) -> SheetRow:
    """Join a row of scales with a row of M, SD and N below it. The word's header may be in either."""
    for upper, lower in pairwise(headers.head(sheet)):
        are_statistics = [STATISTICS.issuperset(headers.words_of(cell)) for cell in lower.cells if cell]
        has_statistics = 2 * sum(are_statistics) >= max(len(are_statistics), 4)
        if header.line in (upper.line, lower.line) and has_statistics and len(upper.cells) > 1:
            joined = []
            scale = ""
            for top, bottom, cell in zip_longest(upper.cells, lower.cells, header.cells, fillvalue=""):
                scale = top or scale  # a merged cell holds its text in its first column alone
                is_statistic = bottom and STATISTICS.issuperset(headers.words_of(bottom))
                joined.append(f"{scale} {bottom}" if is_statistic else cell or bottom or top)
            return SheetRow(lower.line, joined)
    return header


def _without_idle_rows(table: UserTable, scales: list[Scale]) -> UserTable:
    """Skip the rows with no word and no rating, such as an experiment's instruction screens."""
    rows = []
    idle_lines = []
    for row in table.rows:
        cells = row.cells
        if cells[table.positions["word"]] or {cells[scale.ratings].lower() for scale in scales} - numbers.NO_VALUE:
            rows.append(row)
        else:
            idle_lines.append(row.line)
    if idle_lines:
        table.notes.append(f"skipped the rows with no word and no rating: line {listing(idle_lines)}")
    return replace(table, rows=rows)


def _split_by_scale(table: UserTable, scales: list[Scale]) -> Iterator[tuple[UserTable, list[Scale]]]:
    """Give a wide table whole, and a long one as the rows of each scale that is wanted."""
    if "scale" not in table:
        yield table, scales
        return
    listed = table.filled("scale")
    rows_of = map_reduce(range(len(listed)), lambda row: listed[row].lower())
    for name, scale in table.options.chosen_scales() or [(listed[rows[0]], key) for key, rows in rows_of.items()]:
        check_known(f"scale of {table.source}", scale.lower(), rows_of)
        yield replace(table, rows=[table.rows[row] for row in rows_of[scale.lower()]]), [scales[0]._replace(name=name)]


def _uses(table: UserTable) -> list[WordUse]:
    """Give each row's word as people were shown it. Without named raters, no spelling is taken for a slip."""
    words = table.filled("word")
    if "participant" in table:
        words = without_slips(table, words, table.texts("participant"))
    rows = zip(with_senses(table, words), table.texts("sentence"), table.texts("pos"), strict=True)
    return [WordUse(word, sentence or None, POS_CODES.get(pos.lower())) for word, sentence, pos in rows]


def _remove_brackets(table: UserTable, position: int) -> None:
    """Make plain numbers of standard deviations that are written as in ANEW: (1.63)."""
    for _, cells in table.rows:
        if cells[position].startswith("("):
            cells[position] = cells[position].strip("()")


def mean_ratings(table: UserTable, scales: list[Scale], uses: list[WordUse]) -> list[RatingsRow]:
    """Give one row for each use of a word on each scale. `uses` has an entry for each row of the table."""
    cells_by_scale: dict[str, dict[WordUse, list[RatedCell]]] = {scale.name: defaultdict(list) for scale in scales}
    for scale in scales:
        cells = _rated_cells(table, scale)
        check_averaging(table, uses, [cell.rating for cell in cells], scales)
        for use, cell in zip(uses, cells, strict=True):
            if not math.isnan(cell.rating):
                cells_by_scale[scale.name][use].append(cell)
    rows = []
    for name, cells_by_use in cells_by_scale.items():
        # A table of means may repeat a word here and there, whereas one of single answers repeats most.
        repeated_count = sum(len(cells) > 1 for cells in cells_by_use.values())
        are_answers = "participant" in table or 2 * repeated_count > len(cells_by_use)
        for use, cells in cells_by_use.items():
            mean = _pooled(cells, are_answers=are_answers)
            noise = mean.variance / mean.n if mean.n > 0 else math.nan
            sd = math.sqrt(mean.variance)
            rows.append(RatingsRow(use.text, use.sentence, use.pos, name, mean.rating, noise, sd, mean.n))
    return rows


def _rated_cells(table: UserTable, scale: Scale) -> list[RatedCell]:
    """Read what each row of the table says on one scale."""
    if scale.spreads is not None:
        _remove_brackets(table, scale.spreads)
    ratings = numbers.rated_values(table, scale.ratings, scale.name)
    spreads = numbers.rated_values(table, scale.spreads, scale.name)
    counts = numbers.rated_values(table, scale.counts, scale.name)
    numbers.check_for_codes(table, scale.ratings, scale.name, ratings)
    if scale.spreads is not None:  # where all raters agree, a spread of 0 is real
        numbers.check_for_codes(table, scale.spreads, scale.name, [spread or math.nan for spread in spreads])
    if scale.abstainers is not None:
        abstainers = numbers.rated_values(table, scale.abstainers, scale.name)
        counts = list(map(operator.sub, counts, abstainers))
    return list(map(RatedCell, ratings, [spread**2 for spread in spreads], counts))


def _pooled(cells: list[RatedCell], *, are_answers: bool) -> RatedCell:
    """Average the cells of one word. They are single people's answers, or else the means of groups of people."""
    ratings = [cell.rating for cell in cells]
    if are_answers and math.isnan(cells[0].variance):
        return RatedCell(fmean(ratings), variance(ratings) if len(ratings) > 1 else math.nan, len(ratings))
    if len(cells) == 1 or all_equal(cells):
        return cells[0]
    mean = fmean(ratings)
    n = sum(cell.n for cell in cells)
    squares = sum((cell.n - 1) * cell.variance + cell.n * (cell.rating - mean) ** 2 for cell in cells)
    return RatedCell(mean, squares / (n - 1) if n > 1 and squares >= 0 else math.nan, n)
