"""The solver of designs, on arrays."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lexiscope.queries.design.balance import equivalence_p
from lexiscope.queries.design.matching import Balance, Matching, standardised_differences


def problem(values, cells, tolerances, families=None, costs=None):
    every_cell = sorted(set(cells.tolist()))
    return Matching(
        cells=cells,
        values=values,
        costs=np.zeros(len(cells)) if costs is None else costs,
        families=[frozenset([str(family)]) for family in (range(len(cells)) if families is None else families)],
        tolerances=np.array(tolerances, float),
        balances=[Balance(column, every_cell, goal=0.025) for column in range(len(tolerances))],
    )


@pytest.mark.parametrize(("n_cells", "n_sets", "seed"), [(2, 12, 0), (3, 60, 1), (6, 25, 2)])
def test_cells_that_differ_by_a_standard_deviation_are_balanced_within_the_tolerances(n_cells, n_sets, seed):
    rng = np.random.default_rng(seed)
    cells = np.repeat(np.arange(n_cells), 250)
    values = rng.normal(size=(len(cells), 4)) + rng.uniform(-0.6, 0.6, (n_cells, 4))[cells]
    values[:, 0] = np.round(2 * values[:, 0])
    families = rng.integers(len(cells) // 2, size=len(cells))
    sets = problem(values, cells, [0, 0.5, np.inf, np.inf], families).solve(n_sets, seed=0)
    assert (cells[sets] == np.arange(n_cells)).all() and len(set(families[sets].flat)) == n_sets * n_cells
    assert np.ptp(values[sets, 0], axis=1).max() == 0 and np.ptp(values[sets, 1], axis=1).max() <= 0.5
    for column, (first, second) in product(range(4), combinations(values[sets].transpose(1, 2, 0), 2)):
        pooled = np.sqrt((first[column].var(ddof=1) + second[column].var(ddof=1)) / 2)
        assert abs(first[column].mean() - second[column].mean()) <= 0.05 * pooled


@given(st.integers(0, 10_000))
def test_as_many_sets_are_found_as_an_exhaustive_search_finds(seed):
    rng = np.random.default_rng(seed)
    cells = np.repeat(np.arange(3), 4)
    values = rng.integers(4, size=(12, 2)).astype(float)
    families = rng.integers(16, size=12)
    possible = [list(s) for s in product(*np.arange(12).reshape(3, 4)) if np.ptp(values[list(s)], axis=0).max() <= 1]

    def most_sets(remaining, used):
        free = [s for s in remaining if len(set(families[s]) - used) == 3]
        return max((1 + most_sets(free[n + 1 :], used | set(families[s])) for n, s in enumerate(free)), default=0)

    assert len(problem(values, cells, [1, 1], families).choose_sets(4, seed=0)) == most_sets(possible, set())


def test_costly_words_are_left_where_cheap_ones_match_as_well():
    values = np.tile(np.arange(20.0), 4)[:, None]
    is_costly = np.tile(np.repeat([True, False], 20), 2)
    sets = problem(values, np.repeat([0, 1], 40), [np.inf], costs=2.0 * is_costly).solve(15, seed=0)
    assert not is_costly[sets].any()


def test_the_equivalence_test_is_the_larger_of_two_one_sided_t_tests():
    differences = np.random.default_rng(0).normal(0.1, 0.5, 30)
    above = stats.ttest_1samp(differences, -0.3, alternative="greater").pvalue
    below = stats.ttest_1samp(differences, 0.3, alternative="less").pvalue
    assert equivalence_p(differences, 0.3) == pytest.approx(max(above, below))
    assert equivalence_p(np.zeros(5), 0.0) == 0 and equivalence_p(np.ones(5), 0.5) == 1


def test_cells_without_spread_differ_by_nothing_or_by_infinity():
    assert standardised_differences(np.array([[4, 4, 5], [4, 4, 5.0]]))[2].tolist() == [np.inf, np.inf, 0]
    assert standardised_differences(np.full((3, 2), 0.1)).max() == 0
