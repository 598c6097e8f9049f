"""Read a user's judgements of whether properties are true of concepts.

A long table has a row for each concept and property, or for each rater's answer. A grid has a row for each concept, or
for each concept and rater, and a column for each property.
"""

import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.sources.judgements import JudgedGrid, save_grids
from lexiscope.sources.readers.named_columns import check_pooling, first_spellings
from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.tables.files import open_sheets
from lexiscope.sources.tables.headers import WORD_HEADERS, Wanted, find_header, head, missing_header, under_header
from lexiscope.sources.tables.numbers import NO_VALUE, as_number, stray_values
from lexiscope.sources.tables.questions import AmbiguityError, read_or_ask
from lexiscope.sources.tables.repeats import spelling_key, with_senses
from lexiscope.sources.tables.scales import EXPERIMENT_DESIGN, RATER_OR_TRIAL, header_says
from lexiscope.sources.tables.table import SheetRow, UserTable, listing, plain

SYNONYMS = {
    "concept": f"{WORD_HEADERS} object objects noun exemplar",
    "property": "properties feature features attribute question",
    "truth": "true judgement judgment label answer response rating value applies gold",
}
TRUTH_OF_WORD = {
    **dict.fromkeys(["true", "t", "yes", "y"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n"], 0.0),
    **dict.fromkeys(["unsure", "maybe", "sometimes"], 0.5),
}
HINT = "Or give a grid, with a column of words and a column for each property."
FEWEST_PROPERTIES_IN_GRID = 2


class Answers(NamedTuple):
    """The cells of a table that hold answers. Each list has an entry for each cell."""

    rows: list[int]  # its row in the table
    properties: list[str]
    cells: list[str]


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    """Write the mean answer for each concept and property."""
    save_grids([read_or_ask(partial(_read, path), options)], path, output)


def _read(path: Path, options: ReadOptions) -> JudgedGrid:
    table = _find_table(path, options)
    (words,) = first_spellings(table, "concept")
    concepts = with_senses(table, words)
    if "property" in table:
        answers = _answers_of_long_table(table, concepts)
        print(table.report())
    else:
        answers = _answers_of_grid(table)
    truth = _truth_values(table, answers, options)
    if not (truth < 0.5).any() or not (truth > 0.5).any():
        raise LexiscopeError(
            f"{path} needs both true and false pairs, since a pair that it lacks counts as not judged. "
            "A list of the properties that concepts have belongs under norms.datasets."
        )
    return _mean_grid([concepts[row] for row in answers.rows], answers.properties, truth)


def _find_table(path: Path, options: ReadOptions) -> UserTable:
    """Find the header of a long table, or else that of a grid."""
    sheets = open_sheets(path, options, None)
    wanted = Wanted(["concept"], ["property", "truth", "sense"], options, SYNONYMS, ["sense"], HINT)
    long_table = Wanted(["concept", "property", "truth"], ["sense"], options, SYNONYMS, ["sense"], HINT)
    sheet, header = find_header(sheets, wanted)
    header = header or _header_with_empty_corner(sheet)
    if header is None:
        raise missing_header(sheet, long_table)
    if "concept" not in wanted.matches(header.cells):
        header = SheetRow(header.line, ["concept", *header.cells[1:]])
    table = under_header(sheet, header, wanted)
    if ("property" in table) != ("truth" in table):
        raise missing_header(sheet, long_table)
    return table


def _header_with_empty_corner(sheet: UserTable) -> SheetRow | None:
    """Find the header of a grid whose column of words has no name, as pandas and R save one."""
    return next((row for row in head(sheet)[:2] if len(row.cells) > 1 and not row.cells[0]), None)


def _answers_of_long_table(table: UserTable, concepts: list[str]) -> Answers:
    (properties,) = first_spellings(table, "property")
    check_pooling(table, list(zip(concepts, properties, strict=True)), "truth", pooling="average")
    return Answers(list(range(len(concepts))), properties, table.texts("truth"))


def _answers_of_grid(table: UserTable) -> Answers:
    """Take each column that mostly holds answers as a property, unless it numbers the raters or the trials."""
    answers = Answers([], [], [])
    names: dict[int, str] = {}
    first_spelling: dict[str, str] = {}
    for position in table.unused():
        header = table.headers[position]
        cells = table.typed(position)
        if _describes_study(header) or not _holds_answers(cells):
            continue
        names[position] = first_spelling.setdefault(spelling_key(header), header)
        answers.rows.extend(range(len(cells)))
        answers.properties.extend([names[position]] * len(cells))
        answers.cells.extend(cells)
    if len(names) < FEWEST_PROPERTIES_IN_GRID:
        columns = "the columns concept, property and truth"
        raise table.error(None, f"no judgements were found under {listing(table.headers)}. Give {columns}. {HINT}")
    print(table.report(names))
    return answers


def _describes_study(header: str) -> bool:
    """Tell a header such as "participant" or "trial_no" from a property that has such a word, as "lives in groups"."""
    return (
        " " not in header.strip() and header.count("_") <= 1 and header_says(header, RATER_OR_TRIAL, EXPERIMENT_DESIGN)
    )


def _holds_answers(cells: list[str]) -> bool:
    filled = [cell.lower() for cell in cells if cell.lower() not in NO_VALUE]
    answers = {cell for cell in set(filled) if cell in TRUTH_OF_WORD or not math.isnan(as_number(cell))}
    return 2 * sum(cell in answers for cell in filled) > len(filled)


def _truth_values(table: UserTable, answers: Answers, options: ReadOptions) -> np.ndarray:
    """Read the answers as numbers from 0 for false to 1 for true, with NaN for those that are missing."""
    missing = NO_VALUE | {code.lower() for code in options.missing_codes("truth")}
    missing_numbers = set(filter(math.isfinite, map(as_number, missing)))
    truth_of_cell = {}
    number_of_cell = {}
    for cell in dict.fromkeys(answers.cells):
        text = plain(cell).lower()
        number = as_number(text)
        if text in missing or number in missing_numbers:
            truth_of_cell[cell] = math.nan
        elif text in TRUTH_OF_WORD:
            truth_of_cell[cell] = TRUTH_OF_WORD[text]
        elif math.isfinite(number):
            number_of_cell[cell] = number
        else:
            remedy = "Write yes or no, or a number. If it marks a missing answer, list it under `missing`."
            raise table.error(answers.rows[answers.cells.index(cell)], f"'{cell[:40]}' is no judgement. {remedy}")

    false, true = options.range or (0, 1)
    for cell, number in number_of_cell.items():
        truth_of_cell[cell] = (number - false) / (true - false)
        if not 0 <= truth_of_cell[cell] <= 1:
            place = table.place(answers.rows[answers.cells.index(cell)])
            raise _question_about_range(f"{place}: '{cell}'", list(number_of_cell.values()), options)
    return np.array([truth_of_cell[cell] for cell in answers.cells])


def _question_about_range(culprit: str, numbers: list[float], options: ReadOptions) -> LexiscopeError:
    """Ask what a number outside the range is: a code for a missing answer, or a point of a longer scale."""
    false, true = options.range or (0, 1)
    cause = f"{culprit} is not between {false:g} for false and {true:g} for true."
    if codes := [f"{code:g}" for code in sorted(stray_values(numbers))]:
        missing = [*options.missing_codes("truth"), *codes]
        return AmbiguityError(f"{cause} {listing(codes)} may mark a missing answer.", missing=missing)
    if options.range:
        return LexiscopeError(f"{cause} Correct it or `range`, or list it under `missing`.")
    ends = [int(end) if end.is_integer() else end for end in (min(numbers), max(numbers))]
    return AmbiguityError(f"{cause} `range` gives the value for false, and then the one for true.", range=ends)


def _mean_grid(concepts: list[str], properties: list[str], truth: np.ndarray) -> JudgedGrid:
    """Average the answers for each pair. The arguments have an entry for each answer."""
    concept_names, rows = np.unique(concepts, return_inverse=True)
    property_names, columns = np.unique(properties, return_inverse=True)
    sums = np.zeros((len(concept_names), len(property_names)), np.float32)
    counts = np.zeros_like(sums)
    np.add.at(sums, (rows, columns), np.nan_to_num(truth))
    np.add.at(counts, (rows, columns), ~np.isnan(truth))
    return JudgedGrid(concept_names.tolist(), property_names.tolist(), sums / np.where(counts, counts, np.nan))
