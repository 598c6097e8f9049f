"""Words rated on scales, as a matrix, and its folds."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from lexiscope.core.items import Item, Use, take
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.vectors.embedders import texts_to_encode


@dataclass(frozen=True)
class Options:
    test: list[str] | None = None


@dataclass(frozen=True)
class Ratings:
    items: list[Item]
    scales: list[str]
    values: np.ndarray  # item by scale; NaN where there is no rating
    families: np.ndarray  # one name for all senses, forms and spellings of a word
    noise: np.ndarray | None = None  # the sampling variance of each mean, for the ceiling alone
    test: np.ndarray | None = field(default=None)  # which items the config holds out

    def subset(self, rows: np.ndarray) -> "Ratings":
        return Ratings(take(self.items, rows), self.scales, self.values[rows], self.families[rows])

    def claims(self) -> list[tuple[Item, str]]:
        """A source of facts has no numbers, so it cannot restate ratings."""
        return []

    def texts(self, language: Language) -> set[str]:
        return texts_to_encode(self.items, language) | set(map(as_shown, self.items))

    def parts(self, count: int) -> np.ndarray:
        """Deals the families out at random."""
        families, positions = np.unique(self.families, return_inverse=True)
        return np.random.RandomState(0).permutation(len(families))[positions] % count

    def splits(self, folds: int) -> list[Split]:
        tests = [self.test] if self.test is not None else [self.parts(folds) == fold for fold in range(folds)]
        return [Split(str(fold), np.flatnonzero(~test), np.flatnonzero(test)) for fold, test in enumerate(tests)]


def as_shown(item: Item) -> str:
    return f"{item.word} ({item.hint})" if item.hint else item.word


def uses_in(table: pa.Table) -> list[Use]:
    """One for each row of a table of ratings."""
    return list(map(Use, *(table[name].to_pylist() for name in ("word", "sentence", "pos"))))


def load(table: pa.Table, options: Options, language: Language) -> Ratings:
    listed, named = uses_in(table), table["scale"].to_pylist()
    row_of = {use: row for row, use in enumerate(sorted(set(listed), key=repr))}
    column_of = {scale: column for column, scale in enumerate(dict.fromkeys(named))}
    cells = [row_of[use] for use in listed], [column_of[scale] for scale in named]
    values, noise = np.full((2, len(row_of), len(column_of)), np.nan)
    values[cells], noise[cells] = (table[name].to_numpy() for name in ("rating", "noise"))
    items = [reading.item for reading in language.read(list(row_of))]
    families = [language.family(use.text) for use in row_of]
    test = None
    if options.test is not None:
        if absent := [text for text in options.test if language.family(text) not in set(families)]:
            raise LexiscopeError(f"These test items are not in the ratings: {', '.join(absent[:10])}. Correct `test`.")
        test = np.isin(families, list(map(language.family, options.test)))
    return Ratings(items, list(column_of), values, np.array(families), noise, test)
