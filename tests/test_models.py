"""Every model on arrays, with no workflow: it learns, is stored whole, and checks its signals."""

import runpy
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
from lexiscope.tasks.association.data import AssociationPairs, UnlabelledPairs
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.models import fused as fused_norms
from lexiscope.tasks.registry import TASKS

N_ITEMS = 120
N_TRAINING = 100
N_CLUSTERS = 4
CLUSTER_OF_ITEM = np.arange(N_ITEMS) % N_CLUSTERS


@pytest.fixture(scope="module")
def clustered(starter_wordnet):
    """Resources whose vectors lie around one centre for each cluster."""
    random = np.random.default_rng(0)
    centers = random.normal(size=(N_CLUSTERS, 16))
    vectors = centers[CLUSTER_OF_ITEM] + 0.3 * random.normal(size=(N_ITEMS, 16))
    return resources_with(vectors, English(starter_wordnet))


def fit_norms_model(name, resources):
    """Fit on norms in which each training item has just its cluster's property."""
    frequencies = np.eye(N_CLUSTERS, dtype=np.float32)[CLUSTER_OF_ITEM[:N_TRAINING]]
    norms = Norms(items(N_TRAINING), np.array(list("abcd")), csr_array(frequencies))
    return replace(TASKS["norms"].models[name]).fit(norms, resources)


def stored_and_read(model, resources, folder):
    path = folder / "model.npz"
    save_model(Fitted(model, resources), path)
    assert read_header(path).embeddings == list(resources.embeddings)
    return read_model(path, type(model))


def in_same_cluster(cues, targets):
    return CLUSTER_OF_ITEM[cues] == CLUSTER_OF_ITEM[targets]


@pytest.mark.parametrize("name", sorted(TASKS["norms"].models.keys() - {"frequency"}))
def test_a_norms_model_gives_new_items_their_clusters_property(clustered, tmp_path, name):
    model = fit_norms_model(name, clustered)
    new_items = items(N_ITEMS)[N_TRAINING:]
    scores = model.predict(new_items, clustered)
    assert (scores.argmax(axis=1) == CLUSTER_OF_ITEM[N_TRAINING:]).all()

    stored_scores = stored_and_read(model, clustered, tmp_path).predict(new_items, clustered)
    np.testing.assert_allclose(stored_scores, scores, rtol=0, atol=1e-3 if model.allows_half_precision else 0)


@pytest.mark.parametrize("name", ["cosine", "bilinear", "fused"])
def test_an_association_model_links_new_items_to_their_cluster(clustered, tmp_path, name):
    cues, targets = np.random.default_rng(1).integers(N_TRAINING, size=(2, 1500))
    pairs = AssociationPairs(
        items(N_TRAINING), cues, targets, {"strength": in_same_cluster(cues, targets).astype(float)}
    )
    model = replace(TASKS["association"].models[name]).fit(pairs, clustered)

    new_cues = np.arange(N_TRAINING, N_ITEMS)
    known_targets = np.arange(20)
    links = UnlabelledPairs(
        items(N_ITEMS), np.repeat(new_cues, len(known_targets)), np.tile(known_targets, len(new_cues))
    )
    scores = model.predict(links, clustered)
    assert np.corrcoef(scores, in_same_cluster(links.cues, links.targets))[0, 1] > 0.8
    assert (stored_and_read(model, clustered, tmp_path).predict(links, clustered) == scores).all()


def test_signals_in_another_order_are_detected(clustered, tmp_path, monkeypatch):
    model = stored_and_read(fit_norms_model("fused", clustered), clustered, tmp_path)
    in_fitted_order = fused_norms.norms_signals

    def with_first_two_swapped(shortlist):
        first, second, *rest = in_fitted_order(shortlist)
        return iter([second, first, *rest])

    monkeypatch.setattr(fused_norms, "norms_signals", with_first_two_swapped)
    with pytest.raises(LexiscopeError, match="expects holders where this lexiscope computes score"):
        model.predict(items(1), clustered)


@pytest.mark.parametrize("task", ["association", "attributes"])
def test_the_other_fused_models_check_their_signals_too(starter, resources, task):
    data = starter.load_dataset(task, f"starter-{task}", resources.language)
    model = replace(TASKS[task].models["fused"]).fit(data, resources)
    model.signal_names.reverse()
    examples = data.triples if task == "attributes" else UnlabelledPairs(data.items, data.cues, data.targets)
    with pytest.raises(LexiscopeError, match="fitted on other signals"):
        model.predict(examples, resources)


def test_the_manual_gives_every_signals_meaning(starter):
    script = runpy.run_path(str(ROOT / "scripts" / "document_signals.py"))
    page = (ROOT / "docs" / "signals.md").read_text("utf-8")
    for task, table in script["signal_tables"](starter).items():
        assert f"-->\n\n{table}\n" in f"{page}\n", f"The table of {task} is stale. Run scripts/document_signals.py."
