"""Test labels reach no prediction, and the fused models' skill comes from the training labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from lexiscope.core.items import texts_of
from lexiscope.core.store import write_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.source import Source
from lexiscope.modelling.guard import independent_of
from lexiscope.modelling.resources import Fitted
from lexiscope.sources.schemas import KNOWLEDGE
from lexiscope.tasks.association import signals as association_signals
from lexiscope.tasks.association.data import Links, Options
from lexiscope.tasks.attributes.model import macro_f1_of
from lexiscope.tasks.norms import signals as norms_signals
from lexiscope.tasks.norms.memory import Memory
from lexiscope.tasks.registry import TASKS


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def load(starter, resources):
    return lambda task: starter.dataset(task, f"starter-{task}", resources.language)


@pytest.fixture
def predict(resources):
    return lambda task, model, data: TASKS[task].predict_test(TASKS[task].models[model], data, resources, "default", 1)


def unfitted(task, model):
    return replace(TASKS[task].models[model])


def precision(predictions, data):
    top = predictions[predictions["rank"] <= 10]
    rows = np.searchsorted(texts_of(data.items), top["concept"])
    return (data.frequencies.toarray()[rows, np.searchsorted(data.properties, top["property"])] > 0).mean()


@pytest.mark.parametrize("model", ["kernel", "fused"])
def test_norms_ignore_test_labels_and_test_only_property_names(load, predict, random, model):
    data = load("norms")
    ((_, training, test),) = data.splits(1)
    frequencies = data.frequencies.toarray()
    frequencies[test] = random.permuted(frequencies[test], axis=1)
    test_only = ~frequencies[training].any(axis=0)
    assert test_only.any()
    renamed = np.where(test_only, np.char.add("renamed_", np.arange(len(test_only)).astype(str)), data.properties)
    changed = replace(data, frequencies=csr_array(frequencies), properties=renamed)
    pd.testing.assert_frame_equal(predict("norms", model, data), predict("norms", model, changed))


def test_norms_fall_to_the_baseline_on_shuffled_labels(load, predict, random):
    data = load("norms")
    training = data.splits(1)[0].training
    frequencies = data.frequencies.toarray()
    frequencies[training] = frequencies[random.permutation(training)]
    shuffled = replace(data, frequencies=csr_array(frequencies))
    real, blind, baseline = (
        precision(predict("norms", model, own), data)
        for model, own in (("fused", data), ("fused", shuffled), ("frequency", data))
    )
    assert real > baseline + 0.25 and blind < baseline + 0.05


@pytest.mark.parametrize("change", ["frequencies", "properties"])
@pytest.mark.parametrize("single_words", [False, True])
def test_a_concepts_own_norms_are_left_out_of_its_signals(load, resources, change, single_words):
    data = load("norms")
    if single_words:  # as in Buchanan's norms, where a property may be a concept too
        names, holds = np.resize(texts_of(data.items)[1:], len(data.properties)), data.holds.toarray() > 0
        names[np.argmax(holds[1:].any(axis=0) & ~holds[0])] = data.items[0].text
        data = replace(data, properties=names)
    own = data.frequencies.toarray()
    shared = (own[1:] > 0).any(axis=0)
    own[0] = own[0] * 0.1 if change == "frequencies" else np.where(shared, np.roll(own[0], 1), own[0])
    if single_words and change == "properties":  # it now lists its own word
        own[0, shared & (data.properties == data.items[0].text)] = 5
    memory, changed = (Memory.of(norms, resources) for norms in (data, replace(data, frequencies=csr_array(own))))
    changed = replace(changed, mixture=memory.mixture, inverse=memory.inverse)
    before, after = (norms_signals.Signals.of(data.items[:1], own, resources) for own in (memory, changed))
    for one, other in zip(before, after, strict=True):
        np.testing.assert_allclose(one.values, other.values, atol=1e-4, err_msg=one.name)


@pytest.mark.parametrize("split", [0, 1])
def test_association_ignores_test_labels(load, predict, random, split):
    data = replace(load("association"), options=Options(produced_only=True))
    strengths, (name, _, test) = data.strengths.copy(), data.splits()[split]
    strengths[test] = random.random(len(test))
    frames = (predict("association", "fused", own) for own in (data, replace(data, measures={"strength": strengths})))
    pd.testing.assert_frame_equal(*(frame[frame["split"] == name] for frame in frames))


def test_association_falls_to_the_baseline_on_shuffled_labels(load, resources, random):
    data = replace(load("association"), options=Options(produced_only=False))
    _, training, test = data.splits()[0]

    def error(strengths):
        fitted = unfitted("association", "fused").fit(replace(data.subset(training), measures=strengths), resources)
        scores = fitted.predict(Links(data.items, data.cues[test], data.targets[test]), resources)
        return np.mean((scores - data.strengths[test]) ** 2) / data.strengths[test].var()

    real = data.strengths[training]
    assert error({"strength": real}) < 0.92 < 0.97 < error({"strength": random.permutation(real)})


def test_a_pairs_own_label_is_in_none_of_its_signals(load, resources):
    data = load("association")
    memory = association_signals.Memory.of(data, resources)
    signals = association_signals.Signals(memory, data.items, data.items, resources)
    for row in range(0, len(data.cues), 100):
        pair = data.cues[row : row + 1], data.targets[row : row + 1]
        before = signals.compute(*pair)
        memory.sums[pair] += 100
        for one, other in zip(before, signals.compute(*pair), strict=True):
            np.testing.assert_allclose(one.values, other.values, atol=1e-3, err_msg=one.name)
        memory.sums[pair] -= 100


@pytest.mark.parametrize("model", ["fused", "edam"])
def test_attributes_ignore_test_labels(load, predict, model):
    data = load("attributes")
    flipped = replace(data, labels=data.labels ^ data.is_test)
    pd.testing.assert_frame_equal(predict("attributes", model, data), predict("attributes", model, flipped))


def test_attributes_fall_to_chance_on_shuffled_labels(load, resources, random):
    data = load("attributes")
    training, test = (data.subset(np.flatnonzero(data.is_test == wanted)) for wanted in (False, True))

    def quality(labels):
        fitted = unfitted("attributes", "fused").fit(replace(training, labels=labels), resources)
        answers = fitted.predict(test.triples, resources)
        return macro_f1_of(test.labels, np.array([answer.discriminative for answer in answers]))

    assert quality(training.labels) > 0.75
    assert np.mean([quality(random.permutation(training.labels)) for _ in range(20)]) < 0.58


@pytest.mark.parametrize("change", ["renamed", "swapped", "a third", "padded"])
def test_a_copy_of_a_data_set_is_not_evidence_for_it(load, resources, tmp_path, change):
    data = load("association")
    claims = [(cue.text, target) for cue, target in data.claims()]
    padding = [(cue, f"filler{n}") for cue, _ in claims for n in range(3)]
    edges = {
        "renamed": claims,
        "swapped": [c[::-1] for c in claims],
        "a third": claims[::3],
        "padded": claims + padding,
    }
    rows = [{"concept": a.upper(), "relation": "linked", "value": b, "weight": 1.0} for a, b in edges[change]]
    write_table(pa.Table.from_pylist(rows, KNOWLEDGE), tmp_path / "table")
    index_edges(tmp_path / "table", resources.language, tmp_path / "index", "commonsense")
    with_copy = replace(resources, sources={**resources.sources, "innocent": Source("innocent", tmp_path / "index")})
    offered = replace(with_copy, advisers={"tainted": Fitted(None, with_copy), "clean": Fitted(None, resources)})
    allowed = independent_of(data, offered)
    assert allowed.sources.keys() == resources.sources.keys() and list(allowed.advisers) == ["clean"]
    assert "innocent" in independent_of(load("norms"), offered).sources
