"""Read the numbers that a user gives `extend`: ratings of some words, and further columns to predict them from."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
from more_itertools import map_reduce

from lexiscope.core.items import Item, WordUse
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError, check_known
from lexiscope.language.words import bare_word
from lexiscope.queries.human_ratings.stimuli import StimulusMatcher
from lexiscope.sources.readers.ratings import read_ratings
from lexiscope.sources.schemas import RatingsRow
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.files import open_sheets
from lexiscope.sources.tables.headers import head, header_key
from lexiscope.sources.tables.questions import Settings, config_line, read_or_ask

LAYOUT_KEYS = [field.name for field in fields(TableOptions) if field.name != "language"]


class WordValues:
    """Numbers for some words, each of which may have a sentence or a part of speech.

    Attributes:
        names: The names of the columns.
        values: By word, its number in each column, with NaN where it has none.
    """

    def __init__(self, rows: Sequence[RatingsRow], language: Language) -> None:
        self.names = list(dict.fromkeys(row.scale for row in rows))
        self.values: dict[WordUse, np.ndarray] = {}
        column_of_name = {name: column for column, name in enumerate(self.names)}
        for use, its_rows in map_reduce(rows, lambda row: WordUse(row.word, row.sentence, row.pos)).items():
            self.values[use] = np.full(len(self.names), np.nan)
            self.values[use][[column_of_name[row.scale] for row in its_rows]] = [row.rating for row in its_rows]
        self._language = language
        self._matcher = StimulusMatcher(language)
        self._uses_by_word = map_reduce(self.values, self._word_of)

    def look_up(self, use: WordUse, item: Item) -> np.ndarray:
        """Give the numbers of a word in the sense that it was read in, as `ratings` finds people's ratings."""
        listed = self._matcher.match(use, item, self._uses_by_word.get(self._word_of(use), []))
        return self.values[listed] if listed else np.full(len(self.names), np.nan)

    def _word_of(self, use: WordUse) -> str:
        return self._language.spelling(bare_word(use.text))


def table_options(layout: Mapping[str, object], scales: Sequence[str], language: str) -> TableOptions:
    """Check what a user says of a file of ratings, with the keys that a config has for one."""
    if scales and "scales" in layout:
        raise LexiscopeError("--scale and `scales` in --layout each choose the scales. Give one of them.")
    options = TableOptions(scales=list(scales) or None, language=language)
    if not layout:
        return options
    # Imported late, since the config's validator is slow to load and seldom needed.
    from pydantic import ValidationError

    from lexiscope.tasks.ratings.config import RatingsEntry

    for key in layout:
        check_known("key of --layout", str(key), LAYOUT_KEYS)
    try:
        entry = RatingsEntry.model_validate({"name": "ratings", **layout})
    except ValidationError as error:
        problem = error.errors()[0]
        raise LexiscopeError(f"--layout: `{problem['loc'][0]}` cannot be used. {problem['msg']}.") from error
    return replace(options, **{key: getattr(entry, key) for key in layout})


def read_scales(path: Path, options: TableOptions, predictors: Sequence[str], language: Language) -> WordValues:
    """Read a table of ratings in any layout, and say what was read. The columns of predictors are no scales."""
    rows, report = read_or_ask(partial(read_ratings, path), options, _layout_advice)
    print(report, file=sys.stderr)
    predictor_keys = set(map(header_key, predictors))
    rows = [row for row in rows if header_key(row.scale) not in predictor_keys]
    if not rows:
        raise LexiscopeError(f"{path} has no ratings. Fill them in, or name their column with --scale.")
    return WordValues(rows, language)


def read_predictor(header: str, files: Sequence[tuple[Path, TableOptions]], language: Language) -> WordValues:
    """Read one column from each of some files that has it. A word that is in several gets its number in the last."""
    rows = []
    for path, options in files:
        if _has_header(path, options, header):
            one_column = replace(options, scales=[header], repeated_rows="average")
            rows += read_or_ask(partial(read_ratings, path), one_column, _predictor_advice)[0]
    if not rows:
        names = " or ".join(dict.fromkeys(str(path) for path, _ in files))
        raise LexiscopeError(f"--predictor: there is no column of numbers with the header '{header}' in {names}.")
    return WordValues(rows, language)


def _has_header(path: Path, options: TableOptions, header: str) -> bool:
    first_rows = (row for sheet in open_sheets(path, options) for row in head(sheet))
    return any(header_key(cell) == header_key(header) for row in first_rows for cell in row.cells)


def _layout_advice(settings: Settings) -> str:
    lines = "".join(f"\n    --layout {shlex.quote(config_line(key, value))}" for key, value in settings.items())
    return f"If this is right, add to the query:{lines}" if lines else ""


def _predictor_advice(_settings: Settings) -> str:
    return "The column of a predictor takes no settings, so write plain numbers in it, and leave its gaps empty."
