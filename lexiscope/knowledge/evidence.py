"""Look-ups in the evidence index: what each source says about a concept."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexiscope.lexicon.concepts import Concept
from lexiscope.store import KeyedTable

MAX_DEPTH = 4
COLUMNS = 2**20
INHERITED = "inherits"  # the relation of an attribute that an object takes from a related one in a scene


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
    sense_rank: int
    parent: str | None  # the concept, and below its sense, that a supertype leads to
    parent_sense: str | None
    images: list[int] | None
    idf: float


class Support(NamedTuple):
    """A fact as it bears on one concept."""

    fact: Fact
    depth: int  # supertypes between the concept and the fact
    sense_rank: int  # of the concept's sense that leads to the fact
    own_sense: bool

    @property
    def strength(self) -> float:
        fact = self.fact
        discount = 0.7**self.depth * (1 if self.own_sense else 0.5) * (1 if fact.whole else 0.6)
        return math.log2(1 + fact.weight) * discount * (0.7 if fact.backward else 1)


class Profile(NamedTuple):
    """A concept's terms in one source, as a sparse row."""

    columns: np.ndarray
    strengths: np.ndarray
    weights: np.ndarray  # as in `Source.vector`


class Source:
    """One knowledge source's part of the index."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._table = KeyedTable(path, Fact)
        self.name: str = self._table.metadata["name"]
        self.kind: str = self._table.metadata["kind"]
        self._by_sense = lru_cache(maxsize=4096)(self._read_senses)
        self._cached_supports = lru_cache(maxsize=4096)(self._supports)
        self._profiles: dict[tuple[str, str | None, bool], Profile] = {}

    def _read_senses(self, lemma: str) -> dict[str | None, list[Fact]]:
        senses = defaultdict(list)
        for fact in self._table.get(lemma):
            senses[fact.sense].append(fact)
        return senses

    def _supports(self, lemma: str, sense: str | None, only_that_sense: bool) -> dict[str, list[Support]]:
        senses = self._by_sense(lemma)
        supports = defaultdict(list)
        for name, facts in senses.items():
            rank = facts[0].sense_rank
            own = name == sense if sense in senses else rank == 0
            if only_that_sense and sense in senses and not own:
                continue
            seen = {name}
            for depth in range(MAX_DEPTH + 1):
                for fact in facts:
                    supports[fact.term].append(Support(fact, depth, rank, own))
                parents = {f.parent_sense: f.parent for f in facts if f.parent and f.parent_sense not in seen}
                seen.update(parents)
                facts = [f for key, parent in parents.items() for f in self._by_sense(parent).get(key, [])]
        return dict(supports)

    def supports(self, concept: Concept) -> dict[str, list[Support]]:
        """By term, the concept's own facts and those it inherits from its supertypes."""
        return self._cached_supports(concept.lemma, concept.sense_name, concept.sense_is_chosen)

    def stating(self, concept: Concept, terms: Sequence[str]) -> list[Support]:
        """The facts about a concept that have all of some terms."""
        by_term = self.supports(concept)
        found = by_term.get(terms[0], []) if terms else []
        for term in terms[1:]:
            facts = {(support.fact.subject, support.fact.value) for support in by_term.get(term, [])}
            found = [support for support in found if (support.fact.subject, support.fact.value) in facts]
        return found

    def vector(self, concept: Concept) -> dict[str, float]:
        """The concept in this source's sparse space: idf-weighted terms, of unit length."""
        weights = {term: combined_strength(found) * found[0].fact.idf for term, found in self.supports(concept).items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def profile(self, concept: Concept) -> Profile:
        key = concept.lemma, concept.sense_name, concept.sense_is_chosen
        if key not in self._profiles:
            supports = self.supports(concept)
            columns, first = np.unique(np.fromiter(map(column_of, supports), np.int32), return_index=True)
            strengths = np.fromiter(map(combined_strength, supports.values()), np.float32)[first]
            weights = strengths * np.array([found[0].fact.idf for found in supports.values()], np.float32)[first]
            self._profiles[key] = Profile(columns, strengths, weights / (np.linalg.norm(weights) or 1))
        return self._profiles[key]


def column_of(term: str) -> int:
    """Terms are hashed to columns, so that new words need no shared vocabulary."""
    return crc32(term.encode(errors="replace")) % COLUMNS


def combined_strength(supports: list[Support]) -> float:
    """Further facts add less and less."""
    return math.log1p(sum(support.strength for support in supports))


def strongest(supports: list[Support]) -> Support:
    """The fact to cite. A named relation says more than RelatedTo."""
    return max(supports, key=lambda s: s.strength * (0.3 if s.fact.relation == "RelatedTo" else 1))
