"""What a table's cell can hold, and how numbers are written in tables, charts and sentences."""

from math import isfinite, nan
from typing import Literal, NamedTuple

from lexiscope.core.scores import Comparison, Score

P_VALUE_FORMAT = "p"
SMALLEST_P_VALUE_SHOWN = 0.001
AHEAD = "▲"
BEHIND = "▼"
MEANING_OF_MARK = {AHEAD: "reliably ahead of every other embedding", BEHIND: "reliably behind the leader"}


class Number(NamedTuple):
    """A number as the report shows it. Its `str` is the value, followed by any interval in brackets.

    Attributes:
        value: The number itself, by which a table sorts.
        low: The lower end of its 95% interval, or NaN if it has none.
        high: The upper end of that interval.
        format_spec: As for Python's `format`, or `P_VALUE_FORMAT`.
        mark: A symbol of `MEANING_OF_MARK`, which follows the value in a table.
        remark: A few words in small print under the value in a table.
    """

    value: float
    low: float = nan
    high: float = nan
    format_spec: str = ".3f"
    mark: str = ""
    remark: str = ""

    @property
    def has_interval(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    @property
    def value_text(self) -> str:
        return _format_number(self.value, self.format_spec)

    @property
    def exported_text(self) -> str:
        """The value for a CSV file. A tiny p-value is written as on the page, since its digits may be a false 0."""
        if self.format_spec == P_VALUE_FORMAT and self.value < SMALLEST_P_VALUE_SHOWN:
            return self.value_text
        return f"{self.value:.6g}"

    @property
    def mark_meaning(self) -> str:
        return MEANING_OF_MARK.get(self.mark, "")

    @property
    def interval_text(self) -> str:
        return f"{_format_number(self.low, self.format_spec)} to {_format_number(self.high, self.format_spec)}"

    def __str__(self) -> str:
        return f"{self.value_text} ({self.interval_text})" if self.has_interval else self.value_text


class MarkedWord(NamedTuple):
    """One word or phrase in a cell that lists several. A `match` is highlighted, and a `miss` is starred."""

    text: str
    mark: Literal["", "match", "miss"] = ""


class LongList(NamedTuple):
    """A cell with any number of items. The page folds it, LaTeX gets its start, and CSV gets a row for each item."""

    items: list[str]


Cell = str | Number | list[MarkedWord] | LongList | None  # None is an empty cell


def _format_number(value: float, format_spec: str) -> str:
    """Write a number with a typographic minus, and with no sign if it rounds to zero."""
    if format_spec == P_VALUE_FORMAT:
        return f"{value:.3f}" if value >= SMALLEST_P_VALUE_SHOWN else f"< {SMALLEST_P_VALUE_SHOWN}"
    text = format(value, format_spec)
    rounds_to_zero = float(text.replace(",", "")) == 0
    return text.lstrip("+-") if rounds_to_zero else text.replace("-", "−")


def score_cell(score: Score) -> Number:
    """Show a score and its interval, with as many decimals as suit its metric."""
    if score.metric == "mse":
        format_spec = ".4f"
    elif score.metric.endswith("rank"):
        format_spec = ".1f"
    else:
        format_spec = ".3f"
    return Number(score.value, score.ci_low, score.ci_high, format_spec)


def difference_cell(comparison: Comparison) -> Number:
    """Show a paired difference and its interval, with their signs."""
    return Number(comparison.difference, comparison.ci_low, comparison.ci_high, "+.3f")


def number_cell(value: float | None, format_spec: str = ".3f") -> Number | None:
    """Show a number that has no interval. One that is missing or not finite gives an empty cell."""
    if value is None or not isfinite(value):
        return None
    return Number(value, format_spec=format_spec)


def count_cell(count: float | None) -> Number | None:
    return number_cell(count, ",.0f")


def share_cell(part: int, whole: int) -> Number:
    """Show a share, rounded down, so that 1.000 means all."""
    return Number(1000 * part // whole / 1000)


def p_value_cell(p_value: float) -> Number | None:
    return number_cell(p_value, P_VALUE_FORMAT)
