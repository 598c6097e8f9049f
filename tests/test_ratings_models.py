"""The ratings models on made-up arrays: their predictions, their intervals and their held-out fits."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import items, resources_with

from lexiscope.core.items import texts_of
from lexiscope.modelling.resources import Fitted
from lexiscope.modelling.stored import read_model, save_model
from lexiscope.tasks.ratings.calibration import Calibration
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.registry import TASKS

MODELS = TASKS["ratings"].models


def made_up_ratings(n_words):
    """Return two scales in different units, and the vectors that they follow. A third of the second is missing."""
    random = np.random.default_rng(0)
    vectors = random.normal(size=(n_words, 8))
    values = (vectors[:, :2] + 0.3 * random.normal(size=(n_words, 2))) * [1, 50] + [4, 300]
    values[::3, 1] = np.nan
    return Ratings(items(n_words), ["a", "b"], values, texts_of(items(n_words))), vectors


def share_within_intervals(ratings, predicted):
    is_within = (predicted.low <= ratings) & (ratings <= predicted.high)
    return is_within.sum() / (~np.isnan(ratings)).sum()


@pytest.mark.parametrize("name", ["ridge", "kernel", "fused"])
def test_a_model_learns_each_scale_in_its_unit_and_is_stored_whole(name, tmp_path):
    data, vectors = made_up_ratings(1500)
    resources = resources_with(vectors)
    model = replace(MODELS[name]).fit(data.subset(np.arange(500)), resources)
    test = data.subset(np.arange(500, 1500))
    predicted = model.predict(test.items, resources)

    rmse_by_scale = np.sqrt(np.nanmean((predicted.score - test.values) ** 2, axis=0))
    assert (rmse_by_scale < [0.5, 25]).all()
    assert 0.86 < share_within_intervals(test.values, predicted) < 0.94
    assert (np.nanmin(data.values, axis=0) <= predicted.low).all()
    assert (predicted.high <= np.nanmax(data.values, axis=0)).all()

    save_model(Fitted(model, resources), tmp_path / "model.npz")
    stored = read_model(tmp_path / "model.npz", type(model))
    assert (stored.predict(test.items, resources).score == predicted.score).all()


def test_calibration_learns_that_one_scale_follows_another_in_a_curve():
    random = np.random.default_rng(0)
    valence = random.normal(size=1000)
    ratings = np.column_stack([valence, np.abs(valence) - 0.8])
    predicted = np.column_stack([valence + random.normal(0, 0.2, 1000), np.zeros(1000)])
    # The second fit has no ratings of the second scale to learn from.
    targets = np.stack([ratings, ratings * [1, np.nan]], axis=1)
    calibration = Calibration.fit(predicted[:500], targets[:500])
    corrected = calibration.corrected(np.stack([predicted[500:]] * 2, axis=1))
    assert np.corrcoef(corrected[:, 0, 1], ratings[500:, 1])[0, 1] > 0.8
    assert not corrected[:, 1, 1].any()


def test_intervals_hold_their_share_where_only_some_words_are_landmarks():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(1600, 40))
    values = vectors[:, :1] + 0.1 * random.normal(size=(1600, 1))
    data = Ratings(items(1600), ["a"], values, texts_of(items(1600)))
    resources = resources_with(vectors)
    model = replace(MODELS["kernel"], landmarks=550).fit(data.subset(np.arange(900)), resources)
    assert 0.86 < share_within_intervals(values[900:], model.predict(data.items[900:], resources)) < 0.95


def test_intervals_widen_for_unfamiliar_words():
    data, vectors = made_up_ratings(400)
    # The unfamiliar word lies along a ninth dimension, which no training word uses.
    vectors = np.column_stack([vectors, np.zeros(400)])
    unfamiliar = np.eye(9)[8]
    # The familiar one is a training word in the middle of the first scale, so the scale's range does not clip it.
    familiar = vectors[np.abs(vectors[:, 0]).argmin()]
    resources = resources_with(np.vstack([vectors, unfamiliar, familiar]))

    predicted = replace(MODELS["kernel"]).fit(data, resources).predict(items(402)[400:], resources)
    unfamiliar_width, familiar_width = (predicted.high - predicted.low)[:, 0]
    assert unfamiliar_width > 1.1 * familiar_width


@pytest.mark.parametrize("model", [MODELS["ridge"], MODELS["kernel"], replace(MODELS["kernel"], landmarks=100)])
def test_a_rated_word_is_predicted_without_its_family(model):
    data, vectors = made_up_ratings(200)
    data.families[2] = "w1"  # as if it were another form of that word
    vectors[2] = vectors[1]
    neighbor = items(201)[200]
    resources = resources_with(np.vstack([vectors, vectors[1]]))
    raised_values = data.values.copy()
    raised_values[1:3, 0] += 6
    before = replace(model).fit(data, resources)
    after = replace(model).fit(replace(data, values=raised_values), resources)

    def advice(fitted):
        z_score = fitted.held_out_z_scores([data.items[1]], resources)[0, 0]
        return z_score * fitted.scale_deviations[0] + fitted.scale_means[0]

    words = [data.items[1], neighbor]
    rated_change, neighbor_change = (after.predict(words, resources).score - before.predict(words, resources).score)[
        :, 0
    ]
    assert abs(advice(after) - advice(before)) < 0.1
    assert abs(rated_change) < 0.1
    assert neighbor_change > 0.3  # the fit on all words does follow the ratings
