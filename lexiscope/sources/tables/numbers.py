"""Read a table's cells as numbers, and notice those that may be codes for a missing value."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median, stdev

from more_itertools import rstrip

from lexiscope.sources.tables.headers import header_key
from lexiscope.sources.tables.questions import AmbiguityError
from lexiscope.sources.tables.table import NUMBER, UnreadableCell, UserTable, listing

THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,]\d{3})+")
OTHER_MARK = {",": ".", ".": ","}
COUNT_HEADERS = "frequency freq count prodfreq productionfrequency pf"
NO_VALUE = {"", "na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", ".", "#n/a", "#null!", "#div/0!"}
USUAL_CODES = {-9999, -999, -99, -88, -9, -1, 0, 77, 88, 97, 98, 99, 777, 888, 999, 9999}
SHORT_SCALE_CODES = {8, 9}  # codes where a gap parts them from the ratings, as beside 1 to 7
FEWEST_VALUES = 20  # for a column's range to be known
SLIP_RANGES = 4  # how far a slip of the finger lies beyond all other values, in units of their range
ZERO_STEPS = 5  # how far a code of 0 lies below the other values, in units of the usual step between them
SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(["mean", "m", "average", "avg", "overall", "grandmean"], fmean),
    **dict.fromkeys(["total", "totals", "sum", "grandtotal"], sum),
    **{"sd": stdev, "std": stdev, "stdev": stdev, "n": len, "count": len, "min": min, "max": max, "median": median},
}
ROUNDING = 0.051  # of a summary that is shown with one decimal
MOST_SUMMARY_ROWS = 5  # with labels that are not understood


def as_number(cell: str) -> float:
    """Give NaN for a cell that is no number."""
    return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if NUMBER.fullmatch(cell) else math.nan


def holds_numbers(table: UserTable, position: int) -> bool:
    """Tell whether most of a column's values are numbers."""
    cells = [cell for cell in table.typed(position) if cell.lower() not in NO_VALUE]
    return 2 * sum(bool(NUMBER.fullmatch(cell.rstrip("% "))) for cell in cells) > len(cells)


def holds_codes(table: UserTable, position: int) -> bool:
    """Tell whether a column holds text, or the few small numbers that code a task or a sense."""
    levels = set(table.typed(position)) - {""}
    return levels <= set("01234") or len(levels) <= 3 < len(table.rows) / 10 or not holds_numbers(table, position)


def numbers(table: UserTable, position: int, missing: Collection[str] = ()) -> list[float]:
    """Read a column as numbers. A cell whose lower case is in `missing` becomes NaN."""
    cells = ["" if cell.lower() in missing else cell for cell in table.typed(position)]
    thousands_mark = OTHER_MARK.get(table.options.decimal or "")
    if thousands_mark == "," or (thousands_mark and not table.sheet):  # a workbook's numbers always have points
        cells = [cell.replace(thousands_mark, "") if THOUSANDS.match(cell) else cell for cell in cells]
    values = list(map(as_number, cells))
    for row, cell in enumerate(cells):
        if isinstance(cell, UnreadableCell):
            raise table.error(row, cell.problem)
        if not math.isfinite(values[row]) and cell not in missing:
            remedy = "Write it as in 1200 or 0.25, with no unit or thousands separator, or delete the row."
            raise table.error(row, f"the {table.headers[position]} '{cell[:40]}' is not a plain number. {remedy}")
    _check_decimal_marks(table, table.headers[position], cells)
    return values


def _check_decimal_marks(table: UserTable, header: str, cells: list[str]) -> None:
    """Refuse a column with both marks, and ask about one in which the mark could group thousands."""
    marked = {mark: [row for row, cell in enumerate(cells) if mark in cell] for mark in ",."}
    if marked[","] and marked["."]:
        first, second = sorted([marked[","][0], marked["."][0]])
        cause = f"the {header} is '{cells[second]}' here but '{cells[first]}' on line {table.rows[first].line}."
        raise table.error(second, f"{cause} Use one decimal mark throughout, and no thousands separator.")
    # Semicolons come from the locales that group thousands with a point, and counts are whole.
    is_count = header_key(header) in ("n", *COUNT_HEADERS.split())
    has_hundreds = any(re.fullmatch(r"\d{3}", cell) for cell in cells)
    point_may_group = not table.sheet and (table.delimiter == ";" or is_count or has_hundreds)
    mark = "." if marked["."] and point_may_group else ","
    if marked[mark] and not table.options.decimal and all(THOUSANDS.fullmatch(cells[row]) for row in marked[mark]):
        row = marked[mark][0]
        cause = f"{table.place(row)}: the {header} '{cells[row]}' could be a decimal or thousands."
        remedy = f"For a decimal, set `decimal: '{mark}'`. For thousands, set `decimal: '{OTHER_MARK[mark]}'`."
        raise AmbiguityError(f"{cause} {remedy}", decimal=OTHER_MARK[mark] if is_count or has_hundreds else mark)


