"""Signals: the named numbers from which a fused model decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from lexiscope.errors import LexiscopeError


@dataclass(frozen=True)
class Signal:
    name: str  # followed by `:NAME` where there is one for each embedding, source or adviser
    values: np.ndarray
    means: str = field(kw_only=True)  # docs/signals.md repeats this line


def names_of(signals: Sequence[Signal]) -> list[str]:
    return [signal.name for signal in signals]


def check_signals(fitted_on: Sequence[str], signals: Sequence[Signal]) -> None:
    """A model's weights mean nothing for other signals, or for the same in another order."""
    for stored, given in zip_longest(fitted_on, names_of(signals), fillvalue="nothing"):
        if stored != given:
            raise LexiscopeError(
                f"This model was fitted on other signals: it expects {stored} where this lexiscope computes {given}. "
                "Run the workflow again to refit it."
            )
