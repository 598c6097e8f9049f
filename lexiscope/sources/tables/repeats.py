"""Decide which rows are about one thing: spellings of one word, and ratings that may be averaged."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from operator import itemgetter

from more_itertools import all_equal, all_unique, map_reduce, unique_everseen

from lexiscope.sources.tables.numbers import holds_codes, holds_numbers
from lexiscope.sources.tables.questions import AmbiguityError
from lexiscope.sources.tables.scales import EXPERIMENT_DESIGN, RATER_OR_TRIAL, Scale, describes_raters, header_says
from lexiscope.sources.tables.table import UserTable, listing

PART_OF_STUDY = re.compile(r"\b(block|list|session|type)\b")


def spelling_key(word: str) -> str:
    """Give what spellings share that differ only in case, underscores or the width of their letters."""
    return " ".join(unicodedata.normalize("NFKC", word).lower().replace("_", " ").split())


def without_slips(table: UserTable, words: list[str], authors: Sequence[Hashable]) -> list[str]:
    """Correct the case and underscores of a spelling that one author alone used, in place of the usual one."""
    authors_of = map_reduce(zip(words, authors, strict=True), itemgetter(0), itemgetter(1), set)
    corrections = {}
    for key, spellings in map_reduce(authors_of, spelling_key).items():
        usual = max(spellings, key=lambda spelling: (len(authors_of[spelling]), spelling == key))
        for spelling in spellings:
            if len(authors_of[spelling]) == 1 and authors_of[spelling].isdisjoint(authors_of[usual]):
                corrections[spelling] = usual
    if corrections:
        table.notes.append("read " + listing(f"'{slip}' as '{usual}'" for slip, usual in corrections.items()))
    return [corrections.get(word, word) for word in words]


def with_senses(table: UserTable, words: list[str]) -> list[str]:
    """Write each word that has several senses in the table as in "bat (animal)"."""
    if "sense" not in table:
        return words
    pairs = list(zip(words, table.texts("sense"), strict=True))
    sense_counts = Counter(word for word, _ in set(pairs))
    return [f"{word} ({sense})" if sense and sense_counts[word] > 1 else word for word, sense in pairs]


def check_averaging(table: UserTable, items: Sequence[Hashable], ratings: list[float], scales: list[Scale]) -> None:
    """Ask, unless it is certain that the rows of each item hold different people's ratings of one thing.

    `items` and `ratings` have an entry for each row. The ratings are those of one of the table's `scales`.
    """
    if len(set(items)) == len(items):
        return
    rated_rows = [row for row, rating in enumerate(ratings) if not math.isnan(rating)]
    groups = [rows for rows in map_reduce(rated_rows, items.__getitem__).values() if len(rows) > 1]
    groups = [rows for rows in groups if not all_equal(ratings[row] for row in rows)]  # the others need no average
    if not groups or table.options.repeated_rows == "average" or table.options.columns.get("scale") == "none":
        return
    # A group is in doubt if one rater, or nobody named, gave its ratings. Many whole numbers are single answers.
    raters = table.texts("participant")
    is_mostly_repeats = 2 * sum(map(len, groups)) > len(rated_rows)
    are_unnamed_answers = not any(raters) and is_mostly_repeats and all(ratings[row].is_integer() for row in rated_rows)
    doubtful = [rows for rows in groups if not are_unnamed_answers and not all_unique(raters[row] for row in rows)]
    others = {*table.unused(), table.positions.get("pos", scales[0].ratings)} - {scale.ratings for scale in scales}
    for column in sorted(others):
        if holds_codes(table, column) or header_says(table.headers[column], EXPERIMENT_DESIGN):
            suspects = groups if _may_name_task(table, column, groups) else doubtful
            if differing := rows_that_differ(table.typed(column), suspects):
                raise _question(table, differing, table.headers[column], scales)
    if doubtful:
        row = doubtful[0][1]
        cause = f"{table.place(row)}: '{table.texts('word')[row]}' comes again, with another rating."
        raise AmbiguityError(f"{cause} If it has two senses, write each as in 'bat (animal)'.", repeated_rows="average")


def _may_name_task(table: UserTable, column: int, groups: list[list[int]]) -> bool:
    """Tell a column that may name a task or a sense from one, such as gender or trial, in which raters just differ."""
    header = table.headers[column]
    if header_says(header, PART_OF_STUDY) and ("participant" not in table or describes_raters(table, column)):
        return _divides_most(table, rows_that_differ(table.typed(column), groups))  # lists may share a few words
    is_label = describes_raters(table, column) or not holds_numbers(table, column)
    return header_says(header, EXPERIMENT_DESIGN) or (is_label and not header_says(header, RATER_OR_TRIAL))


def rows_that_differ(cells: list[str], groups: Iterable[list[int]]) -> list[int]:
    """Give a row from each group in which a column has more than one filled value."""
    distinct = (list(unique_everseen(filter(cells.__getitem__, rows), cells.__getitem__)) for rows in groups)
    return [rows[1] for rows in distinct if len(rows) > 1]


def _divides_most(table: UserTable, differing: list[int]) -> bool:
    return 2 * len(differing) >= len(set(table.texts("word")))


def _question(table: UserTable, differing: list[int], header: str, scales: list[Scale]) -> AmbiguityError:
    """Ask about a column that varies among the rows of one item. Tasks divide most words, and senses only some."""
    row = differing[0]
    cause = f"{table.place(row)}: '{table.texts('word')[row]}' comes again, with another '{header}'. That may be its "
    cause += "`scale`, `sense` or `participant`. If the rows measure one thing, set `repeated_rows: average` instead."
    lacks_scales = len(scales) == 1 and "scale" not in table
    if lacks_scales and _divides_most(table, differing) and not re.search("sense|meaning|^pos$", header.lower()):
        columns = {**table.options.columns, "scale": header, "rating": table.headers[scales[0].ratings]}
        return AmbiguityError(cause, columns=columns, scales=None)
    if "sense" not in table:
        return AmbiguityError(cause, columns={**table.options.columns, "sense": header})
    return AmbiguityError(cause, repeated_rows="average")
