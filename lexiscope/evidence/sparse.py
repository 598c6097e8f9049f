"""Bags of terms as sparse matrices."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.evidence.source import COLUMNS, Source, column_of


def term_matrix(bags: Iterable[Mapping[str, float]]) -> csr_array:
    starts, columns, values = [0], list[int](), list[float]()
    for bag in bags:
        columns += map(column_of, bag)
        values += bag.values()
        starts.append(len(columns))
    parts = np.array(values, np.float32), np.array(columns, np.int32), np.array(starts, np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, COLUMNS))
    matrix.sum_duplicates()
    return matrix


def source_matrices(source: Source, items: Sequence[Item]) -> tuple[csr_array, csr_array]:
    """The items' unit vectors in a source's idf-weighted space, and their plain strengths."""
    profiles = [source.profile(item) for item in items]
    starts = np.cumsum([0, *(len(profile.columns) for profile in profiles)], dtype=np.int32)
    columns, strengths, weights = (np.concatenate(part) for part in zip(*profiles, strict=True))
    shape = len(profiles), COLUMNS
    return csr_array((weights, columns, starts), shape=shape), csr_array((strengths, columns, starts), shape=shape)
