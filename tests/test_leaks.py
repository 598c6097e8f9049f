"""Test labels reach no prediction, and the fused models' skill comes from the training labels."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from lexiscope.pipeline.modelling import independent_of
from lexiscope.tasks.attributes.answer import macro_f1

from lexiscope.core.store import write_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.source import Source
from lexiscope.modelling.resources import open_context
from lexiscope.runs.folder import ResultsFolder
from lexiscope.sources.schemas import KNOWLEDGE
from lexiscope.tasks.association import trial as association
from lexiscope.tasks.association.models import fused as fused_association
from lexiscope.tasks.association.signals import Signals, fit_signals
from lexiscope.tasks.attributes import trial as attributes
from lexiscope.tasks.attributes.models import edam
from lexiscope.tasks.attributes.models import fused as fused_attributes
from lexiscope.tasks.norms import signals as norms_signals
from lexiscope.tasks.norms import trial as norms
from lexiscope.tasks.norms.models import frequency, kernel
from lexiscope.tasks.norms.models import fused as fused_norms


@pytest.fixture(scope="module")
def folder(starter_run):
    return ResultsFolder(starter_run)


@pytest.fixture(scope="module")
def context(folder):
    manifest = json.loads(folder.manifest.read_text())
    return open_context(folder, manifest["embeddings"], manifest["sources"])


@pytest.fixture
def random():
    return np.random.default_rng(0)


def load(task, folder):
    name = task.__name__.split(".")[2]
    return task.load(folder.table(name, f"starter-{name}"))


def precision(predictions, data):
    top = predictions[predictions["rank"] <= 10]
    rows, columns = np.searchsorted(data.concepts, top["concept"]), np.searchsorted(data.properties, top["property"])
    return (data.frequencies[rows, columns] > 0).mean()


@pytest.mark.parametrize("model", [kernel, fused_norms])
def test_norms_ignore_test_labels_and_test_only_property_names(folder, context, random, model):
    data = load(norms, folder)
    training, test = data.splits(1)["0"]
    frequencies = data.frequencies.copy()
    frequencies[test] = random.permuted(frequencies[test], axis=1)
    test_only = ~data.frequencies[training].any(axis=0)
    assert test_only.any()
    renamed = np.where(test_only, np.char.add("renamed_", np.arange(len(test_only)).astype(str)), data.properties)
    changed = replace(data, frequencies=frequencies, properties=renamed)
    before, after = (norms.predict_test(model, {}, own, context, "default", 1) for own in (data, changed))
    pd.testing.assert_frame_equal(before, after)


def test_norms_fall_to_the_baseline_on_shuffled_labels(folder, context, random):
    data = load(norms, folder)
    training, _ = data.splits(1)["0"]
    frequencies = data.frequencies.copy()
    frequencies[training] = frequencies[random.permutation(training)]
    shuffled = replace(data, frequencies=frequencies)
    real, blind, baseline = (
        precision(norms.predict_test(model, {}, own, context, "default", 1), data)
        for model, own in ((fused_norms, data), (fused_norms, shuffled), (frequency, data))
    )
    assert real > baseline + 0.25 and blind < baseline + 0.05


def test_a_concepts_own_norms_are_left_out_of_its_signals(folder, context):
    data = load(norms, folder)
    model = norms_signals.fit_signals(data, context)
    signals = norms_signals.Signals(model, context)
    views, own = signals.views(data.concepts[:1]), np.array([0])
    before = list(signals.compute(views, own))
    signals.roots.data[: signals.roots.indptr[1]] *= 0.1
    for one, other in zip(before, signals.compute(views, own), strict=True):
        np.testing.assert_allclose(one, other, atol=1e-4)


@pytest.mark.parametrize("split", ["pairs", "unseen"])
def test_association_ignores_test_labels(folder, context, random, split):
    data = replace(load(association, folder), produced_only=True)
    strengths, test = data.strengths.copy(), data.splits()[split][1]
    strengths[test] = random.random(len(test))
    changed = replace(data, measures={"strength": strengths})
    before, after = (
        association.predict_test(fused_association, {}, own, context, "default") for own in (data, changed)
    )
    pd.testing.assert_frame_equal(*(frame[frame["split"] == split] for frame in (before, after)))


def test_association_falls_to_the_baseline_on_shuffled_labels(folder, context, random):
    data = load(association, folder)
    training, test = data.splits()["pairs"]

    def error(strengths):
        fitted = association.fit(fused_association, {}, replace(data.subset(training), measures=strengths), context)
        scores = fused_association.predict(fitted, data.items, data.cues[test], data.targets[test], context)
        return np.mean((scores - data.strengths[test]) ** 2) / data.strengths[test].var()

    real = data.strengths[training]
    assert error({"strength": real}) < 0.92 < 0.97 < error({"strength": random.permutation(real)})


def test_a_pairs_own_label_is_in_none_of_its_signals(folder, context):
    data = load(association, folder)
    signals = Signals(fit_signals(data, context), data.items, context)
    for row in range(0, len(data.cues), 100):
        pair = data.cues[row : row + 1], data.targets[row : row + 1]
        before = signals.compute(*pair)
        signals.sums[pair] += 100
        np.testing.assert_allclose(before, signals.compute(*pair), atol=1e-3)
        signals.sums[pair] -= 100


@pytest.mark.parametrize(("model", "settings"), [(fused_attributes, {}), (edam, {"components": ["dbm", "ckg"]})])
def test_attributes_ignore_test_labels(folder, context, model, settings):
    data = load(attributes, folder)
    flipped = replace(data, labels=data.labels ^ data.is_test)
    before, after = (attributes.predict_test(model, settings, own, context, "default") for own in (data, flipped))
    pd.testing.assert_frame_equal(before, after)


def test_attributes_fall_to_chance_on_shuffled_labels(folder, context, random):
    data = load(attributes, folder)
    training, test = (data.subset(np.flatnonzero(data.is_test == wanted)) for wanted in (False, True))

    def quality(labels):
        fitted = fused_attributes.fit(replace(training, labels=labels), context)
        answers = fused_attributes.predict(fitted, test.triples, context)
        return macro_f1(test.labels, np.array([answer.discriminative for answer in answers]))

    assert quality(training.labels) > 0.75
    assert np.mean([quality(random.permutation(training.labels)) for _ in range(20)]) < 0.58


@pytest.mark.parametrize("change", ["renamed", "swapped", "a third", "padded"])
def test_a_copy_of_a_data_set_is_not_evidence_for_it(folder, context, tmp_path, change):
    data = load(association, folder)
    claims = data.claims()
    padding = [(cue, f"filler{n}") for cue, _ in claims for n in range(3)]
    edges = {
        "renamed": claims,
        "swapped": [c[::-1] for c in claims],
        "a third": claims[::3],
        "padded": claims + padding,
    }
    rows = [{"concept": a.upper(), "relation": "linked", "value": b, "weight": 1.0} for a, b in edges[change]]
    write_table(pa.Table.from_pylist(rows, KNOWLEDGE), tmp_path / "table")
    index_edges(tmp_path / "table", context.lexicon.lemmatizer, tmp_path / "index", "innocent", "commonsense")
    offered = replace(
        context,
        sources={**context.sources, "innocent": Source(tmp_path / "index")},
        advisers={"tainted": {"sources": np.array(["innocent"])}, "clean": {"sources": np.array(["wordnet"])}},
    )
    allowed = independent_of(data, offered)
    assert allowed.sources.keys() == context.sources.keys() and list(allowed.advisers) == ["clean"]
    assert "innocent" in independent_of(load(norms, folder), offered).sources