def rated_values(table: UserTable, position: int | None, scale: str) -> list[float]:
    """Read a column of a scale. NaN stands for text, for the scale's missing codes, and for a column that is absent."""
    if position is None:
        return [math.nan] * len(table.rows)
    texts = {cell.lower() for cell in set(table.typed(position)) if not re.search(r"\d", cell)}
    codes = set(map(as_number, table.options.missing_codes(scale)))
    return [math.nan if value in codes else value for value in numbers(table, position, NO_VALUE | texts)]


def check_for_codes(table: UserTable, position: int, scale: str, values: list[float]) -> None:
    """Ask about undeclared text among a column's values, and about numbers that lie apart from the rest."""
    declared = table.options.missing
    strays = set() if isinstance(declared, list) else stray_values(values)
    codes = table.options.missing_codes(scale)
    known = NO_VALUE | {code.lower() for code in codes}
    cells = table.typed(position)
    is_text = [not NUMBER.fullmatch(cell) and cell.lower() not in known for cell in cells]
    if rows := [row for row, value in enumerate(values) if value in strays or is_text[row]]:
        codes = list(dict.fromkeys([*codes, *(cells[row] for row in rows)]))
        cause = f"{table.place(rows[0])}: '{cells[rows[0]][:40]}' is unlike the other values of {scale}, and may mark a"
        cause += " missing one. If it is a slip, correct or empty the cell. If every number is real, set `missing: []`."
        raise AmbiguityError(cause, missing=codes if isinstance(declared, list) else {**(declared or {}), scale: codes})


def stray_values(values: list[float]) -> set[float]:
    """Find the values that lie apart from the rest, as codes such as 999 and slips such as 55 for 5 do."""
    ordinary = sorted(value for value in values if math.isfinite(value) and value not in USUAL_CODES)
    strays = {code for code in set(values) & USUAL_CODES if ordinary and _lies_apart(code, sorted(set(ordinary)))}
    if len(ordinary) < FEWEST_VALUES:
        return strays
    *others, highest = ordinary
    if 0 < SLIP_RANGES * (others[-1] - others[0]) < highest - others[-1]:
        strays.add(highest)
    codes = SHORT_SCALE_CODES.intersection(ordinary)
    if codes and min(codes) - max(set(ordinary) - codes, default=highest) >= 2:
        strays |= codes
    return strays


def _lies_apart(code: float, levels: list[float]) -> bool:
    """Compare a code with the distinct ordinary values, which are in rising order."""
    lowest = levels[0]
    highest = levels[-1]
    if code == 0:
        steps = [higher - lower for lower, higher in pairwise(levels)]
        return len(steps) > 1 and lowest > max(ZERO_STEPS * median(steps), highest / 10)
    if code < 0 <= lowest and highest > -3 * code:  # a scale with two poles would reach about as far below zero
        return True
    reach = highest - lowest if len(levels) > 2 else 5 * max(abs(lowest), abs(highest), 1)
    return not lowest - reach <= code <= highest + reach


def without_summaries(table: UserTable, label: str, position: int) -> UserTable:
    """Drop the last rows, from the first that holds a statistic of those above it. "Mean" may be a rated word."""
    labels = table.typed(table.positions[label])
    values = list(map(as_number, table.typed(position)))
    first_named = len(list(rstrip(labels, lambda text: header_key(text) in SUMMARIES)))
    for row in range(max(min(first_named, len(labels) - MOST_SUMMARY_ROWS), 0), len(labels)):
        above = list(filter(math.isfinite, values[:row]))
        if len(above) < 2:
            continue
        is_named = row >= first_named and abs(SUMMARIES[header_key(labels[row])](above) - values[row]) < ROUNDING
        if is_named or _is_unrounded_mean(values[row], above):
            table.notes.append(f"from line {table.rows[row].line}, skipped the summaries {listing(labels[row:])}")
            return replace(table, rows=table.rows[:row])
    return table


def _is_unrounded_mean(value: float, others: list[float]) -> bool:
    """Recognise a spreadsheet's mean under a label in any language, by more digits than could agree by chance."""
    return value != round(value, 4) and value not in others and math.isclose(value, fmean(others), rel_tol=1e-7)
