"""What one knowledge source says about an item: the facts of its sense, and those that it inherits.

An item is a word in one sense. A fact links a concept to a term, which is a content word in its dictionary form. The
idf is a term's inverse document frequency among the source's concepts.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

from more_itertools import sliced

from lexiscope.core.items import Item
from lexiscope.evidence.facts import Support
from lexiscope.evidence.hashing import SparseRow, sparse_rows
from lexiscope.evidence.index_reader import IndexReader
from lexiscope.evidence.relevance import RelevantSense, SenseFinder, SenseProbabilities

ITEMS_CACHED = 2048
ITEMS_AT_ONCE = 1000
SPARSE_ROWS_CACHED = 16_384


class Source:
    """One knowledge source's part of the evidence index.

    `stating` and `supports` read the facts' wording, and so cost more than the other methods.

    Attributes:
        name: Its name in the config.
        path: Its index file.
        kind: definition, taxonomy, commonsense, visual, scene or association.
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
        self._sparse_rows: dict[Item, SparseRow] = {}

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

    def stating(self, item: Item, terms: Sequence[str], max_depth: int | None = None) -> list[Support]:
        """Find the edges and glosses about the item that have all the terms. Each is given under the first term.

        With `max_depth`, only the sense that is meant is searched, and so many levels of its supertypes.
        """
        if not terms or not self._terms(item).issuperset(terms):
            return []
        senses = self._relevant_senses(item)
        if max_depth is not None:
            senses = [sense for sense in senses if sense.is_meant_sense and sense.depth <= max_depth]
        senses = [sense for sense in senses if all(map(sense.rows.rows_with, terms))]
        supports = self._supports_of(senses, terms[0])
        for term in terms[1:]:
            statements = {(support.fact.subject, support.fact.value) for support in self._supports_of(senses, term)}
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

    def sparse_rows(self, items: Sequence[Item]) -> list[SparseRow]:
        """Give each item's terms, hashed to columns. To ask for many at once is much quicker."""
        known = self._sparse_rows
        # The index is in alphabetical order, so going through the words in that order reads each part of it once.
        new_items = sorted((item for item in dict.fromkeys(items) if item not in known), key=lambda item: item.lemma)
        for batch in sliced(new_items, ITEMS_AT_ONCE):
            known.update(zip(batch, sparse_rows(list(map(self._relevant_senses, batch))), strict=True))
        rows = [known[item] for item in items]
        if len(known) > SPARSE_ROWS_CACHED:
            known.clear()
        return rows

    def _supports_of(self, senses: Sequence[RelevantSense], term: str) -> list[Support]:
        return [support for sense in senses for support in self._supports_at(sense, sense.rows.rows_with(term))]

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
