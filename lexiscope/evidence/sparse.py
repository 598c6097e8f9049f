"""Bags of terms as sparse matrices."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lexiscope.evidence.source import COLUMNS, Source, column_of
from lexiscope.language.english import Concept

Views = dict[str, Any]  # dense or sparse matrices with a row for each item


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


def source_matrices(source: Source, concepts: Sequence[Concept]) -> tuple[csr_array, csr_array]:
    """The concepts' unit vectors in a source's idf-weighted space, and their plain strengths."""
    profiles = [source.profile(concept) for concept in concepts]
    starts = np.cumsum([0, *(len(profile.columns) for profile in profiles)], dtype=np.int32)
    columns, strengths, weights = (np.concatenate(part) for part in zip(*profiles, strict=True))
    shape = len(profiles), COLUMNS
    return csr_array((weights, columns, starts), shape=shape), csr_array((strengths, columns, starts), shape=shape)


def pack(matrices: Mapping[str, np.ndarray | csr_array], prefix: str) -> dict[str, np.ndarray]:
    """Dense and sparse matrices as plain arrays, for storage."""
    arrays = {}
    for name, matrix in matrices.items():
        if isinstance(matrix, np.ndarray):
            arrays[f"{prefix}/{name}/dense"] = matrix
        else:
            for part in ("data", "indices", "indptr", "shape"):
                arrays[f"{prefix}/{name}/{part}"] = np.asarray(getattr(matrix, part))
    return arrays


def unpack(arrays: Mapping[str, np.ndarray], prefix: str) -> dict[str, Any]:
    matrices = {}
    for key, array in arrays.items():
        stem, _, part = key.rpartition("/")
        name = stem.removeprefix(f"{prefix}/")
        if name != stem and part == "dense":
            matrices[name] = array
        elif name != stem and part == "data":
            parts = array, arrays[f"{stem}/indices"], arrays[f"{stem}/indptr"]
            matrices[name] = csr_array(parts, shape=tuple(arrays[f"{stem}/shape"]))
    return matrices


def products(left: np.ndarray | csr_array, right: np.ndarray | csr_array) -> np.ndarray:
    """The dot product of every row of `left` with every row of `right`."""
    if left.shape[0] < right.shape[0]:  # transposing a sparse matrix copies it, so turn the smaller one
        return products(right, left).T
    product = left @ right.T
    return product if isinstance(product, np.ndarray) else product.toarray()
