"""Choose sets of alike words, one from each cell, so that the cells' means agree. This knows only arrays.

1. Sets are proposed by linear assignment: the words of the scarcest cell get partners from each other cell in turn.
2. An integer program takes the cheapest sets that share no family of words. If too few are left, it is given every
   set that keeps to the tolerances, or a large sample of them.
3. Words are exchanged one at a time, under a growing penalty on the differences between the cells' means.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import LinearConstraint, linear_sum_assignment, milp
from scipy.sparse import csr_array

FORBIDDEN = 1e6  # the cost of a set that breaks a tolerance
ROUNDING = 1e-9  # by which a difference may exceed its tolerance
MOST_SETS_ENUMERATED = 5000
SOLVER_OPTIONS = {"node_limit": 100, "mip_rel_gap": 0.01}  # a limit on time would make the words depend on the machine
FIRST_PENALTY = 0.01
PENALTY_GROWTH = 2
FEWEST_SWEEPS = 24
MOST_SWEEPS = 400  # so that no penalty overflows
MOST_EXCHANGES = 8000  # a small design is the hardest to balance, and gets more sweeps
PATIENT_SWEEPS = 12  # after which the goals are relaxed, so as not to spoil the sets for a last decimal
LENIENCE = 1.9


class Balance(NamedTuple):
    """A wish that some cells have the same mean on one measure."""

    column: int  # of the values
    cells: list[int]
    goal: float  # the standardised difference that is small enough
    most_penalty: float = np.inf  # a wish with a limit gives way to those without


@dataclass(frozen=True)
class Matching:
    """The candidates of a design. A *set* is a row of their numbers, with one for each cell.

    Attributes:
        cells: The cell of each candidate, of shape (candidates,).
        values: Their values, of shape (candidates, measures).
        costs: How far each is to be avoided, in squared standard deviations.
        families: For each, the families of the words that it would use up.
        tolerances: For the first measures, on which a set's words should be alike, the most by which they may differ.
        balances: The means that should agree.
    """

    cells: np.ndarray
    values: np.ndarray
    costs: np.ndarray
    families: Sequence[frozenset[str]]
    tolerances: np.ndarray
    balances: Sequence[Balance]

    def solve(self, n_sets: int, seed: int) -> np.ndarray:
        """Choose `n_sets` sets, or as many as can be found, in the shape (sets, cells)."""
        sets = self.choose_sets(n_sets, seed)
        return _Exchange(self, sets, seed).balanced() if len(sets) == n_sets else sets

    def choose_sets(self, n_sets: int, seed: int) -> np.ndarray:
        """Take the first two steps, which settle how many sets there are."""
        anchors = self.members[self._scarcest_first[0]]
        most_promising = anchors[np.argsort(self._best_case_costs(anchors), kind="stable")[: 2 * n_sets]]
        proposed = np.concatenate([self._assigned(most_promising), self._assigned(anchors)])
        sets = self._cheapest_disjoint(proposed, n_sets)
        if len(sets) < n_sets:
            enlarged = self._cheapest_disjoint(
                np.concatenate([proposed, self._enumerated(np.random.default_rng(seed))]), n_sets
            )
            sets = max(sets, enlarged, key=len)
        return sets

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The candidates of each cell."""
        return [np.flatnonzero(self.cells == cell) for cell in range(self.cells.max() + 1)]

    @cached_property
    def points(self) -> np.ndarray:
        """The values on which a set's words should be alike, in standard deviations within a cell."""
        matched = self.values[:, : len(self.tolerances)]
        deviations = np.sqrt(np.mean([matched[members].var(axis=0) for members in self.members], axis=0))
        return (matched - matched.mean(axis=0)) / np.where(deviations > ROUNDING, deviations, 1)

    @cached_property
    def _scarcest_first(self) -> list[int]:
        return sorted(range(len(self.members)), key=lambda cell: len(self.members[cell]))

    def costs_of_joining(self, partial_sets: np.ndarray, cell: int) -> np.ndarray:
        """Price each of a cell's candidates as the next word of each partial set, in the shape (sets, candidates).

        That is its own cost, and what it adds to the set's sum of squared distances from its centre.
        """
        members = self.members[cell]
        size = partial_sets.shape[1]
        centres = self.points[partial_sets].mean(axis=1)
        points = self.points[members]
        distances = np.square(centres).sum(axis=1)[:, None] - 2 * centres @ points.T + np.square(points).sum(axis=1)
        costs = size / (size + 1) * distances + self.costs[members]
        for column in np.flatnonzero(np.isfinite(self.tolerances)):
            tolerance = self.tolerances[column] + ROUNDING
            taken = self.values[partial_sets, column]
            lowest = taken.max(axis=1, keepdims=True) - tolerance
            highest = taken.min(axis=1, keepdims=True) + tolerance
            offered = self.values[members, column]
            costs[(offered < lowest) | (offered > highest)] = FORBIDDEN
        return costs

    def _best_case_costs(self, anchors: np.ndarray) -> np.ndarray:
        """Price each word of the scarcest cell with its nearest partners, as if no other word wanted them."""
        nearest = [self.costs_of_joining(anchors[:, None], cell).min(axis=1) for cell in self._scarcest_first[1:]]
        return self.costs[anchors] + np.sum(nearest, axis=0)

    def _assigned(self, anchors: np.ndarray) -> np.ndarray:
        """Complete as many words' sets as possible, at the least cost, using no candidate twice."""
        sets = anchors[:, None]
        for cell in self._scarcest_first[1:]:
            costs = self.costs_of_joining(sets, cell)
            rows, columns = linear_sum_assignment(costs)
            extended = np.column_stack([sets[rows], self.members[cell][columns]])
            sets = extended[costs[rows, columns] < FORBIDDEN]
        return sets[:, np.argsort(self._scarcest_first)]

    def _enumerated(self, rng: np.random.Generator) -> np.ndarray:
        """List all the sets within the tolerances or, if they are too many, a sample that favours the rare ones."""
        sets = self.members[self._scarcest_first[0]][:, None]
        for cell in self._scarcest_first[1:]:
            rows, columns = np.nonzero(self.costs_of_joining(sets, cell) < FORBIDDEN)
            if len(rows) > MOST_SETS_ENUMERATED:
                draws = rng.random(len(rows)) * np.bincount(rows)[rows]
                kept = np.sort(np.argpartition(draws, MOST_SETS_ENUMERATED)[:MOST_SETS_ENUMERATED])
                rows = rows[kept]
                columns = columns[kept]
            sets = np.column_stack([sets[rows], self.members[cell][columns]])
        return sets[:, np.argsort(self._scarcest_first)]

    def _cheapest_disjoint(self, sets: np.ndarray, n_sets: int) -> np.ndarray:
        """Solve the set packing problem: as many sets as are wanted, with no family twice, at the least cost."""
        sets = np.unique(sets, axis=0)
        if len(sets) == 0:
            return sets
        points = self.points[sets]
        costs = self.costs[sets].sum(axis=1) + np.square(points - points.mean(axis=1, keepdims=True)).sum(axis=(1, 2))
        uses = self._uses_of_families(sets)
        # The last variable counts the missing sets, each of which costs more than any choice among the others.
        missing_cost = n_sets * costs.max() + 1
        constraints = [
            LinearConstraint(uses, ub=1),
            LinearConstraint(np.ones((1, len(sets) + 1)), lb=n_sets, ub=n_sets),
        ]
        solution = milp(np.append(costs, missing_cost), integrality=1, constraints=constraints, options=SOLVER_OPTIONS)
        return sets[:0] if solution.x is None else sets[solution.x[:-1] > 0.5]

    def _uses_of_families(self, sets: np.ndarray) -> csr_array:
        """Count how often each set uses each family, in the shape (families, sets + 1)."""
        row_of_family: dict[str, int] = {}
        rows = []
        columns = []
        for column, candidates in enumerate(sets.tolist()):
            for family in sorted(family for candidate in candidates for family in self.families[candidate]):
                rows.append(row_of_family.setdefault(family, len(row_of_family)))
                columns.append(column)
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(row_of_family), len(sets) + 1))


