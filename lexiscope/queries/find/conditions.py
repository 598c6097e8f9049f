"""The conditions of `find`, such as `3 <= length < 7 and concreteness > 4`. They are parsed, never run."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lexiscope.errors import LexiscopeError

Values = float | np.ndarray
Comparison = Callable[[Values, Values], np.ndarray]
COMPARISONS: dict[str, Comparison] = {
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
OTHER_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "="}
MIRRORED = str.maketrans("<>", "><")
# A sign stands before any that it starts with, since the pattern tries them in order.
SIGN = re.compile(f"({'|'.join([*OTHER_SPELLINGS, *COMPARISONS])})")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)")
SPAN = re.compile(rf"(?P<low>{NUMBER.pattern}) *(to|-|–|\.\.) *(?P<high>{NUMBER.pattern})")
NAME = re.compile(r"[^\W\d][\w .-]*")
CONJUNCTION = re.compile(r"\band\b|&+|;|,(?!\d)", re.IGNORECASE)
MOST_CHARACTERS = 1000
MOST_CHARACTERS_QUOTED = 80


class Condition(NamedTuple):
    """A comparison of a word's measure, such as its length, with a number."""

    name: str  # of the measure
    sign: str  # one of the `COMPARISONS`, with the measure on its left
    number: float

    def __str__(self) -> str:
        return f"{self.name} {self.sign} {self.number:g}"

    def holds(self, values: np.ndarray) -> np.ndarray:
        """Say of each of some values of the measure whether it meets the condition."""
        return COMPARISONS[self.sign](values, self.number)


def parse_conditions(texts: Iterable[str], subject: str | None = None) -> list[Condition]:
    """Parse some texts, each of which may join several conditions. All of them must hold.

    Conditions on the measure `subject` may leave its name out, as in `> 4`, `3 to 5` or `2`.
    """
    conditions = []
    for text in texts:
        if len(text) > MOST_CHARACTERS:
            raise _unreadable(text)
        for chain in CONJUNCTION.split(text.replace("\N{MINUS SIGN}", "-")):
            conditions += _parse_chain(_with_subject(chain.strip(), subject) if subject else chain, text)
    return conditions


def _with_subject(chain: str, subject: str) -> str:
    if span := SPAN.fullmatch(chain):
        return f"{span['low']} <= {subject} <= {span['high']}"
    if NUMBER.fullmatch(chain):
        return f"{subject} = {chain}"
    return f"{subject} {chain}" if SIGN.match(chain) else chain


def _parse_chain(chain: str, whole_text: str) -> list[Condition]:
    """Parse one comparison, or two that share their middle, as in `3 <= length < 7`."""
    match [piece.strip() for piece in SIGN.split(chain)]:
        case [left, sign, right]:
            return [_condition(left, sign, right, whole_text)]
        case [left, left_sign, middle, right_sign, right]:
            return [_condition(left, left_sign, middle, whole_text), _condition(middle, right_sign, right, whole_text)]
        case _:
            raise _unreadable(whole_text)


def _condition(left: str, sign: str, right: str, whole_text: str) -> Condition:
    is_number_first = bool(NUMBER.fullmatch(left))
    name = right if is_number_first else left
    number = left if is_number_first else right
    if not (NAME.fullmatch(name) and NUMBER.fullmatch(number)):
        raise _unreadable(whole_text)
    sign = OTHER_SPELLINGS.get(sign, sign)
    if is_number_first:
        sign = sign.translate(MIRRORED)
    return Condition(name.lower(), sign, float(number.replace(",", ".")))


def _unreadable(text: str) -> LexiscopeError:
    return LexiscopeError(
        f"Cannot read the condition {text[:MOST_CHARACTERS_QUOTED]!r}. Write a name, a sign and a number, in "
        "quotation marks, as in 'concreteness > 4' or '3 <= length <= 6'. Join several with 'and'."
    )
