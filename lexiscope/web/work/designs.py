"""Fill a design for the page or the JSON API. The solver is imported late, since it is slow to load."""

from collections.abc import Mapping
from dataclasses import dataclass

import yaml

from lexiscope.api.results import Results
from lexiscope.errors import LexiscopeError
from lexiscope.queries.design.spec import read_spec
from lexiscope.queries.rows import Record
from lexiscope.web.work.downloads import Files, workbook_bytes, zip_bytes
from lexiscope.web.work.tables import AnswerTable

STEM = "stimuli"


@dataclass(frozen=True)
class FilledDesign:
    """A design as the page shows it.

    Attributes:
        n_cells: The number of its cells.
        n_sets: The number of words in each.
        overview: The stimuli, with a row for each set.
        balance: A row for each cell, and then two on the differences between the cells.
        methods: The Methods paragraph.
        references: The works that it cites.
        notes: What to know before using it.
        files: The downloads.
    """

    n_cells: int
    n_sets: int
    overview: AnswerTable
    balance: list[Record]
    methods: str | None
    references: list[str]
    notes: list[str]
    files: Files


def fill_design(spec: Mapping[str, object], results: Results) -> FilledDesign:
    """Choose the stimuli, and make the command's files, with the design's own so that it can be run again."""
    from lexiscope.api.design import Design
    from lexiscope.queries.design.design import ask_design

    _refuse_paths(spec)
    answer = ask_design(results.run, spec)
    files = Design(answer).files(STEM)
    files[f"{STEM}.xlsx"] = workbook_bytes([row.record() for row in answer.rows], answer.further_sheets)
    files["design.yaml"] = yaml.safe_dump(dict(spec), sort_keys=False, allow_unicode=True).encode()
    return FilledDesign(
        n_cells=len(answer.layout.cells),
        n_sets=len(answer.sets),
        overview=AnswerTable.of_records(answer.overview),
        balance=answer.balance_summary,
        methods=answer.methods.paragraph,
        references=[row.reference for row in answer.methods.references if row.reference],
        notes=answer.notes,
        files={f"{STEM}.zip": zip_bytes(files), **files},
    )


def design_stimuli(spec: Mapping[str, object], results: Results) -> AnswerTable:
    """Choose the stimuli, and give their rows alone."""
    from lexiscope.queries.design.design import ask_design

    _refuse_paths(spec)
    return AnswerTable.of_records([row.record() for row in ask_design(results.run, spec).rows])


def _refuse_paths(spec: Mapping[str, object]) -> None:
    """Keep a request from naming a file of this computer, which is what a text under these keys would do."""
    checked = read_spec(spec)
    if isinstance(checked.words, str) or isinstance(checked.exclude, str):
        raise LexiscopeError("Give `words` and `exclude` as lists of words. The server opens no file that is named.")
