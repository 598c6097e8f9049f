"""The fused norms model asks its networks about a shortlist of properties, and trains them in numpy."""

from dataclasses import replace

import numpy as np
import pytest

from lexiscope.core.matrices import sigmoid
from lexiscope.modelling.training import train_network
from lexiscope.tasks.norms.comparison import Comparison
from lexiscope.tasks.norms.shortlist import SHORTLIST_LENGTH, Shortlist
from lexiscope.tasks.norms.signals import norms_signals
from lexiscope.tasks.registry import TASKS


@pytest.fixture(scope="module")
def model(starter, resources):
    norms = starter.load_dataset("norms", "starter-norms", resources.language)
    assert len(norms.properties) > SHORTLIST_LENGTH
    return replace(TASKS["norms"].models["fused"]).fit(norms, resources)


def test_a_propertys_signals_do_not_depend_on_the_others_on_its_shortlist(model):
    (comparison,) = Comparison.of_training_concepts(np.arange(20), model.training)
    everything = Shortlist.of_all_properties(comparison)
    shortlist = Shortlist.of_highest(comparison, model.screen.log_odds(comparison))
    for of_all, of_some in zip(norms_signals(everything), norms_signals(shortlist), strict=True):
        expected = shortlist.pick(np.broadcast_to(of_all.values, everything.columns.shape))
        np.testing.assert_allclose(np.broadcast_to(of_some.values, expected.shape), expected, atol=1e-5)


def test_the_screen_expects_about_as_many_properties_as_were_listed(model):
    (comparison,) = Comparison.of_training_concepts(np.arange(len(model.concepts)), model.training)
    predictable = comparison.is_listed() & (comparison.n_holders > 0)
    assert sigmoid(model.screen.log_odds(comparison)).sum() == pytest.approx(predictable.sum(), rel=0.3)


def test_new_words_and_training_concepts_keep_their_order_in_one_list(model, resources):
    words = [model.concepts[3], resources.language.item("flamingo"), model.concepts[0], model.concepts[3]]
    one_by_one = [model.predict([word], resources)[0] for word in words]
    np.testing.assert_allclose(model.predict(words, resources), one_by_one, atol=1e-4)


@pytest.mark.parametrize("is_binary", [True, False])
def test_a_network_learns_what_no_line_can(is_binary):
    signals = np.random.default_rng(0).normal(size=(6000, 2))
    products = signals.prod(axis=1)
    targets = products > 0 if is_binary else products
    outputs = train_network(signals[:5000], targets[:5000], epochs=30)(signals[5000:])
    assert np.corrcoef(sigmoid(outputs) if is_binary else outputs, targets[5000:])[0, 1] > 0.8
