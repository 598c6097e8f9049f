"""Look-ups in the evidence index: what each source says about a concept."""

import math
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa

from lexiscope.core.items import Item
from lexiscope.core.store import KeyedTable, arrow_array

MAX_DEPTH = 4
COLUMNS = 2**20
INHERITED = "inherits"  # the relation of an attribute that an object takes from a related one in a scene
LEAST_FIT = 0.4  # below this, a fact is taken to be about another sense
SENSE_COLUMNS = ["sense", "sense_rank", "parent_sense", "parent"]
NUMBER_COLUMNS = ["weight", "whole", "backward", "idf"]
Fit = Callable[[Item, Sequence[str]], np.ndarray]


class Fact(NamedTuple):
    """One row of the index. `subject`, `relation` and `value` are the edge or gloss as its source has it."""

    concept: str
    term: str
    subject: str
    relation: str  # for a definition, the term's role
    value: str
    phrase: str | None  # the part of a gloss that holds the term; the related object of an inherited attribute
    weight: float
    backward: bool  # the concept is the edge's value, and the term comes from its subject
    whole: bool  # the term is all that its end of the edge says
    sense: str | None
    pos: str | None
    sense_rank: int
    parent: str | None  # the concept, and below its sense, that a supertype leads to
    parent_sense: str | None
    images: list[int] | None
    idf: float


class Support(NamedTuple):
    """A fact as it bears on one concept."""

    fact: Fact
    depth: int  # supertypes between the concept and the fact
    own_sense: bool
    fit: float = 1.0  # how likely it is about the concept's sense, where the source does not say

    @property
    def strength(self) -> float:
        return _strength(self.fact.weight, self.fact.whole, self.fact.backward, self.depth, self.own_sense) * self.fit


class Profile(NamedTuple):
    """A concept's terms in one source, as a sparse row."""

    columns: np.ndarray
    strengths: np.ndarray
    weights: np.ndarray  # as in `Source.vector`


NO_TERMS = Profile(np.empty(0, np.int32), np.empty(0, np.float32), np.empty(0, np.float32))


class Sense(NamedTuple):
    """The rows of one sense of a concept, sorted by term. They become facts only when asked for."""

    concept: str
    pos: str | None
    terms: list[str]
    parents: dict[str, str]  # each supertype's sense, and its concept
    numbers: pa.Table  # of all the concept's rows. A table for each sense would take more memory than the rows do
    part: slice


class Link(NamedTuple):
    """A sense that bears on a concept: one of its own, or one that it inherits from."""

    sense: Sense
    depth: int
    own_sense: bool
    fits: dict[str, float] | None = None  # by term, where the source does not have the concept's chosen sense

    def fit(self, term: str) -> float:
        return self.fits[term] if self.fits else 1.0

    def support(self, fact: Fact) -> Support:
        return Support(fact, self.depth, self.own_sense, self.fit(fact.term))


