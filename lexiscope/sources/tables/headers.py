"""Find a table's header row, and which of its headers stand for our columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from operator import not_

from more_itertools import ilen, rstrip

from lexiscope.errors import LexiscopeError, check_known
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.files import HEAD_ROWS
from lexiscope.sources.tables.questions import AmbiguityError
from lexiscope.sources.tables.table import NUMBER, SheetRow, UserTable, has_numbers, listing, plain

MAX_TABLE_CELLS = 50_000_000
WORD_HEADERS = "word words stimulus stimuli item items concept concepts cue cues term"
LAST_RESORT = ("item", "items", "r1", "n")  # beside a better header, these hold item numbers or counts
# A comment, five words or more, or a phrase with a digit, a colon or a word for what the list holds.
TITLE = re.compile(r"#.*|(\S+ ){4}.*|(?=.* ).*(\d|:|\b(words?|stimuli|items|norms|ratings)\b).*", re.IGNORECASE)


@dataclass(frozen=True)
class Wanted:
    """The columns that a reader looks for."""

    required: Sequence[str]
    optional: Sequence[str]
    options: TableOptions
    synonyms: Mapping[str, str] = field(default_factory=dict)  # for a column, its other headers with spaces between
    ambiguous_names: Sequence[str] = ()  # of columns that a header with the same name does not identify
    hint: str = ""  # for a file that lacks the columns

    def __post_init__(self) -> None:
        for name in self.options.columns:
            check_known("name in `columns`", name, [*self.required, *self.optional])

    def matches(self, headers: list[str]) -> dict[str, list[int]]:
        """For each of our columns that a row names, give the positions that name it best."""
        keys = list(map(header_key, with_stand_ins(headers)))
        given = self.options.given_headers
        taken = {header_key(given[name]) for name in given if name != "sense"}  # a `pos` may serve as the sense too
        matches = {}
        for name in (*self.required, *self.optional):
            usual = {name, *self.synonyms.get(name, "").split()}.difference(taken, self.ambiguous_names)
            preferences = [usual & {name}, usual.difference(LAST_RESORT), usual]
            if name in self.options.columns:
                preferences = [{header_key(given[name])}] if name in given else []
            best = next((accepted for accepted in preferences if accepted.intersection(keys)), None)
            if best:
                matches[name] = [position for position, key in enumerate(keys) if key in best]
        return matches

    def absent(self, headers: list[str]) -> list[str]:
        """List the columns that are required or were named by the user, and that a row lacks."""
        matches = self.matches(headers)
        return [name for name in dict.fromkeys([*self.required, *self.options.given_headers]) if name not in matches]


def header_key(header: str) -> str:
    """Reduce a header to its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", header.casefold()) or header


