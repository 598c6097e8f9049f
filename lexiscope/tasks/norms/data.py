"""Property norms as a sparse matrix of concepts by properties, and their splits into training and test concepts.

An item is a word resolved to its sense, and a concept is an item that people listed properties for. A word's family is
all its senses, forms and spellings, which are held out together.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from lexiscope.core.holdout import in_listed_families, in_random_families
from lexiscope.core.items import Item, take, texts_of
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language.words import normalize
from lexiscope.vectors.embedders import texts_to_encode

# Li and Summers-Stay (2019) test on 138 of McRae's concepts and train on 400.
TEST_SHARE = 138 / 538
# Their vectors lacked McRae's other three concepts.
LEFT_OUT_OF_MCRAE = ["armour", "axe", "dunebuggy"]
# McRae marks the type of some properties with a prefix, as in `beh_-_flies`.
CODING_PREFIX = re.compile(r"^[a-z]+_-_")
PROPERTIES_CACHED = 2**15


@dataclass(frozen=True)
class NormsOptions:
    """What the config says about testing on one data set of norms.

    Attributes:
        exclude: Concepts that no split trains or tests on. A final model still learns them.
        test: Words whose families are the test concepts of a single split, in place of random splits.
        most_splits: A limit on the number of random splits.
    """

    exclude: list[str] = field(default_factory=list)
    test: list[str] | None = None
    most_splits: int | None = None


@dataclass(frozen=True)
class Norms:
    """The properties that people listed for some concepts.

    Attributes:
        items: The concepts.
        properties: The properties' names, shape (properties,).
        frequencies: How many people listed each property for each concept, shape (concepts, properties).
        categories: The commonest type of each property, such as "taxonomic", where the norms give types.
        options: What the config says about testing.
        families: The word family of each concept. Only `splits` needs them.
        fixed_test_rows: The concepts that the config's `test` holds out, or None for random splits.
    """

    items: list[Item]
    properties: np.ndarray
    frequencies: csr_array
    categories: dict[str, str] = field(default_factory=dict)
    options: NormsOptions = field(default_factory=NormsOptions)
    families: list[str] = field(default_factory=list)
    fixed_test_rows: np.ndarray | None = None

    def subset(self, rows: np.ndarray) -> "Norms":
        """Keep some concepts, with no trace of the properties that only the others have."""
        frequencies = self.frequencies[rows]
        used_columns = np.unique(frequencies.indices)
        return Norms(take(self.items, rows), self.properties[used_columns], frequencies[:, used_columns])

    @property
    def relative_frequencies(self) -> csr_array:
        """The frequencies as shares of their concept's total, so that each row sums to 1."""
        shares = self.frequencies.copy()
        properties_per_concept = np.diff(shares.indptr)
        shares.data /= np.repeat(shares.sum(axis=1), properties_per_concept)
        return shares

    @property
    def root_frequencies(self) -> csr_array:
        """The square roots of the frequencies, scaled to run from 0 to 1.

        The root keeps the few properties that everyone lists from drowning the rest.
        """
        return (self.frequencies / self.frequencies.max()).sqrt().astype(np.float32)

    @property
    def is_listed(self) -> csr_array:
        """The indicator matrix, which is 1 where anyone listed a property for a concept."""
        return self.frequencies.sign()

    def claims(self) -> list[tuple[Item, str]]:
        """List each concept with each of its properties, in plain words."""
        rows, columns = self.frequencies.nonzero()
        return list(zip(take(self.items, rows), map(property_text, self.properties[columns]), strict=True))

    def texts(self, language: Language) -> set[str]:
        """Gather all that the models will ask an encoder for, about the concepts and about the properties."""
        for_facts = {text for item in self.items for text in language.texts_to_weigh_facts_of(item)}
        return texts_to_encode(self.items, language) | for_facts | set(map(property_text, self.properties))

    def rows_for_splits(self) -> np.ndarray:
        """Find the positions of the concepts that the splits draw on: all but those in `options.exclude`."""
        is_excluded = np.zeros(len(self.items), bool)
        for name in self.options.exclude:
            is_excluded |= self._mask_of_concept(name)
        return np.flatnonzero(~is_excluded)

    def _mask_of_concept(self, name: str) -> np.ndarray:
        """Mark the concept that is spelt exactly as an excluded name, or failing that those that normalise to it."""
        spellings = texts_of(self.items)  # an array of the concepts' names, as the data set wrote them
        if name in spellings:
            return spellings == name
        # Normalising puts a name in lower case, with spaces for underscores.
        normalized_concepts = [normalize(item.text) for item in self.items]
        normalized_name = normalize(name)
        # These are excluded unasked from any norms in McRae's format, which need not have them all.
        if normalized_name not in normalized_concepts and normalized_name not in LEFT_OUT_OF_MCRAE:
            raise LexiscopeError(unknown_name("concept in `exclude`", normalized_name, normalized_concepts))
        return np.array(normalized_concepts) == normalized_name

    def splits(self, count: int) -> list[Split]:
        """Make `count` random splits by family, or the single split that the config fixes.

        They depend on the concepts' names alone, so all models share them.
        """
        rows = self.rows_for_splits()
        if self.fixed_test_rows is not None:
            test_masks = [np.isin(rows, self.fixed_test_rows)]
        else:
            families = take(self.families, rows)
            test_size = round(len(rows) * TEST_SHARE)
            split_count = min(count, self.options.most_splits or count)
            # Each mask marks whole families, drawn at random, that have at most `test_size` concepts together.
            test_masks = [in_random_families(families, test_size, seed) for seed in range(split_count)]
        return [Split(str(number), rows[~is_test], rows[is_test]) for number, is_test in enumerate(test_masks)]