def standardised_differences(values: np.ndarray) -> np.ndarray:
    """Give Cohen's d between every two columns of values of shape (words, cells), in the shape (cells, cells).

    Two columns without any spread differ by 0, or else by infinity.
    """
    means = values.mean(axis=0)
    variances = values.var(axis=0, ddof=1)
    differences = means[:, None] - means
    with np.errstate(divide="ignore", invalid="ignore"):
        standardised = differences / np.sqrt((variances[:, None] + variances) / 2)
    return np.where(np.abs(differences) < ROUNDING, 0, standardised)


class _Exchange:
    """A local search that keeps the sets within their tolerances, and brings the cells' means together."""

    def __init__(self, matching: Matching, sets: np.ndarray, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._matching = matching
        self._sets = sets.copy()
        self._used = Counter(family for candidate in sets.flat for family in matching.families[candidate])
        self._penalties = np.full(len(matching.balances), FIRST_PENALTY)

    def balanced(self) -> np.ndarray:
        """Sweep through the sets until each balance is met, or else give the sets that came nearest.

        Only the penalties of unmet balances grow, which pushes the search out of a local minimum.
        """
        balances = self._matching.balances
        goals = np.array([balance.goal for balance in balances])
        most_penalties = np.array([balance.most_penalty for balance in balances])
        best_sets = self._sets.copy()
        least_excess = np.inf
        n_sweeps = np.clip(MOST_EXCHANGES // self._sets.size, FEWEST_SWEEPS, MOST_SWEEPS)
        for sweep in range(n_sweeps if balances else 0):
            for cell in range(self._sets.shape[1]):
                self._sweep(cell)
            differences = np.array([self._largest_difference(balance) for balance in balances])
            excesses = differences - (goals if sweep < PATIENT_SWEEPS else LENIENCE * goals)
            excess = excesses[np.isinf(most_penalties)].max(initial=0)
            if excess <= least_excess:
                best_sets = self._sets.copy()
                least_excess = excess
            may_grow = (excesses > 0) & (self._penalties < most_penalties)
            if not may_grow.any():
                break
            # If several penalties always grew together, a search that is stuck would stay so.
            growing = may_grow if sweep < PATIENT_SWEEPS else self._rng.choice(np.flatnonzero(may_grow))
            self._penalties[growing] *= PENALTY_GROWTH
        return best_sets

    def _chosen_values(self, balance: Balance) -> np.ndarray:
        return self._matching.values[self._sets[:, balance.cells], balance.column]

    def _largest_difference(self, balance: Balance) -> float:
        return float(standardised_differences(self._chosen_values(balance)).max())

    def _sweep(self, cell: int) -> None:
        """Give each set in turn the word of one cell that suits it and the means best."""
        matching = self._matching
        members = matching.members[cell]
        contributions, wanted_sums = self._weighted_values(cell)
        squared_lengths = np.square(contributions).sum(axis=1)
        costs = matching.costs_of_joining(np.delete(self._sets, cell, axis=1), cell)
        places = np.searchsorted(members, self._sets[:, cell])
        excess = contributions[places].sum(axis=0) - wanted_sums
        for row, place in enumerate(places):
            excess -= contributions[place]
            # The squared length of `excess + contribution`, less the part that is the same for all.
            totals = costs[row] + squared_lengths + 2 * contributions @ excess
            totals[costs[row] >= FORBIDDEN] = np.inf
            best = self._take_cheapest_free(members, totals, place)
            self._sets[row, cell] = members[best]
            excess += contributions[best]

    def _weighted_values(self, cell: int) -> tuple[np.ndarray, np.ndarray]:
        """Scale the values so that the cell's penalty is the squared distance of their sums from the wanted ones.

        Returns:
            The values of its candidates, of shape (candidates, balances), and the other cells' mean sums.
        """
        matching = self._matching
        members = matching.members[cell]
        contributions = np.zeros((len(members), len(matching.balances)))
        wanted_sums = np.zeros(len(matching.balances))
        for index, balance in enumerate(matching.balances):
            if cell not in balance.cells:
                continue
            chosen = self._chosen_values(balance)
            deviation = np.sqrt(chosen.var(axis=0).mean())
            weight = np.sqrt(self._penalties[index]) / (deviation if deviation > ROUNDING else 1)
            contributions[:, index] = weight * matching.values[members, balance.column]
            wanted_sums[index] = weight * np.delete(chosen.sum(axis=0), balance.cells.index(cell)).mean()
        return contributions, wanted_sums

    def _take_cheapest_free(self, members: np.ndarray, totals: np.ndarray, current: int) -> int:
        """Give up a word's families, and take those of the cheapest word whose families are all free."""
        families = self._matching.families
        self._used.subtract(families[members[current]])
        cheaper = np.flatnonzero(totals < totals[current])
        by_total = cheaper[np.argsort(totals[cheaper], kind="stable")].tolist()
        free = (place for place in by_total if not any(self._used[family] for family in families[members[place]]))
        best = next(free, current)
        self._used.update(families[members[best]])
        return best