def words_of(header: str) -> list[str]:
    """Split a header into lower-case words: two for ValenceMean or valence_mean, but one for AoA."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?=[A-Z][a-z])", " ", header)
    return re.findall(r"[^\W_]+", spaced.casefold())


def with_stand_ins(headers: list[str]) -> list[str]:
    """Name each empty header after its position, so that the user can refer to it."""
    return [header or f"column_{number}" for number, header in enumerate(headers, 1)]


def head(table: UserTable) -> list[SheetRow]:
    """Give the first rows as plain text, each up to its last filled cell."""
    return [SheetRow(line, list(rstrip(map(plain, cells), not_))) for line, cells in table.rows[:HEAD_ROWS]]


def find_header(sheets: list[UserTable], wanted: Wanted) -> tuple[UserTable, SheetRow | None]:
    """Give the sheet and its header, if it has one. Columns that are given by number get a header of numbers."""
    sheet, *others = [sheet for sheet in sheets if _first_header(head(sheet), wanted)] or sheets
    if others:
        titles = listing(each.sheet for each in (sheet, *others))
        cause = f"{sheet.source}: several sheets could hold the table ({titles}). Choose one, or save it on its own."
        raise AmbiguityError(cause, sheet=sheet.sheet)
    given = wanted.options.given_headers.values()
    if given and all(re.fullmatch(r"[1-9]\d*", header) for header in given):
        numbers = [str(position + 1) for position in range(max(len(row.cells) for row in head(sheet)))]
        return sheet, None if wanted.absent(numbers) else SheetRow(0, numbers)
    return sheet, _first_header(head(sheet), wanted)


def _first_header(rows: list[SheetRow], wanted: Wanted) -> SheetRow | None:
    if len(rows) > 1 and len(rows[0].cells) == 1 < len(rows[1].cells) and wanted.matches(rows[1].cells):
        rows = rows[1:]  # a title such as "Stimuli", right above the real header
    for index, row in enumerate(rows):
        is_certain = wanted.options.given_headers or len(wanted.matches(row.cells)) > 1
        if not wanted.absent(row.cells) and (is_certain or not _is_among_data(rows, index)):
            return row
    return None


def _is_among_data(rows: list[SheetRow], index: int) -> bool:
    """Tell whether a row is like those around it, as where "item" is one of the words of a list with no header."""
    shapes = [[bool(NUMBER.fullmatch(cell)) for cell in row.cells if cell] for row in rows]
    above = [shapes[earlier] for earlier in range(index) if not TITLE.fullmatch(rows[earlier].cells[0])]
    below = min(index + 1, len(rows) - 1)
    is_set_apart = index == 1 and rows[1].line - rows[0].line > max(rows[below].line - rows[1].line, 1)
    is_like_neighbours = shapes[index] in above and shapes[index] == shapes[below] and not is_set_apart
    return is_like_neighbours or (any(shapes[index]) and any(len(shape) > 1 for shape in above))


def under_header(sheet: UserTable, header: SheetRow, wanted: Wanted) -> UserTable:
    """Give the rows under a header, and the positions of our columns. Titles and repeats of the header are skipped."""
    table = replace(sheet, header_line=header.line, headers=header.cells)
    positions = {name: _only_match(table, name, rivals) for name, rivals in wanted.matches(header.cells).items()}
    typed_header = next((row.cells for row in sheet.rows if row.line == header.line), header.cells)
    repeats = {line for line, cells in sheet.rows if line > header.line and len(cells) > 1 and cells == typed_header}
    rows = [row for row in sheet.rows if row.line > header.line and row.line not in repeats]
    if not rows:
        raise table.error(None, "no rows follow the header. Add some.")
    if skipped := [row.line for row in sheet.rows if row.line < header.line or row.line in repeats]:
        table.notes.append(f"skipped as a title or repeated header: line {listing(skipped)}")
    return _rectangular(replace(table, rows=rows, positions=positions), len(typed_header))


def _only_match(table: UserTable, name: str, positions: list[int]) -> int:
    rivals = [table.headers[position] for position in positions]
    if len(rivals) == 1:
        return positions[0]
    cause = f"{' and '.join(map(repr, rivals))} could each be the {name}."
    if header_key(rivals[0]) == header_key(rivals[1]):
        raise table.error(None, f"{cause} Give each column a header of its own.")
    raise AmbiguityError(f"{table.place()}: {cause}", columns={**table.options.columns, name: rivals[0]})


def _rectangular(table: UserTable, header_width: int) -> UserTable:
    """Pad the rows to one width. A line of text that is longer than the header has a stray delimiter."""
    width = len(table.headers)
    for row, (_, cells) in enumerate(table.rows):
        filled = ilen(rstrip(cells, not_)) if len(cells) > len(table.headers) else 0
        if filled > len(table.headers) and len(cells) > header_width and not table.sheet:
            remedy = "Give each column a header, and put quotation marks around any value that holds the separator."
            raise table.error(row, f"{filled} cells under {len(table.headers)} headers. {remedy}")
        width = max(width, filled)
    if width * len(table.rows) > MAX_TABLE_CELLS:
        size = f"{len(table.rows):,} rows of {width:,} columns"
        raise table.error(None, f"{size} are more than the limit of {MAX_TABLE_CELLS:,} cells. Drop unused columns.")
    padding = [""] * width
    rows = [row if len(row.cells) == width else SheetRow(row.line, (row.cells + padding)[:width]) for row in table.rows]
    return replace(table, headers=(table.headers + padding)[:width], rows=rows)


def missing_header(sheet: UserTable, wanted: Wanted) -> LexiscopeError:
    """Describe the widest row that could be the header, and propose a header for each absent column."""
    rows = head(sheet)
    row = max(rows[:1] + list(filterfalse(has_numbers, rows)), key=lambda row: len(row.cells))
    absent = wanted.absent(row.cells) or list(wanted.required)
    sought = listing(repr(wanted.options.columns.get(name, name)) for name in absent)
    cause = f"{sheet.source}, line {row.line}: no column for {sought} among {listing(map(repr, row.cells))[:400]}. "
    cause += f"Add a header row with {listing(wanted.required)}. {wanted.hint}".strip()
    headers = with_stand_ins(row.cells)
    if has_numbers(row):  # it is data, so columns go by number
        headers = [str(position + 1) for position in range(len(headers))]
    taken = [positions[0] for positions in wanted.matches(headers).values()]
    below = rows[rows.index(row) + 1 :] or rows
    worded = {position for _, cells in below for position, cell in enumerate(cells) if cell[:1].isalpha()}
    free = [header for position, header in enumerate(headers) if position in worded and position not in taken]
    if len(free) < len(absent):
        return LexiscopeError(cause)
    columns = dict(wanted.options.columns)
    for name in absent:
        usual = {name, *wanted.synonyms.get(name, "").split()}
        columns[name] = max(free, key=lambda header: len(usual.intersection(words_of(header))))
        free.remove(columns[name])
    return AmbiguityError(cause, columns=columns)
