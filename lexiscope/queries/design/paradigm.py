"""How a design's chosen words become the rows of an experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from more_itertools import map_reduce

from lexiscope.queries.citing.bibliography import Bibliography
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import Cell, DesignLayout
from lexiscope.queries.design.measures import Measure, OwnColumn, column_name
from lexiscope.queries.design.property_measure import Property
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.rows import Record, Row
from lexiscope.queries.word_measures import FREQUENCY, LENGTH

Sets = Sequence[Sequence[Candidate]]


@dataclass
class DesignRow(Row):
    """One stimulus. docs/design.md describes the columns, which depend on the paradigm."""

    cells: Record = field(default_factory=dict)

    def columns(self) -> Record:
        return self.cells


class Paradigm:
    """An experiment that shows the chosen words themselves. Its subclasses add further words to each.

    Attributes:
        measures: Those that it adds to the design's.
    """

    def __init__(self, spec: DesignSpec, pool: WordPool) -> None:
        self.spec = spec
        self.pool = pool
        self.measures: list[Measure] = []

    def families(self, candidates: Sequence[Candidate]) -> list[frozenset[str]]:
        """Give the families of the words that each candidate would use up. Those that share one exclude each other."""
        return [self.pool.families.with_relatives(candidate.word.written) for candidate in candidates]

    def rows(self, layout: DesignLayout, sets: Sets) -> Iterator[DesignRow]:
        """Yield a row for each word, set by set."""
        for number, members in enumerate(sets, 1):
            for cell, candidate in zip(layout.cells, members, strict=True):
                word = candidate.word
                leading = {"word": word.use.text, "sense": word.item.sense_name, "condition": cell.name, "set": number}
                yield self.row(leading | self.described(layout, cell, candidate), candidate)

    def lists(self, rows: Sequence[DesignRow]) -> dict[str, list[Record]]:
        """Divide the rows among the conditions files of counterbalanced versions, by each file's name."""
        return {}

    def overview(self, layout: DesignLayout, rows: Sequence[DesignRow]) -> list[Record]:
        """Give the stimuli as a short table for people: a row for each set, and a column for each cell."""
        sets = map_reduce(
            rows, lambda row: row.cells["set"], lambda row: (str(row.cells["condition"]), row.cells["word"])
        )
        return [{"set": number, **dict(words)} for number, words in sets.items()]

    def sentences(self, cited: Bibliography, sets: Sets, rows: Sequence[DesignRow]) -> list[str]:
        """Say for the Methods paragraph what was made of the chosen words."""
        return []

    def row(self, cells: Record, candidate: Candidate) -> DesignRow:
        """Make a row, with any other columns of the user's file under names that PsychoPy takes."""
        carried = self.pool.questions[candidate.word.position].carried if self.pool.questions else None
        renamed = {column_name(header): value for header, value in (carried or {}).items()}
        return DesignRow(cells, origin=self.pool.run.origin, carried=renamed)

    def described(self, layout: DesignLayout, cell: Cell, candidate: Candidate) -> Record:
        """Give the columns of a word's levels and values."""
        columns: Record = {}
        for level in cell.levels:
            factor = column_name(level.factor)
            columns[f"{factor}_level"] = level.name
            measures = [allowed.measure for other in layout.levels[level.factor] for allowed in other.ranges]
            if any(isinstance(measure, Property) for measure in measures):
                value = candidate.values[level.ranges[0].measure]
                columns |= {f"{factor}_source": value.source, f"{factor}_dataset": value.dataset}
        if self.pool.has_sentences:
            columns["sentence"] = candidate.word.use.sentence
        for word_measure in (LENGTH, FREQUENCY):
            columns[word_measure.name] = word_measure.cells(self.pool.run, [candidate.word.written])[0]
        for measure in layout.numeric:
            if isinstance(measure, OwnColumn):  # it is carried through
                continue
            value = candidate.values[measure]
            columns[measure.column] = value.number
            if value.source:
                columns |= {f"{measure.column}_source": value.source, f"{measure.column}_dataset": value.dataset}
        return columns
