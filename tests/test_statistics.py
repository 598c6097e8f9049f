"""Each kind of confidence interval covers the truth as often as it says.

Each `simulate_` function draws one data set, and returns an estimate from it together with the true value.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from arrays import items

from lexiscope.core import statistics
from lexiscope.core.metrics import Metric, System
from lexiscope.core.scores import ScoreTables
from lexiscope.core.statistics import Estimate, dyadic_estimate, linearized_correlation, linearized_mean
from lexiscope.report.chapters.norms import wilson_interval
from lexiscope.tasks.association.scoring import noise_ceiling
from lexiscope.tasks.attributes.model import macro_f1
from lexiscope.tasks.norms.scoring import mean_over_concepts
from lexiscope.tasks.ratings.bootstrap import FamilyBootstrap
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.registry import TASKS

SIMULATIONS = 400
CONCEPTS = 538
TEST_CONCEPTS = 138
TRAINING_CONCEPTS = CONCEPTS - TEST_CONCEPTS
PAIRS = 3000
PAIRED_ITEMS = 200


def simulate_independent_mean(random):
    return statistics.estimate_mean(random.binomial(10, 0.4, TEST_CONCEPTS) / 10), 0.4


def simulate_median(random):
    return statistics.bootstrap_median(random.lognormal(size=101)), 1


def simulate_share(random):
    number = wilson_interval(random.binomial(200, 0.3) / 200, 200)
    return Estimate(*number[:3]), 0.3


def simulate_overlapping_splits(random):
    """The score of a split is the squared error with which the training mean predicts the test values."""
    values = random.normal(size=CONCEPTS)
    errors = []
    for _ in range(10):
        test, training = np.split(values[random.permutation(CONCEPTS)], [TEST_CONCEPTS])
        errors.append(((test - training.mean()) ** 2).mean())
    return statistics.corrected_resampled_mean(
        np.array(errors), TEST_CONCEPTS / TRAINING_CONCEPTS
    ), 1 + 1 / TRAINING_CONCEPTS


def simulate_ablation(random):
    """Each concept has a true loss, to which each refit adds noise."""
    losses = random.normal(-0.01, 0.04, CONCEPTS)
    test_sets = [random.permutation(CONCEPTS)[:TEST_CONCEPTS] for _ in range(3)]
    observed = [pd.Series(losses[rows] + random.normal(0, 0.05, TEST_CONCEPTS), rows) for rows in test_sets]
    estimate, _ = mean_over_concepts(observed)
    return estimate, -0.01


class MeasuredPairs(NamedTuple):
    cues: np.ndarray
    targets: np.ndarray
    first: np.ndarray
    second: np.ndarray

    def estimate(self, statistic):
        return dyadic_estimate(statistic, self.cues, self.targets)


def draw_pairs(random):
    """Draw two measures that correlate by 0.5 and have a variance of 12, a part of which is due to the items."""
    cues, targets = random.integers(PAIRED_ITEMS, size=(2, PAIRS))

    def component():
        item_effects = random.normal(size=PAIRED_ITEMS)
        return item_effects[cues] + item_effects[targets] + 2 * random.normal(size=PAIRS)

    shared = component()
    return MeasuredPairs(cues, targets, shared + component(), shared + component())


def simulate_correlation_over_pairs(random):
    pairs = draw_pairs(random)
    return pairs.estimate(linearized_correlation(pairs.first, pairs.second)), 0.5


def simulate_difference_over_pairs(random):
    pairs = draw_pairs(random)
    worse = linearized_correlation(pairs.first + 6 * random.normal(size=PAIRS), pairs.second)
    return pairs.estimate(linearized_correlation(pairs.first, pairs.second).minus(worse)), 0.25


def simulate_error_over_pairs(random):
    pairs = draw_pairs(random)
    return pairs.estimate(linearized_mean((pairs.first - pairs.second) ** 2)), 12


def simulate_ceiling_over_pairs(random):
    pairs = draw_pairs(random)
    return pairs.estimate(noise_ceiling(pairs.first, random.exponential(3, PAIRS))), 0.75**0.5


def simulate_resampled_attributes(random):
    """Each of 150 attributes has five triples of each label, and some attributes are easier than others."""
    right_answers = random.binomial(5, random.beta(6, 2, (150, 1)), (150, 2))
    true_negatives, true_positives = (statistics.bootstrap_weights(150) @ right_answers).T
    errors = 1500 - true_negatives - true_positives
    return statistics.bootstrap_estimate(macro_f1(true_negatives, true_positives, errors)), 0.75


def simulate_resampled_words(random):
    """Each of 150 words has two senses, which are rated alike."""
    shared, first_noise, second_noise = np.repeat(random.normal(size=(3, 150, 1)), 2, axis=1)
    ratings = Ratings(items(300), ["a"], first_noise, families=np.repeat(np.arange(150), 2))
    correlations = FamilyBootstrap(ratings).pearson(shared + first_noise, shared + second_noise)
    return statistics.bootstrap_estimate(correlations[:, 0]), 0.5


@pytest.fixture
def few_resamples(monkeypatch):
    """Coverage is checked to within a few points, for which a quarter of the resamples is enough."""
    monkeypatch.setattr(statistics, "RESAMPLES", 250)


@pytest.mark.usefixtures("few_resamples")
@pytest.mark.parametrize(
    "simulate",
    [
        simulate_independent_mean,
        simulate_median,
        simulate_share,
        simulate_overlapping_splits,
        simulate_ablation,
        simulate_correlation_over_pairs,
        simulate_difference_over_pairs,
        simulate_error_over_pairs,
        simulate_ceiling_over_pairs,
        simulate_resampled_attributes,
        simulate_resampled_words,
    ],
)
def test_a_95_percent_interval_covers_the_truth_that_often(simulate):
    random = np.random.default_rng(0)
    outcomes = [simulate(random) for _ in range(SIMULATIONS)]
    coverage = np.mean([estimate.ci_low <= truth <= estimate.ci_high for estimate, truth in outcomes])
    assert 0.915 < coverage < 0.98


def test_an_ablation_finds_a_small_real_loss():
    random = np.random.default_rng(0)
    outcomes = [simulate_ablation(random) for _ in range(100)]
    assert np.mean([estimate.p_value < 0.05 for estimate, _ in outcomes]) > 0.75


def test_intervals_keep_to_the_bounds_of_their_metric():
    tables = ScoreTables({"share": Metric(""), "rmse": TASKS["ratings"].metrics["rmse"]}, {})
    for metric, value in (("share", 0.9), ("rmse", 1.4)):
        tables.add_score(System("e", "m"), "", "", metric, Estimate(value, value - 0.2, value + 0.2), 9)
    assert tables.frames()["metrics"]["ci_high"].tolist() == pytest.approx([1, 1.6])
