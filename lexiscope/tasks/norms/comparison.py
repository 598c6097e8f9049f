"""The first stage of the fused norms model: compare some items with every training concept and every property.

An item is a word in one sense, and a view is its description in one embedding or knowledge source. A kernel is a matrix
of similarities between concepts. A root frequency is the square root of how many people listed a property, scaled to at
most 1. A property's holders are the training concepts that have it.

All that uses norms leaves out those of the item's own word, in any sense. So training concepts look like new ones, and
a baseball bat learns nothing from the animal.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, rows_of_same_word, take
from lexiscope.core.matrices import row_blocks
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.training_concepts import ColumnTotals, TrainingConcepts, combine_kernels
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.norms.wording import SharedPrefixes, WordingMatches, shared_prefixes


class Comparison:
    """A block of items, few enough for matrices with a column for each training concept or property to stay small.

    Args:
        training: What the model keeps of its training concepts.
        views: The items in every embedding and source, centred as the training concepts are.
        left_out: For each item, the rows of the training concepts that are the same word, in whatever sense.
        own_rows: If the items are training concepts, their rows among those.
    """

    def __init__(
        self,
        training: TrainingConcepts,
        views: ConceptViews,
        left_out: Sequence[Sequence[int]],
        own_rows: np.ndarray | None = None,
    ) -> None:
        self.training = training
        self.views = views
        self._own_rows = own_rows
        self._is_left_out = _indicator_matrix(left_out, len(training.items))
        self._left_out_cells = self._is_left_out.nonzero()

        self.kernel_by_view = views.kernels(training.views)
        """The items' similarities to the training concepts, in matrices of shape (n_items, n_concepts)."""
        self.combined_kernel = combine_kernels(self.kernel_by_view, training.kernel_weights)
        """Their weighted sum."""
        if own_rows is None:
            weights = ridge.prediction_weights(self.combined_kernel, training.inverse_kernel, left_out)
        else:
            weights = training.held_out_weights(own_rows, left_out)
        self.ridge_weights = weights
        """A kernel ridge regression's weight for each training concept, of shape (n_items, n_concepts)."""
        self.ridge_scores = np.ascontiguousarray(weights @ training.root_frequencies)
        """The root frequencies that it predicts, of shape (n_items, n_properties)."""
        self.n_holders = self.total(training.totals.holders)
        """How many training concepts have each property. It broadcasts to (n_items, n_properties)."""
        self.matches = WordingMatches.between(views, training.wording)
        """How well the items match each property's name."""

    @classmethod
    def of_items(
        cls, items: Sequence[Item], training: TrainingConcepts, resources: Resources
    ) -> Iterator["Comparison"]:
        """Look any items up in the embeddings and sources, and compare a block of them at a time."""
        if not items:
            return
        views = ConceptViews.of(items, resources).centered(training.view_centers)
        left_out = rows_of_same_word(items, training.items)
        for block in row_blocks(len(items), training.cells_per_item):
            yield cls(training, views[block], left_out[block])

    @classmethod
    def of_training_concepts(cls, rows: np.ndarray, training: TrainingConcepts) -> Iterator["Comparison"]:
        """Give what `of_items` would for the training concepts at some rows, which need no looking up."""
        left_out = rows_of_same_word(take(training.items, rows), training.items)
        for block in row_blocks(len(rows), training.cells_per_item):
            yield cls(training, training.views[rows[block]], left_out[block], own_rows=rows[block])

    @cached_property
    def prefixes(self) -> SharedPrefixes:
        """How far each item starts like a word of each property's name."""
        return shared_prefixes(self.views, self.training.wording)

    def is_listed(self) -> np.ndarray:
        """Give the labels of items that are training concepts, as booleans of shape (n_items, n_properties)."""
        assert self._own_rows is not None, "other items have no labels here"
        return self.training.is_listed[self._own_rows].toarray() > 0

    def total(self, totals: ColumnTotals) -> np.ndarray:
        """Give each column's total over the training concepts that each item may use.

        Returns:
            Shape (n_items, n_columns), or just (n_columns,) when no item leaves a concept out.
        """
        if self._is_left_out.nnz == 0:
            return totals.sums
        return totals.sums - (self._is_left_out @ totals.values).toarray()

    def zero_left_out(self, by_concept: np.ndarray) -> np.ndarray:
        """Copy a matrix of shape (n_items, n_concepts), with 0 at the concepts that are left out for each item."""
        usable = by_concept.astype(np.float32, order="C")
        usable[self._left_out_cells] = 0
        return usable


def _indicator_matrix(columns_by_row: Sequence[Sequence[int]], n_columns: int) -> csr_array:
    """Return a sparse matrix with 1 at the given columns of each row."""
    columns = [column for row_columns in columns_by_row for column in row_columns]
    row_starts = np.cumsum([0, *map(len, columns_by_row)])
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, row_starts), shape=(len(columns_by_row), n_columns))
