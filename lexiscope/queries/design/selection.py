"""Match the cells' candidates, and look for more of them until the design is filled and balanced."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import flatten, map_reduce

from lexiscope.core.items import take
from lexiscope.core.progress import with_progress
from lexiscope.queries.design.candidates import Candidate, Supply
from lexiscope.queries.design.cells import DesignLayout
from lexiscope.queries.design.matching import Balance, Matching, standardised_differences
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool

# These are standardised differences between two cells.
MOST_DIFFERENCE = 0.05  # on a matched measure; a design with more is given with a warning
MATCHED_GOAL = 0.025
SHARED_LEVEL_GOAL = 0.1  # on a factor's measure, between cells that share its level
MOST_SHARED_LEVEL_PENALTY = 0.3  # so that this wish gives way to the matching
COST_PER_PREDICTION = 2.0
PLENTY_PER_WORD = 10  # a cell with so many candidates for each word gains nothing from predicted ones

FamiliesOf = Callable[[Sequence[Candidate]], list[frozenset[str]]]


class Selection(NamedTuple):
    """Some sets, each with a word for every cell, and the largest standardised difference on a matched measure."""

    sets: list[list[Candidate]]
    largest_difference: float


class Selector:
    """The search for one design's words.

    Args:
        spec: What the user asked for.
        layout: The cells and measures.
        pool: The words to choose from.
        families_of: Gives the families of the words that each of some candidates would use up.
    """

    def __init__(self, spec: DesignSpec, layout: DesignLayout, pool: WordPool, families_of: FamiliesOf) -> None:
        self.spec = spec
        self.layout = layout
        self.pool = pool
        self.n_sets = spec.per_cell or len(pool)
        self._families_of = families_of
        self.supplies = [Supply(cell, pool, self.n_sets, human_only=spec.human_only) for cell in layout.cells]

    def fill_cells(self) -> list[Supply]:
        """Find enough candidates for each cell, and list the supplies of those that have too few."""
        return [supply for supply in with_progress(self.supplies) if not supply.grow_to(self.n_sets)]

    def select(self) -> Selection:
        """Give the best selection that can be found, which may have too few sets or too large a difference."""
        best = self._solve()
        while len(best.sets) < self.n_sets or best.largest_difference > MOST_DIFFERENCE:
            if not self._add_candidates():
                break
            best = min(best, self._solve(), key=lambda found: (-len(found.sets), found.largest_difference))
        return best

    def matching(self) -> Matching:
        """State the problem in arrays, with the candidates that have been found so far."""
        candidates = self._candidates()
        rows = [candidate.word.position for candidate in candidates]
        numeric = self.layout.numeric
        return Matching(
            cells=np.repeat(np.arange(len(self.supplies)), [len(supply.candidates) for supply in self.supplies]),
            values=np.array(
                [[candidate.values[measure].number for measure in numeric] for candidate in candidates], float
            ),
            costs=self.pool.costs[rows] + [COST_PER_PREDICTION * candidate.n_predicted for candidate in candidates],
            families=self._families_of(candidates),
            tolerances=np.array(list(self.layout.tolerances.values()), float),
            balances=self._balances(),
        )

    def _candidates(self) -> list[Candidate]:
        return list(flatten(supply.candidates for supply in self.supplies))

    def _solve(self) -> Selection:
        matching = self.matching()
        sets = matching.solve(self.n_sets, self.spec.seed)
        columns = range(len(matching.tolerances)) if len(sets) == self.n_sets else ()
        differences = [standardised_differences(matching.values[sets, column]).max() for column in columns]
        candidates = self._candidates()
        return Selection([take(candidates, members) for members in sets], max(differences, default=0.0))

    def _add_candidates(self) -> bool:
        """Grow the supplies that still have words with people's values or, if none has, the scarce ones."""
        growing = [supply for supply in self.supplies if supply.can_grow_without_predictions]
        scarce = [supply for supply in self.supplies if len(supply.candidates) < PLENTY_PER_WORD * self.n_sets]
        growing = growing or [supply for supply in scarce if supply.can_grow]
        for supply in growing:
            supply.grow()
        return bool(growing)

    def _balances(self) -> list[Balance]:
        """Ask for equal means on each matched measure, and on a factor's measure within each of its levels."""
        layout = self.layout
        balances = []
        for column, measure in enumerate(layout.numeric):
            if measure in layout.tolerances:
                balances.append(Balance(column, list(range(len(layout.cells))), MATCHED_GOAL))
                continue
            conditions = [cell.conditions_on(measure) for cell in layout.cells]
            groups = map_reduce(range(len(conditions)), conditions.__getitem__).values()
            if len(groups) > 1:
                balances += [Balance(column, group, SHARED_LEVEL_GOAL, MOST_SHARED_LEVEL_PENALTY) for group in groups]
        return [balance for balance in balances if len(balance.cells) > 1]
