"""The query `design`, from its spec to its files."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from more_itertools import flatten

from lexiscope.core.progress import report_progress
from lexiscope.core.spreadsheet import CSV_ENCODING, write_csv
from lexiscope.errors import LexiscopeError
from lexiscope.queries.citing.bibliography import Methods
from lexiscope.queries.design.balance import CellComparison, compare_cells, summarise
from lexiscope.queries.design.cells import DesignLayout
from lexiscope.queries.design.false_memory import FalseMemory
from lexiscope.queries.design.figure import draw_figure
from lexiscope.queries.design.measures import Rating
from lexiscope.queries.design.methods import draft_methods
from lexiscope.queries.design.paradigm import DesignRow, Paradigm, Sets
from lexiscope.queries.design.priming import Priming
from lexiscope.queries.design.selection import MOST_DIFFERENCE, Selection, Selector
from lexiscope.queries.design.shortage import FEWEST_SETS, short_cells_error, too_few_sets_error
from lexiscope.queries.design.spec import MOST_PER_CELL, read_spec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.sources.tables.table import listing

PARADIGMS = {None: Paradigm, "priming": Priming, "drm": FalseMemory}
SHARE_BEFORE_SELECTION = 0.3  # of the time, roughly
SHARE_AFTER_SELECTION = 0.9


@dataclass(frozen=True)
class DesignAnswer:
    """A filled design.

    Attributes:
        sets: The chosen words, with one of each cell in each set.
        rows: The stimuli.
        balance: Every two cells, compared on every measure.
        notes: What the user should know before using it.
    """

    paradigm: Paradigm
    layout: DesignLayout
    sets: Sets
    rows: list[DesignRow]
    balance: list[CellComparison]
    notes: list[str]

    @cached_property
    def lists(self) -> dict[str, list[Record]]:
        """The conditions files of the counterbalanced versions, if the paradigm has any."""
        return self.paradigm.lists(self.rows)

    @cached_property
    def figure(self) -> str:
        return draw_figure(self.layout, self.sets)

    @cached_property
    def methods(self) -> Methods:
        return draft_methods(self.paradigm, self.layout, self.sets, self.balance, self.rows)

    @property
    def overview(self) -> list[Record]:
        """The stimuli, as a short table for people."""
        return self.paradigm.overview(self.layout, self.rows)

    @property
    def balance_summary(self) -> list[Record]:
        """The balance, as a short table for people."""
        return summarise(self.layout, self.balance)

    def further_sheets(self) -> dict[str, list[Record]]:
        """Give what a workbook holds beside the stimuli, by the title of its sheet."""
        balance = [comparison._asdict() for comparison in self.balance]
        return {"balance": balance, "methods": self.methods.sheet}

    def companion_files(self, stem: str) -> dict[str, bytes]:
        """Give the files that go with the stimuli, by their names, which start with `stem`."""
        files = {f"{stem}-{name}.csv": csv_file(records) for name, records in self.lists.items()}
        if self.balance:
            files[f"{stem}-balance.csv"] = csv_file([comparison._asdict() for comparison in self.balance])
        if self.layout.numeric:
            files[f"{stem}-figure.svg"] = self.figure.encode()
        files[f"{stem}-methods.txt"] = self.methods.text.encode(errors="replace")
        files[f"{stem}-references.bib"] = self.methods.bibtex.encode()
        return files


def ask_design(run: Run, given: str | Path | Mapping[str, object]) -> DesignAnswer:
    """Fill a design, or raise an error that says what would fill it. `Results.design` describes the spec."""
    spec = read_spec(given)
    pool = WordPool(run, spec)
    paradigm = PARADIGMS[spec.paradigm](spec, pool)
    layout = DesignLayout(spec, pool, paradigm.measures)
    selector = Selector(spec, layout, pool, paradigm.families)
    report_progress(SHARE_BEFORE_SELECTION)
    selection = _select_per_cell(selector) if spec.per_cell else _select_all(selector)
    report_progress(SHARE_AFTER_SELECTION)
    sets = selection.sets
    balance = list(compare_cells(layout, sets, spec.equivalence))
    notes = list(_notes(selector, selection, balance))
    return DesignAnswer(paradigm, layout, sets, list(paradigm.rows(layout, sets)), balance, notes)


def csv_file(records: Sequence[Record]) -> bytes:
    text = io.StringIO()
    write_csv(list(records[0]), (map(_cell_for_r, record.values()) for record in records), text)
    return text.getvalue().encode(CSV_ENCODING, errors="backslashreplace")


def _cell_for_r(value: object) -> object:
    """Write a boolean in capitals, since R takes Python's spelling for text."""
    return str(value).upper() if isinstance(value, bool) else value


def _select_per_cell(selector: Selector) -> Selection:
    if short := selector.fill_cells():
        raise short_cells_error(selector, short)
    selection = selector.select()
    if len(selection.sets) < selector.n_sets:
        raise too_few_sets_error(selector, selection)
    return selection


def _select_all(selector: Selector) -> Selection:
    """Take as many of the user's words as can be used together."""
    if len(selector.pool) > MOST_PER_CELL:
        raise LexiscopeError(f"There are over {MOST_PER_CELL} words. Say how many to choose, as in `per_cell: 40`.")
    selector.fill_cells()
    selection = selector.select() if selector.supplies[0].candidates else Selection([], 0.0)
    if len(selection.sets) < FEWEST_SETS:
        raise LexiscopeError(
            f"Only {len(selection.sets)} of the words meet the conditions and are evoked by enough words of their own. "
            "Give other words, or shorten `list_length` if it is a false-memory design."
        )
    return selection


def _notes(selector: Selector, selection: Selection, balance: Sequence[CellComparison]) -> Iterator[str]:
    pool = selector.pool
    restricted = {allowed.measure for cell in selector.layout.cells for allowed in cell.ranges if allowed.conditions}
    for measure in selector.layout.numeric:
        has_numbers = measure in restricted or selector.layout.tolerances.get(measure, 0) < float("inf")
        if isinstance(measure, Rating) and has_numbers and (note := measure.unit_note()):
            yield note
    if pool.questions and pool.notes:
        unknown = listing(pool.questions[row].use.text for row in sorted(pool.notes))
        yield f"These words are unknown, and were left out: {unknown}"
    chosen = list(flatten(selection.sets))
    if not selector.spec.per_cell:
        unused = sorted(set(range(len(pool))) - {candidate.word.position for candidate in chosen} - pool.notes.keys())
        if unused:
            words = ", ".join(pool.questions[row].use.text for row in unused)
            yield f"These words fail a condition, or too few words evoke them alone, and were left out: {words}"
    if n_predicted := sum(candidate.n_predicted > 0 for candidate in chosen):
        yield f"{n_predicted} of the {len(chosen)} words have a predicted value. The columns NAME_source say which."
    if selection.largest_difference > MOST_DIFFERENCE:
        yield _imbalance_warning(balance)


def _imbalance_warning(balance: Sequence[CellComparison]) -> str:
    worst = max((comparison for comparison in balance if comparison.role == "matched"), key=CellComparison.size)
    return (
        f"Warning: the cells could not be matched closely. {worst.first_cell} and {worst.second_cell} differ by "
        f"{worst.size():.3f} standard deviations in {worst.measure}. Widen their conditions, change per_cell, or match "
        "on fewer measures."
    )
