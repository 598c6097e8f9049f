"""Ranked answers, and how many of their rows are wanted."""

from collections.abc import Iterator

import numpy as np

from lexiscope.core.matrices import top_k_columns
from lexiscope.errors import LexiscopeError

DEFAULT_TOP = 10
USUALLY_READ = 32  # of a long ranking, some of which may be passed over
ALL_ROWS = 10**9  # more than any ranking has, yet small enough to multiply and to slice by


def row_limit(top: int | None) -> int:
    """Check a user's `top`, and give the number of rows to keep. None keeps all."""
    if top is None:
        return ALL_ROWS
    if top < 1:
        raise LexiscopeError(f"`top` must be 1 or more, not {top}.")
    return min(top, ALL_ROWS)


def highest_first(scores: np.ndarray) -> np.ndarray:
    """Give the indices that sort scores from high to low. Ties keep their order."""
    return np.argsort(-scores, kind="stable")


def descending(scores: np.ndarray) -> Iterator[int]:
    """Yield what `highest_first` gives, but sort the lower scores only if the caller reads that far."""
    first = top_k_columns(scores[None], USUALLY_READ)[0].tolist()
    yield from first
    yield from highest_first(scores)[len(first) :].tolist()
