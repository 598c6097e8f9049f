"""Every model on arrays, with no workflow: it learns, is stored whole, and checks its signals."""

import re
from dataclasses import replace

import numpy as np
import pytest
from arrays import items, resources_with
from project import ROOT
from scipy.sparse import csr_array

from lexiscope.errors import LexiscopeError
from lexiscope.language.english import English
from lexiscope.modelling.resources import Fitted
from lexiscope.modelling.stored import read_header, read_model, save_model
from lexiscope.tasks.association import signals as association_signals
from lexiscope.tasks.association.data import Links, Pairs
from lexiscope.tasks.attributes.models.fused import Measured
from lexiscope.tasks.norms import signals as norms_signals
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.ratings.signals import signals_of
from lexiscope.tasks.registry import TASKS


@pytest.fixture
def clusters(starter_wordnet):
    """120 items around four centres, and each one's centre."""
    random = np.random.default_rng(0)
    kinds = np.arange(120) % 4
    vectors = random.normal(size=(4, 16))[kinds] + 0.3 * random.normal(size=(120, 16))
    return kinds, resources_with(vectors, English(starter_wordnet))


def stored_and_read(model, resources, path):
    save_model(Fitted(model, resources), path)
    assert read_header(path).embeddings == list(resources.embeddings)
    return read_model(path, type(model))


@pytest.mark.parametrize("name", sorted(TASKS["norms"].models.keys() - {"frequency"}))
def test_a_norms_model_gives_new_items_their_clusters_property(clusters, tmp_path, name):
    kinds, resources = clusters
    norms = Norms(items(100), np.array(list("abcd")), csr_array(np.eye(4, dtype=np.float32)[kinds[:100]]))
    model = replace(TASKS["norms"].models[name]).fit(norms, resources)
    scores = model.predict(items(120)[100:], resources)
    assert (scores.argmax(axis=1) == kinds[100:]).all()
    stored = stored_and_read(model, resources, tmp_path / "m").predict(items(120)[100:], resources)
    np.testing.assert_allclose(stored, scores, rtol=0, atol=1e-3 if model.has_coarse_tables else 0)


@pytest.mark.parametrize("name", ["cosine", "bilinear", "fused"])
def test_an_association_model_links_new_items_to_their_cluster(clusters, tmp_path, name):
    kinds, resources = clusters
    cues, targets = np.random.default_rng(1).integers(100, size=(2, 1500))
    pairs = Pairs(items(100), cues, targets, {"strength": (kinds[cues] == kinds[targets]) * 1.0})
    model = replace(TASKS["association"].models[name]).fit(pairs, resources)
    links = Links(items(120), np.repeat(np.arange(100, 120), 20), np.tile(np.arange(20), 20))
    scores = model.predict(links, resources)
    assert np.corrcoef(scores, kinds[links.cues] == kinds[links.targets])[0, 1] > 0.8
    assert (stored_and_read(model, resources, tmp_path / "m").predict(links, resources) == scores).all()


def test_signals_in_another_order_are_detected(clusters, tmp_path, monkeypatch):
    kinds, resources = clusters
    norms = Norms(items(100), np.array(list("abcd")), csr_array(np.eye(4, dtype=np.float32)[kinds[:100]]))
    model = stored_and_read(replace(TASKS["norms"].models["fused"]).fit(norms, resources), resources, tmp_path / "m")
    in_order = norms_signals.Signals.__iter__

    def swapped(signals):
        first, second, *rest = in_order(signals)
        return iter([second, first, *rest])

    monkeypatch.setattr(norms_signals.Signals, "__iter__", swapped)
    with pytest.raises(LexiscopeError, match="expects holders where this lexiscope computes score"):
        model.predict(items(1), resources)


@pytest.mark.parametrize("task", ["association", "attributes"])
def test_the_other_fused_models_check_their_signals_too(starter, resources, task):
    data = starter.dataset(task, f"starter-{task}", resources.language)
    model = replace(TASKS[task].models["fused"]).fit(data, resources)
    model.signal_names.reverse()
    with pytest.raises(LexiscopeError, match="fitted on other signals"):
        model.predict(data.triples if task == "attributes" else Links(data.items, data.cues, data.targets), resources)


def test_the_manual_gives_every_signals_meaning(starter, resources):
    norms, pairs, triples = (
        starter.dataset(task, f"starter-{task}", resources.language) for task in ("norms", "association", "attributes")
    )
    adviser = Fitted(replace(TASKS["norms"].models["fused"]).fit(norms, resources), resources)
    ratings = starter.dataset("ratings", "starter-ratings", resources.language)
    rater = Fitted(replace(TASKS["ratings"].models["fused"]).fit(ratings, resources), resources)
    senses = replace(pairs, items=[resources.language.item("dog.n.01"), *pairs.items[1:]])
    memory = association_signals.Memory.of(senses, resources)
    signals = [
        *norms_signals.Signals.of(norms.items[:1], adviser.model.memory, resources),
        *association_signals.Signals(memory, senses.items, senses.items, resources).compute(pairs.cues, pairs.targets),
        *signals_of(norms.items[:1], resources),
        *Measured(triples.triples[:5], replace(resources, advisers={"norms.a": adviser, "ratings.b": rater})).signals,
    ]
    documented = re.findall(r"^\| `([a-z-]+)[^|]*\| (.+) \|$", (ROOT / "docs" / "signals.md").read_text(), re.MULTILINE)
    assert set(documented) == {(signal.name.partition(":")[0], signal.means) for signal in signals}
