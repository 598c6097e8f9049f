"""The regression behind `extend`, its intervals and its suggestions, on arrays."""

import numpy as np
import pytest
from arrays import items, resources_with

from lexiscope.modelling import model_averaging
from lexiscope.tasks.ratings.extension import features
from lexiscope.tasks.ratings.extension.profiles import Profiles, profiles_of
from lexiscope.tasks.ratings.extension.scale_extension import ScaleExtension, Words
from lexiscope.tasks.ratings.extension.suggestions import most_informative


def random_words(count, seed=0):
    rng = np.random.default_rng(seed)
    borrowed = rng.normal(size=(count, 30))
    profiles = Profiles({"word:toy": rng.normal(size=(count, 6)), "scales": borrowed}, borrowed, np.ones(30))
    return Words(profiles, [f"word {row}" for row in range(count)], np.empty((count, 0)))


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def test_the_averaged_regression_is_the_mean_of_gaussian_processes_weighted_by_their_likelihoods():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(25, 8)) / 3
    candidates = rng.normal(size=(25, 3))
    targets = 5 + inputs[:20, :1] + 0.4 * candidates[:20, :1] + 0.5 * rng.normal(size=(20, 1))
    log_likelihoods = []
    predictions = []
    for noise in model_averaging.NOISE_LEVELS:
        for candidate in candidates.T:
            kernel = inputs @ inputs.T + model_averaging.CANDIDATE_VARIANCE * np.outer(candidate, candidate) + 1e7
            covariance = kernel[:20, :20] + noise * np.eye(20)
            weights = np.linalg.solve(covariance, targets[:, 0])
            log_likelihoods.append(-np.linalg.slogdet(covariance)[1] / 2 - 19 / 2 * np.log(targets[:, 0] @ weights))
            predictions.append(kernel[20:, :20] @ weights)
    expected = np.average(predictions, axis=0, weights=np.exp(log_likelihoods))
    fitted = model_averaging.fit_averaged_regression(inputs[:20], candidates[:20], np.ones(3), targets)
    assert fitted.predict(inputs[20:], candidates[20:])[:, 0] == pytest.approx(expected, abs=1e-4)


def test_a_scale_that_restates_one_of_many_borrowed_ones_is_learnt_from_twenty_words():
    words = random_words(300)
    ratings = 4 + words.profiles.borrowed[:, [7]] + np.random.default_rng(1).normal(0, 0.3, (300, 1))
    extension = ScaleExtension(words.subset(np.arange(20)), ratings[:20])
    assert correlation(extension.predict(words.subset(np.arange(20, 300))).score, ratings[20:]) > 0.9


def test_a_run_without_wordnet_or_any_lender_extends_by_its_embedding():
    vectors = np.random.default_rng(0).normal(size=(200, 6))
    profiles = profiles_of(items(200), resources_with(vectors), scale_lenders=[], property_lender=None)
    words = Words(profiles, [item.text for item in items(200)], np.empty((200, 0)))
    extension = ScaleExtension(words.subset(np.arange(60)), vectors[:60, :1])
    assert correlation(extension.predict(words).score[60:], vectors[60:, 0]) > 0.8


def test_no_rating_of_a_word_or_its_family_moves_its_own_score():
    words = random_words(40)
    words = Words(words.profiles, ["bat", "bat", *words.families[2:]], words.predictors)
    ratings = np.random.default_rng(1).uniform(1, 7, (40, 1))
    changed = ratings.copy()
    changed[:2] = 8 - changed[:2]
    before = ScaleExtension(words, ratings).predict(words).score
    after = ScaleExtension(words, changed).predict(words).score
    assert after[:2] == pytest.approx(before[:2])
    assert after[2:] != pytest.approx(before[2:])


def test_random_ratings_are_not_reported_as_predictable():
    ratings = np.random.default_rng(1).normal(size=(60, 40))
    held_out = ScaleExtension(random_words(60), ratings).held_out
    assert np.mean([correlation(*pair) for pair in zip(held_out.T, ratings.T, strict=True)]) < 0.05


@pytest.mark.parametrize("n_rated", [25, 350])
@pytest.mark.parametrize("noise", ["normal", "exponential"])
def test_intervals_hold_nine_ratings_in_ten(n_rated, noise):
    rng = np.random.default_rng(1)
    words = random_words(700)
    ratings = words.profiles.views["word:toy"] @ rng.normal(size=(6, 30)) / 3 + getattr(rng, noise)(size=(700, 30))
    extension = ScaleExtension(words.subset(np.arange(n_rated)), ratings[:n_rated])
    _, low, high = extension.predict(words.subset(np.arange(350, 700)))
    assert 0.86 < np.mean((low <= ratings[350:]) & (ratings[350:] <= high)) < 0.94


def test_a_scale_with_gaps_is_learnt_from_its_own_words_in_its_own_unit():
    words = random_words(80)
    ratings = words.profiles.borrowed[:, :2] * [1, 100] + [4, 600]
    ratings[::2, 1] = np.nan
    held_out = ScaleExtension(words, ratings).held_out
    assert np.abs(held_out[::2, 1] - (600 + 100 * words.profiles.borrowed[::2, 1])).mean() < 15


def test_more_words_than_references_are_all_learnt_from(monkeypatch):
    monkeypatch.setattr(features, "MOST_REFERENCE_WORDS", 60)
    words = random_words(600)
    ratings = words.profiles.views["word:toy"][:, :1] + np.random.default_rng(1).normal(size=(600, 1))

    def accuracy(n_rated):
        extension = ScaleExtension(words.subset(np.arange(n_rated)), ratings[:n_rated])
        return correlation(extension.predict(words).score[500:], words.profiles.views["word:toy"][500:, 0])

    assert accuracy(500) > accuracy(60) + 0.05


def test_a_predictor_counts_as_much_as_it_agrees_with_people():
    rng = np.random.default_rng(1)
    words = random_words(400)
    unexplained = rng.normal(size=(400, 1))
    ratings = words.profiles.borrowed[:, :1] + unexplained

    def accuracy(predictors):
        with_predictors = Words(words.profiles, words.families, predictors)
        extension = ScaleExtension(with_predictors.subset(np.arange(60)), ratings[:60])
        return correlation(extension.predict(with_predictors).score[60:], ratings[60:])

    plain = accuracy(words.predictors)
    assert accuracy(rng.normal(size=(400, 1))) > plain - 0.03
    assert accuracy(500 - 80 * unexplained) > plain + 0.2


def test_suggestions_cover_each_kind_of_word_that_is_not_rated_yet():
    kinds = np.repeat(np.arange(5), [20, 60, 30, 20, 10])
    vectors = np.eye(5)[kinds] + np.random.default_rng(0).normal(0, 0.05, (140, 5))
    profiles = Profiles({"word:toy": vectors}, np.empty((140, 0)), np.empty(0))
    families = [f"word {row}" for row in range(140)]
    assert sorted(kinds[most_informative(profiles, families, 5)]) == [0, 1, 2, 3, 4]
    assert sorted(kinds[10:][most_informative(profiles, families, 4, n_rated=10)]) == [1, 2, 3, 4]
    assert len(most_informative(profiles, list(map(str, kinds)), 50)) == 5
