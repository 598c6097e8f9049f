"""Hold items out by family: a word with all its senses, forms and spellings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np


def hold_out(families: Sequence[str], size: int, seed: int) -> np.ndarray:
    """True for whole families, drawn at random, that have up to `size` items in all."""
    sizes, chosen, room = Counter(families), set[str](), size
    for row in np.random.RandomState(seed).permutation(len(families)):
        if (family := families[row]) not in chosen and sizes[family] <= room:
            chosen.add(family)
            room -= sizes[family]
    return np.array([family in chosen for family in families], bool)


def with_relatives(families: Sequence[str], marked: np.ndarray) -> np.ndarray:
    return np.isin(families, np.array(families)[marked])