class Source:
    """One knowledge source's part of the index."""

    def __init__(self, name: str, path: Path, fit: Fit | None = None) -> None:
        self.name, self.path, self._fit = name, path, fit
        # The other columns wait until a fact is asked for, or a long list of words would bring them all into memory.
        columns = ["concept", "term", "pos", *SENSE_COLUMNS, *NUMBER_COLUMNS]
        self._table = KeyedTable(path, Fact, columns=columns, groups_kept=128)
        self.kind: str = self._table.metadata["kind"]
        self._senses = lru_cache(maxsize=4096)(self._read_senses)
        self._links_by_term = lru_cache(maxsize=2048)(self._group_links)
        self.profile = lru_cache(maxsize=16_384)(self._profile)

    def _facts(self, sense: Sense, term: str | None = None) -> list[Fact]:
        if self._table.columns:
            wording = ["subject", "relation", "value", "phrase"]
            self._table = KeyedTable(self.path, Fact, repeated=wording, footer=self._table.footer)
        rows = self._table.find(sense.concept)
        assert rows is not None
        part = slice(bisect_left(sense.terms, term), bisect_right(sense.terms, term)) if term else slice(None)
        return self._table.rows(rows[sense.part][part])

    def _read_senses(self, lemma: str) -> dict[str | None, Sense]:
        rows = self._table.find(lemma)
        if rows is None:
            return {}
        terms = list(map(sys.intern, rows["term"].to_pylist()))
        numbers = rows.select(NUMBER_COLUMNS).take(arrow_array(np.arange(len(rows))))  # a slice would keep its group
        if rows["sense"].null_count:
            return {None: Sense(lemma, None, terms, {}, numbers, slice(len(rows)))}
        names, ranks, *parents = (rows[name].to_pylist() for name in SENSE_COLUMNS)
        senses = {}
        for rank in dict.fromkeys(ranks):
            part = slice(bisect_left(ranks, rank), bisect_right(ranks, rank))
            above = {name: parent for name, parent in zip(parents[0][part], parents[1][part], strict=True) if name}
            senses[names[part.start]] = Sense(lemma, rows["pos"][part.start].as_py(), terms[part], above, numbers, part)
        return senses

    def _links(self, item: Item) -> Iterator[Link]:
        """The concept's sense with its supertypes, and its other senses in that part of speech without theirs."""
        of_compound = self._senses(item.compound) if item.compound else {}
        senses, chosen, pos = of_compound or self._senses(item.lemma), item.sense_name, item.sense and item.sense.pos
        alike = {name: sense for name, sense in senses.items() if pos is None or sense.pos in (pos, None)}
        if not alike:
            return
        is_particular = item.is_chosen or not item.is_ordinary
        if is_particular and self._fit and not of_compound and (chosen is None or chosen not in alike):
            for sense in alike.values():
                terms = list(dict.fromkeys(sense.terms))
                yield Link(sense, 0, True, dict(zip(terms, self._fit(item, terms).tolist(), strict=True)))
            return
        own = chosen if chosen in alike else next(iter(alike))
        level, seen = [alike[own]], {own}
        for depth in range(MAX_DEPTH + 1):
            yield from (Link(sense, depth, True) for sense in level)
            parents = {key: lemma for sense in level for key, lemma in sense.parents.items() if key not in seen}
            seen.update(parents)
            found = (self._senses(parent).get(key) for key, parent in parents.items() if depth < MAX_DEPTH)
            level = list(filter(None, found))
        if not (is_particular and own == chosen):
            yield from (Link(sense, 0, False) for name, sense in alike.items() if name != own)

    def _group_links(self, item: Item) -> dict[str, list[Link]]:
        groups = defaultdict(list)
        for link in self._links(item):
            for term in dict.fromkeys(link.sense.terms):
                if link.fit(term) >= LEAST_FIT:
                    groups[term].append(link)
        return groups

    def supports(self, item: Item) -> dict[str, list[Support]]:
        """By term, the concept's own facts and those it inherits from its supertypes."""
        supports = defaultdict(list)
        for link in self._links(item):
            for fact in self._facts(link.sense):
                if link.fit(fact.term) >= LEAST_FIT:
                    supports[fact.term].append(link.support(fact))
        return dict(supports)

    def terms(self, item: Item) -> Collection[str]:
        return self._links_by_term(item).keys()

    def stating(self, item: Item, terms: Sequence[str]) -> list[Support]:
        """The facts about a concept, inherited ones too, that have all of some terms."""
        links = self._links_by_term(item)
        if not terms or not all(map(links.__contains__, terms)):
            return []
        first, *others = (
            [link.support(fact) for link in links[term] for fact in self._facts(link.sense, term)] for term in terms
        )
        facts = [{(support.fact.subject, support.fact.value) for support in other} for other in others]
        return [s for s in first if all((s.fact.subject, s.fact.value) in other for other in facts)]

    def _weights(self, item: Item) -> dict[str, tuple[float, float]]:
        """Each term's combined strength and its idf."""
        totals: dict[str, float] = defaultdict(float)
        idf = {}
        for link in self._links(item):
            columns = (column[link.sense.part].to_pylist() for column in link.sense.numbers.columns)
            for term, weight, whole, backward, rarity in zip(link.sense.terms, *columns, strict=True):
                if (fit := link.fit(term)) >= LEAST_FIT:
                    totals[term] += _strength(weight, whole, backward, link.depth, link.own_sense) * fit
                    idf[term] = rarity
        return {term: (math.log1p(total), idf[term]) for term, total in totals.items()}

    def vector(self, item: Item) -> dict[str, float]:
        """The concept in this source's sparse space: idf-weighted terms, of unit length."""
        weights = {term: strength * idf for term, (strength, idf) in self._weights(item).items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def _profile(self, item: Item) -> Profile:
        found = self._weights(item)
        if not found:
            return NO_TERMS
        columns, first = np.unique(np.fromiter(map(column_of, found), np.int32), return_index=True)
        strengths, idf = np.array(list(found.values()), np.float32).reshape(-1, 2)[first].T
        return Profile(columns, strengths.copy(), strengths * idf / (np.linalg.norm(strengths * idf) or 1))


@lru_cache(maxsize=4096)
def _strength(weight: float, whole: bool, backward: bool, depth: int, own_sense: bool) -> float:
    discount = 0.7**depth * (1 if own_sense else 0.5) * (1 if whole else 0.6) * (0.7 if backward else 1)
    return math.log2(1 + weight) * discount


def column_of(term: str) -> int:
    """Terms are hashed to columns, so that new words need no shared vocabulary."""
    return crc32(term.encode(errors="replace")) % COLUMNS


def combined_strength(supports: list[Support]) -> float:
    """Further facts add less and less."""
    return math.log1p(sum(support.strength for support in supports))


def strongest(supports: list[Support]) -> Support:
    """The fact to cite. A named relation says more than RelatedTo."""
    return max(supports, key=lambda s: s.strength * (0.3 if s.fact.relation == "RelatedTo" else 1))
