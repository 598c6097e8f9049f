"""Hash the terms of many items' facts to the columns of a sparse space, and combine the strengths of each term.

An item is a word in one sense. A term is a content word in its dictionary form, and its idf is its inverse document
frequency among a source's concepts.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise, starmap
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexiscope.evidence.relevance import RelevantSense

N_TERM_COLUMNS = 2**20
TERMS_CACHED = 2**17


class SparseRow(NamedTuple):
    """An item's terms in one source. The three arrays have an entry for each term, in the order of the columns."""

    columns: np.ndarray
    strengths: np.ndarray
    weights: np.ndarray  # strength times idf, scaled to unit length


NO_TERMS = SparseRow(np.empty(0, np.int32), np.empty(0, np.float32), np.empty(0, np.float32))


@lru_cache(maxsize=TERMS_CACHED)
def column_of(term: str) -> int:
    """Hash a term to its column, so that new words need no shared vocabulary."""
    return crc32(term.encode(errors="replace")) % N_TERM_COLUMNS


def sparse_rows(senses_of_items: Sequence[Sequence[RelevantSense]]) -> list[SparseRow]:
    """Make each item's row from the senses that bear on it. Two terms with one column count as the first of them."""
    senses = list(chain.from_iterable(senses_of_items))
    if not senses:
        return [NO_TERMS] * len(senses_of_items)
    item_of_sense = np.repeat(np.arange(len(senses_of_items)), list(map(len, senses_of_items)))
    terms_of_senses = [sense.rows.terms for sense in senses]
    item_of_fact = np.repeat(item_of_sense, list(map(len, terms_of_senses)))
    column_of_fact = np.fromiter(map(column_of, chain.from_iterable(terms_of_senses)), np.int32)
    strength_of_fact = np.concatenate([sense.strengths for sense in senses])
    idf_of_fact = np.concatenate([sense.rows.idf for sense in senses])

    bears_on_item = strength_of_fact > 0
    cell_of_fact = (item_of_fact * N_TERM_COLUMNS + column_of_fact)[bears_on_item]
    cells, first_facts, position_of_fact = np.unique(cell_of_fact, return_index=True, return_inverse=True)
    item_of_cell = cells // N_TERM_COLUMNS
    columns = (cells % N_TERM_COLUMNS).astype(np.int32)
    strengths = np.log1p(np.bincount(position_of_fact, strength_of_fact[bears_on_item])).astype(np.float32)
    weights = strengths * idf_of_fact[bears_on_item][first_facts]
    weights /= np.sqrt(np.bincount(item_of_cell, weights**2))[item_of_cell]

    row_starts = np.searchsorted(item_of_cell, np.arange(len(senses_of_items) + 1)).tolist()
    parts = starmap(slice, pairwise(row_starts))
    return [SparseRow(columns[part], strengths[part], weights[part]) for part in parts]
