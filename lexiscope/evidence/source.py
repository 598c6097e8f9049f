"""What one knowledge source says about an item: the facts of its sense, and those that it inherits.

An item is a word in one sense. A fact links a concept to a term, which is a content word in its dictionary form. The
idf is a term's inverse document frequency among the source's concepts.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexiscope.core.items import Item
from lexiscope.evidence.facts import Support
from lexiscope.evidence.index_reader import IndexReader
from lexiscope.evidence.relevance import RelevantSense, SenseFinder, SenseProbabilities

N_TERM_COLUMNS = 2**20  # of the sparse space into which terms are hashed
ITEMS_CACHED = 2048
SPARSE_ROWS_CACHED = 16_384
TERMS_CACHED = 2**16


class SparseRow(NamedTuple):
    """An item's terms in one source. The three arrays have an entry for each term, in the order of the columns."""

    columns: np.ndarray
    strengths: np.ndarray
    weights: np.ndarray  # strength times idf, scaled to unit length


NO_TERMS = SparseRow(np.empty(0, np.int32), np.empty(0, np.float32), np.empty(0, np.float32))


class Source:
    """One knowledge source's part of the evidence index.

    `stating` and `supports` read the facts' wording, and so cost more than the other methods.

    Attributes:
        name: Its name in the config.
        path: Its index file.
        kind: definition, taxonomy, commonsense, visual, scene or association.
        sparse_row: A cached function that gives an item's `SparseRow`.
    """

    def __init__(self, name: str, path: Path, sense_probabilities: SenseProbabilities | None = None) -> None:
        """Open the index. Without `sense_probabilities`, a fact that has no sense counts for all its word's senses."""
        self.name = name
        self.path = path
        self._index = IndexReader(path)
        self.kind = self._index.kind
        finder = SenseFinder(self._index, sense_probabilities)
        self._relevant_senses = lru_cache(maxsize=ITEMS_CACHED)(finder.relevant_senses)
        self._terms = lru_cache(maxsize=ITEMS_CACHED)(partial(_terms_of, self._relevant_senses))
        self.sparse_row = lru_cache(maxsize=SPARSE_ROWS_CACHED)(partial(_sparse_row, self._relevant_senses))

    def terms(self, item: Item) -> frozenset[str]:
        """Give the terms of all the facts that bear on the item."""
        return self._terms(item)

    def supports(self, item: Item) -> dict[str, list[Support]]:
        """Give all the facts that bear on the item, by term."""
        supports = defaultdict(list)
        for sense in self._relevant_senses(item):
            for support in self._supports_at(sense, range(len(sense.rows.terms))):
                supports[support.fact.term].append(support)
        return dict(supports)

    def stating(self, item: Item, terms: Sequence[str]) -> list[Support]:
        """Find the edges and glosses about the item that have all the terms. Each is given under the first term."""
        if not terms or not self._terms(item).issuperset(terms):
            return []
        supports = self._supports_of(item, terms[0])
        for term in terms[1:]:
            statements = {(support.fact.subject, support.fact.value) for support in self._supports_of(item, term)}
            supports = [support for support in supports if (support.fact.subject, support.fact.value) in statements]
        return supports

    def vector(self, item: Item) -> dict[str, float]:
        """Give the item's terms with their strengths times their idf, scaled to unit length."""
        total_strengths: dict[str, float] = defaultdict(float)
        idf_of_term = {}
        for sense in self._relevant_senses(item):
            rows = sense.rows
            for term, strength, idf in zip(rows.terms, sense.strengths.tolist(), rows.idf.tolist(), strict=True):
                if strength:
                    total_strengths[term] += strength
                    idf_of_term[term] = idf
        weights = {term: math.log1p(total) * idf_of_term[term] for term, total in total_strengths.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def _supports_of(self, item: Item, term: str) -> list[Support]:
        supports = []
        for sense in self._relevant_senses(item):
            if rows := sense.rows.rows_with(term):
                supports += self._supports_at(sense, rows)
        return supports

    def _supports_at(self, sense: RelevantSense, rows: range) -> list[Support]:
        """Read the facts at some of a sense's rows, leaving out those that do not bear on the item."""
        facts = self._index.facts(sense.rows, rows)
        strengths = sense.strengths[rows.start : rows.stop].tolist()
        return [
            Support(fact, strength, sense.depth, sense.is_meant_sense)
            for fact, strength in zip(facts, strengths, strict=True)
            if strength
        ]


def _terms_of(relevant_senses: Callable[[Item], list[RelevantSense]], item: Item) -> frozenset[str]:
    return frozenset().union(*(sense.terms for sense in relevant_senses(item)))


def _sparse_row(relevant_senses: Callable[[Item], list[RelevantSense]], item: Item) -> SparseRow:
    """Hash the item's terms to columns, and combine the strengths of each one's facts."""
    senses = relevant_senses(item)
    if not senses:
        return NO_TERMS
    column_of_fact = np.array([column_of(term) for sense in senses for term in sense.rows.terms], np.int32)
    strength_of_fact = np.concatenate([sense.strengths for sense in senses])
    idf_of_fact = np.concatenate([sense.rows.idf for sense in senses])

    # Two terms that are hashed to one column count as the first of them.
    columns, first_facts, position_of_fact = np.unique(column_of_fact, return_index=True, return_inverse=True)
    strengths = np.log1p(np.bincount(position_of_fact, strength_of_fact)).astype(np.float32)
    weights = strengths * idf_of_fact[first_facts]
    weights /= math.sqrt(weights @ weights) or 1
    is_stated = strengths > 0
    return SparseRow(columns[is_stated], strengths[is_stated], weights[is_stated])


@lru_cache(maxsize=TERMS_CACHED)
def column_of(term: str) -> int:
    """Hash a term to its column, so that new words need no shared vocabulary."""
    return crc32(term.encode(errors="replace")) % N_TERM_COLUMNS
