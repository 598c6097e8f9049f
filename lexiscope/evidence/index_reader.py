"""Read one source's index: its numbers as arrays, and the wording only of the facts that are asked for.

Each row of the index is a fact, which links a concept to a term: a content word in its dictionary form. The rows are
sorted by concept, sense and term. The idf is a term's inverse document frequency among the source's concepts.
"""

import sys
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache, partial
from itertools import repeat
from pathlib import Path

import numpy as np

from lexiscope.core.store import KeyedFile, arrow_array, numpy_array, position_in
from lexiscope.evidence.facts import Fact, fact_strengths

SUMMARY_COLUMNS = [
    *("concept", "sense", "pos", "sense_rank", "parent", "parent_sense"),
    *("term", "weight", "whole", "backward", "idf"),
]
WORDING_COLUMNS = ["subject", "relation", "value", "phrase", "weight", "backward", "whole", "images"]  # as in `Fact`
REPEATED_COLUMNS = ["pos", "subject", "relation", "value", "phrase"]
SUMMARIES_CACHED = 2048  # of row groups, at about 70 kB each
WORDINGS_CACHED = 512  # at about 100 kB each


class GroupSummary:
    """All that is needed of one row group, short of citing its facts.

    Attributes:
        number: The group's position in the file.
        concepts: Its concepts, sorted.
        concept_starts: For each concept, the position of its first sense; and then the number of senses.
        sense_starts: For each sense, its first row; and then the number of rows.
        sense_names: For each sense, its name, which is None in a source without senses.
        parts_of_speech: For each sense, its part of speech, or None likewise.
        terms: For each row, its term.
        strengths: For each row, its `fact_strengths`.
        idf: For each row, its term's idf.
    """

    def __init__(self, file: KeyedFile, number: int) -> None:
        columns, self.concepts, first_rows = file.read_with_keys(number, SUMMARY_COLUMNS)
        self.number = number

        starts_sense = np.diff(numpy_array(columns["sense_rank"]), prepend=0, append=0) != 0
        starts_sense[first_rows] = True
        self.sense_starts = np.flatnonzero(starts_sense)
        self.concept_starts = np.searchsorted(self.sense_starts, first_rows)
        first_of_each_sense = arrow_array(self.sense_starts[:-1])
        self.sense_names = columns["sense"].take(first_of_each_sense)
        self.parts_of_speech = columns["pos"].take(first_of_each_sense)

        self.terms = columns["term"]
        self.strengths = fact_strengths(*(numpy_array(columns[name]) for name in ("weight", "whole", "backward")))
        self.idf = numpy_array(columns["idf"])

        names_supertype = columns["parent_sense"].is_valid()
        self._supertype_senses = columns["parent_sense"].filter(names_supertype)
        self._supertype_concepts = columns["parent"].filter(names_supertype)
        self._supertype_starts = np.searchsorted(np.flatnonzero(numpy_array(names_supertype)), self.sense_starts)

    def supertypes(self, sense: int) -> dict[str, str]:
        """Give the supertypes of the sense at a position: by the name of each one's sense, its concept."""
        start, end = self._supertype_starts[sense : sense + 2].tolist()
        if start == end:
            return {}
        senses = self._supertype_senses.slice(start, end - start).to_pylist()
        concepts = self._supertype_concepts.slice(start, end - start).to_pylist()
        return dict(zip(senses, concepts, strict=True))


class SenseRows:
    """The index's rows for one sense of a concept, sorted by term. Each part is taken from its group when needed.

    Attributes:
        concept: The concept.
        name: The sense's name, which is None in a source without senses.
        group: The row group.
        start: The first of the group's rows that are this sense's.
        end: The row after the last.
    """

    def __init__(self, concept: str, name: str | None, group: GroupSummary, position: int) -> None:
        self.concept = concept
        self.name = name
        self.group = group
        self.start, self.end = group.sense_starts[position : position + 2].tolist()
        self._position = position

    @cached_property
    def pos(self) -> str | None:
        """The sense's part of speech, or None in a source without senses."""
        return self.group.parts_of_speech[self._position].as_py()

    @cached_property
    def supertypes(self) -> dict[str, str]:
        """By the name of each supertype's sense, its concept."""
        return self.group.supertypes(self._position)

    @cached_property
    def terms(self) -> list[str]:
        """The term of each row."""
        return list(map(sys.intern, self.group.terms.slice(self.start, self.end - self.start).to_pylist()))

    @property
    def strengths(self) -> np.ndarray:
        """The strength of each row."""
        return self.group.strengths[self.start : self.end]

    @property
    def idf(self) -> np.ndarray:
        """The idf of each row's term."""
        return self.group.idf[self.start : self.end]

    def rows_with(self, term: str) -> range:
        """Give the positions, among this sense's rows, of those that have a term."""
        return range(bisect_left(self.terms, term), bisect_right(self.terms, term))


class IndexReader:
    """An index file, of which the latest row groups stay in memory."""

    def __init__(self, path: Path) -> None:
        self._file = KeyedFile(path, REPEATED_COLUMNS)
        self.kind: str = self._file.metadata["kind"]
        self._summary = lru_cache(maxsize=SUMMARIES_CACHED)(partial(GroupSummary, self._file))
        self._wording = lru_cache(maxsize=WORDINGS_CACHED)(partial(self._file.read, columns=WORDING_COLUMNS))

    def senses(self, concept: str) -> dict[str | None, SenseRows]:
        """Give a concept's senses, by name and in their order. A source without senses has one, named None."""
        if not (found := self._find(concept)):
            return {}
        group, first, names = found
        return {name: SenseRows(concept, name, group, position) for position, name in enumerate(names, start=first)}

    def sense(self, concept: str, name: str) -> SenseRows | None:
        """Give one sense of a concept, if the source has it."""
        if not (found := self._find(concept)):
            return None
        group, first, names = found
        return SenseRows(concept, name, group, first + names.index(name)) if name in names else None

    def facts(self, sense: SenseRows, rows: range) -> list[Fact]:
        """Read the facts at some positions among a sense's rows."""
        wording = self._wording(sense.group.number).slice(sense.start + rows.start, len(rows))
        columns = [column.to_pylist() for column in wording.columns]
        return list(map(Fact, repeat(sense.concept), repeat(sense.name), sense.terms[rows.start : rows.stop], *columns))

    def _find(self, concept: str) -> tuple[GroupSummary, int, list[str | None]] | None:
        """Find a concept's row group, the position there of its first sense, and the names of its senses."""
        group_number = self._file.group_of(concept)
        if group_number is None:
            return None
        group = self._summary(group_number)
        position = position_in(group.concepts, concept)
        if position is None:
            return None
        first, end = group.concept_starts[position : position + 2].tolist()
        return group, first, group.sense_names.slice(first, end - first).to_pylist()
