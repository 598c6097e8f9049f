"""Paired tests between embeddings that were each learnt with several seeds."""

import numpy as np
import pytest

from lexiscope.core.seeds import difference_over_seeds, mean_over_seeds
from lexiscope.core.statistics import estimate_mean

N_ITEMS = 100


def paired_test(first, second):
    return estimate_mean(first - second)


def test_without_seeds_it_is_the_ordinary_paired_test():
    first, second = np.random.default_rng(0).normal(size=(2, 1, N_ITEMS))
    assert difference_over_seeds(first, second, paired_test) == pytest.approx(paired_test(first[0], second[0]))
    assert mean_over_seeds([estimate_mean(first[0])]) == pytest.approx(estimate_mean(first[0]))


def test_seeds_that_score_alike_give_the_test_of_their_means():
    scores = np.random.default_rng(0).normal(size=(5, N_ITEMS))
    scores -= scores.mean(axis=1, keepdims=True)
    first, second = scores[:3] + 0.2, scores[3:]
    expected = paired_test(first.mean(axis=0), second.mean(axis=0))
    assert difference_over_seeds(first, second, paired_test) == pytest.approx(expected)


def test_lucky_seeds_are_not_taken_for_a_difference():
    random = np.random.default_rng(0)
    p_values = []
    for _ in range(300):
        luck = random.normal(scale=0.3, size=(2, 3, 1))
        first, second = luck + random.normal(size=(2, 3, N_ITEMS))
        ignoring_seeds = paired_test(first.mean(axis=0), second.mean(axis=0))
        p_values.append([difference_over_seeds(first, second, paired_test).p_value, ignoring_seeds.p_value])
    false_alarms, false_alarms_ignoring_seeds = np.mean(np.less(p_values, 0.05), axis=0)
    assert 0.01 < false_alarms < 0.07
    assert false_alarms_ignoring_seeds > 0.3