def frequency_matrix(table: pa.Table) -> tuple[np.ndarray, np.ndarray, csr_array]:
    """Turn a table with a row for each concept and property into a matrix.

    Returns:
        The sorted concepts, the sorted properties, and the frequencies, shape (concepts, properties).
    """
    concepts, rows = np.unique(table["concept"].to_pylist(), return_inverse=True)
    properties, columns = np.unique(table["property"].to_pylist(), return_inverse=True)
    frequencies = csr_array((table["frequency"].to_pylist(), (rows, columns)), dtype=np.float32)
    frequencies.eliminate_zeros()
    return concepts, properties, frequencies


def load_norms(table: pa.Table, options: NormsOptions, language: Language) -> Norms:
    """Make norms of a reader's table, without the concepts that have no property."""
    concepts, properties, frequencies = frequency_matrix(table)
    norms = Norms(language.items(concepts.tolist()), properties, frequencies)
    norms = norms.subset(np.flatnonzero(frequencies.sum(axis=1)))
    families = [language.family_key(item.text) for item in norms.items]
    norms = replace(norms, categories=_commonest_categories(table), options=options, families=families)
    if options.test is None:
        return norms
    rows = norms.rows_for_splits()
    # A word in `options.test` holds out every concept of its family.
    is_test = in_listed_families(take(families, rows), options.test, language)
    return replace(norms, fixed_test_rows=rows[is_test])


def _commonest_categories(table: pa.Table) -> dict[str, str]:
    """Find the category that each property is given most often. A tie goes to the last in the alphabet."""
    labelled = zip(table["property"].to_pylist(), table["category"].to_pylist(), strict=True)
    counts = Counter((name, category) for name, category in labelled if category)
    rarest_first = sorted(counts, key=lambda labelling: (counts[labelling], labelling))
    return dict(rarest_first)  # a later category of a property overwrites an earlier one


@lru_cache(maxsize=PROPERTIES_CACHED)
def property_text(name: str) -> str:
    """Write a property's name as plain words, without a coding prefix such as `beh_-_`."""
    return normalize(CODING_PREFIX.sub("", name))
