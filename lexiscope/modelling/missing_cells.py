"""Targets with missing cells, which are NaN."""

from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce


class TargetGroup(NamedTuple):
    """Columns of the targets that are known for the same items, and so can be fitted together."""

    is_known: np.ndarray  # (n_items,)
    columns: np.ndarray


def group_by_known_rows(targets: np.ndarray) -> list[TargetGroup]:
    """Group the columns of the targets, of shape (n_items, n_targets), by which of their cells are not NaN."""
    is_known = ~np.isnan(targets.T)
    groups = map_reduce(range(len(is_known)), lambda column: is_known[column].tobytes())
    return [TargetGroup(is_known[columns[0]], np.array(columns)) for columns in groups.values()]
