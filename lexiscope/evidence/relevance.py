"""Find the senses in one source's index whose facts bear on an item: its word's, and those of its supertypes.

An item is a word in one sense. A fact links a concept to a term, which is a content word in its dictionary form.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Synset
from lexiscope.evidence.facts import MAX_DEPTH, sense_discount
from lexiscope.evidence.index_reader import IndexReader, SenseRows
from lexiscope.language.words import bare_word

LEAST_SENSE_PROBABILITY = 0.4  # below this, a fact is taken to be about another sense
SUPERTYPES_CACHED = 8192

# For an item and some terms, how likely each term is to be about the item's sense.
SenseProbabilities = Callable[[Item, Sequence[str]], np.ndarray]


class RelevantSense(NamedTuple):
    """A sense whose facts bear on an item: one of its word's, or a supertype's."""

    rows: SenseRows
    depth: int  # how many supertypes above the item it is
    is_meant_sense: bool  # it is the sense that is meant, or above it
    # Where the source cannot say which rows are of the meant sense, the probability of each, or 0 if that is low.
    probabilities: np.ndarray | None = None

    @property
    def strengths(self) -> np.ndarray:
        """How strongly each row's fact bears on the item. It is 0 for a fact about another sense."""
        strengths = self.rows.strengths * sense_discount(self.depth, self.is_meant_sense)
        return strengths if self.probabilities is None else strengths * self.probabilities

    @property
    def terms(self) -> list[str]:
        """The terms of the rows that bear on the item."""
        if self.probabilities is None:
            return self.rows.terms
        return [self.rows.terms[row] for row in np.flatnonzero(self.probabilities)]


class SenseFinder:
    """Finds an item's relevant senses. Without `sense_probabilities`, a senseless fact counts for every sense."""

    def __init__(self, index: IndexReader, sense_probabilities: SenseProbabilities | None) -> None:
        self._index = index
        self._sense_probabilities = sense_probabilities
        self._supertype = lru_cache(maxsize=SUPERTYPES_CACHED)(index.sense)

    def relevant_senses(self, item: Item) -> list[RelevantSense]:
        """Give the item's sense with its supertypes, and then its word's other senses in that part of speech."""
        if item.sense and item.is_user_defined:
            return self._above_defined_sense(item.sense)
        compound_senses = self._index.senses(item.compound) if item.compound else {}
        senses = compound_senses or self._index.senses(item.lemma)
        if item.sense:
            senses = {name: rows for name, rows in senses.items() if rows.pos in (item.sense.pos, None)}
        if not senses:
            return []
        means_particular_sense = item.is_chosen or not item.is_ordinary
        has_items_sense = item.sense is not None and item.sense_name in senses

        if means_particular_sense and not has_items_sense and not compound_senses and self._sense_probabilities:
            return [_weighed_by_fit(rows, item, self._sense_probabilities) for rows in senses.values()]

        meant = item.sense_name if item.sense_name in senses else next(iter(senses))
        relevant = list(self._with_supertypes(senses[meant]))
        if means_particular_sense and meant == item.sense_name:
            return relevant
        others = [RelevantSense(rows, depth=0, is_meant_sense=False) for name, rows in senses.items() if name != meant]
        return relevant + others

    def _above_defined_sense(self, sense: Synset) -> list[RelevantSense]:
        """Give the supertypes of a sense that a user defined, since no source has the sense itself."""
        relevant = []
        for hypernym in sense.hypernyms:
            senses = self._index.senses(bare_word(hypernym))
            if rows := senses.get(hypernym) or senses.get(None):
                relevant += [above._replace(depth=above.depth + 1) for above in self._with_supertypes(rows)]
        return [above for above in relevant if above.depth <= MAX_DEPTH]

    def _with_supertypes(self, rows: SenseRows) -> Iterator[RelevantSense]:
        """Walk up from a sense, breadth first, visiting each supertype once."""
        yield RelevantSense(rows, depth=0, is_meant_sense=True)
        level = [rows]
        visited = {rows.name}
        for depth in range(1, MAX_DEPTH + 1):
            concept_of_supertype = {
                supertype: concept
                for sense in level
                for supertype, concept in sense.supertypes.items()
                if supertype not in visited
            }
            if not concept_of_supertype:
                return
            visited.update(concept_of_supertype)
            looked_up = (self._supertype(concept, name) for name, concept in concept_of_supertype.items())
            level = [sense for sense in looked_up if sense]
            yield from (RelevantSense(sense, depth, is_meant_sense=True) for sense in level)


def _weighed_by_fit(rows: SenseRows, item: Item, sense_probabilities: SenseProbabilities) -> RelevantSense:
    """Weigh each fact by how well it fits the item's sense, where the source cannot say which are of that sense."""
    terms = list(dict.fromkeys(rows.terms))
    probability_of_term = dict(zip(terms, sense_probabilities(item, terms).tolist(), strict=True))
    probabilities = np.array([probability_of_term[term] for term in rows.terms])
    probabilities[probabilities < LEAST_SENSE_PROBABILITY] = 0
    return RelevantSense(rows, depth=0, is_meant_sense=True, probabilities=probabilities)
