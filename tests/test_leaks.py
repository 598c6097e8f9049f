"""Test labels reach no prediction, and the fused models' skill comes from the training labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from querying import copy_as_human_data
from scipy.sparse import csr_array

import lexiscope
from lexiscope.core.items import texts_of
from lexiscope.core.store import read_table, write_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.source import Source
from lexiscope.modelling.guard import without_copies_of
from lexiscope.modelling.resources import Fitted
from lexiscope.sources.schemas import KNOWLEDGE
from lexiscope.tasks.association.data import AssociationOptions, UnlabelledPairs
from lexiscope.tasks.association.signals import PairSignals
from lexiscope.tasks.association.training_graph import ExtendedGraph, TrainingGraph
from lexiscope.tasks.attributes.model import macro_f1_of
from lexiscope.tasks.experiment import predict_trial
from lexiscope.tasks.norms.comparison import Comparison
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.shortlist import Shortlist
from lexiscope.tasks.norms.signals import norms_signals
from lexiscope.tasks.norms.training_concepts import TrainingConcepts
from lexiscope.tasks.registry import TASKS


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def load(starter, resources):
    return lambda task: starter.load_dataset(task, f"starter-{task}", resources.language)


@pytest.fixture
def predict(resources):
    return lambda task, model, data: TASKS[task].predict_test(TASKS[task].models[model], data, resources, "default", 1)


def unfitted(task, model):
    return replace(TASKS[task].models[model])


def with_frequencies(norms, frequencies):
    return replace(norms, frequencies=csr_array(frequencies))


def precision_at_ten(predictions, norms):
    top = predictions[predictions["rank"] <= 10]
    rows = np.searchsorted(texts_of(norms.items), top["concept"])
    columns = np.searchsorted(norms.properties, top["property"])
    return (norms.frequencies.toarray()[rows, columns] > 0).mean()


def assert_same_signals(expected_signals, actual_signals, tolerance):
    for expected, actual in zip(expected_signals, actual_signals, strict=True):
        np.testing.assert_allclose(expected.values, actual.values, atol=tolerance, err_msg=expected.name)


@pytest.mark.parametrize("model", ["kernel", "fused"])
def test_norms_ignore_test_labels_and_test_only_property_names(load, predict, random, model):
    norms = load("norms")
    (split,) = norms.splits(1)
    frequencies = norms.frequencies.toarray()
    frequencies[split.test] = random.permuted(frequencies[split.test], axis=1)
    is_test_only = ~frequencies[split.training].any(axis=0)
    assert is_test_only.any()
    new_names = [f"renamed_{column}" for column in range(len(norms.properties))]
    changed = replace(
        with_frequencies(norms, frequencies), properties=np.where(is_test_only, new_names, norms.properties)
    )
    pd.testing.assert_frame_equal(predict("norms", model, norms), predict("norms", model, changed))


def test_more_test_labels_deepen_a_ranking_and_change_none_of_it(load, predict):
    norms = load("norms")
    (split,) = norms.splits(1)
    frequencies = norms.frequencies.toarray()
    frequencies[split.test[0]] = 1
    shallow = predict("norms", "kernel", norms)
    deep = predict("norms", "kernel", with_frequencies(norms, frequencies))
    assert len(deep) > len(shallow)
    pd.testing.assert_frame_equal(deep[deep["rank"] <= 50].reset_index(drop=True), shallow)


def test_norms_fall_to_the_baseline_on_shuffled_labels(load, predict, random):
    norms = load("norms")
    (split,) = norms.splits(1)
    frequencies = norms.frequencies.toarray()
    frequencies[split.training] = frequencies[random.permutation(split.training)]
    shuffled = with_frequencies(norms, frequencies)
    baseline = precision_at_ten(predict("norms", "frequency", norms), norms)
    assert precision_at_ten(predict("norms", "fused", norms), norms) > baseline + 0.25
    assert precision_at_ten(predict("norms", "fused", shuffled), norms) < baseline + 0.05


def with_concepts_as_properties(norms):
    """Name the properties after concepts, as in Buchanan's norms. One that the first concept lacks gets its name."""
    names = np.resize(texts_of(norms.items)[1:], len(norms.properties))
    is_listed = norms.is_listed.toarray() > 0
    names[np.argmax(is_listed[1:].any(axis=0) & ~is_listed[0])] = norms.items[0].text
    return replace(norms, properties=names)


def all_signals(comparisons):
    (comparison,) = comparisons
    return norms_signals(Shortlist.of_all_properties(comparison))


@pytest.mark.parametrize("change", ["frequencies", "properties"])
@pytest.mark.parametrize("single_words", [False, True])
def test_a_concepts_norms_are_left_out_of_its_signals(load, resources, change, single_words):
    norms = with_concepts_as_properties(load("norms")) if single_words else load("norms")
    frequencies = norms.frequencies.toarray()
    is_listed_by_others = (frequencies[1:] > 0).any(axis=0)
    if change == "frequencies":
        frequencies[0] *= 0.1
    else:
        frequencies[0] = np.where(is_listed_by_others, np.roll(frequencies[0], 1), frequencies[0])
    if single_words and change == "properties":  # the concept comes to list its very word
        frequencies[0, is_listed_by_others & (norms.properties == norms.items[0].text)] = 5

    memory = TrainingConcepts.fit(norms, resources)
    changed_memory = TrainingConcepts.fit(with_frequencies(norms, frequencies), resources)
    changed_memory = replace(changed_memory, kernel_weights=memory.kernel_weights, inverse_kernel=memory.inverse_kernel)
    before = all_signals(Comparison.of_items(norms.items[:1], memory, resources))
    after = all_signals(Comparison.of_items(norms.items[:1], changed_memory, resources))
    assert_same_signals(before, after, tolerance=1e-4)


def test_a_concept_is_trained_on_as_it_would_be_asked_about(load, resources):
    norms = load("norms")
    training = TrainingConcepts.fit(norms, resources)
    in_training = all_signals(Comparison.of_training_concepts(np.arange(len(norms.items)), training))
    assert_same_signals(all_signals(Comparison.of_items(norms.items, training, resources)), in_training, tolerance=0.01)


def test_peoples_norms_of_a_word_reach_none_of_its_scores(starter_run, tmp_path):
    def ask(folder, shift):
        """Move all of penguin's properties along by some columns, in the data set and in its fitted model."""
        results = lexiscope.load(copy_as_human_data(starter_run, tmp_path / folder))
        final = results.run.final_model("norms", NormsModel)
        model = final.model
        table = pd.read_parquet(final.table_file)
        is_penguins = table["concept"] == "penguin"
        # Properties of other concepts are taken, so that every property keeps a concept that has it.
        shared = np.unique(table["property"][~is_penguins])
        is_moved = is_penguins & table["property"].isin(shared)
        moved = np.searchsorted(shared, table["property"][is_moved]) + shift
        table.loc[is_moved, "property"] = shared[moved % len(shared)]
        write_table(pa.Table.from_pandas(table, preserve_index=False), final.table_file)
        refitted = TrainingConcepts.fit(
            TASKS["norms"].load(read_table(final.table_file), {}, final.language), final.resources
        )
        model.training = replace(
            model.training, root_frequencies=refitted.root_frequencies, listed_cosines=refitted.listed_cosines
        )
        return results.properties("penguin", top=9999).set_index("property")

    before = ask("as listed", shift=0)
    after = ask("moved", shift=1)
    assert set(before.index[before["source"] == "human"]) != set(after.index[after["source"] == "human"])
    shown_in_both = before.index.intersection(after.index)
    np.testing.assert_allclose(after["score"][shown_in_both], before["score"][shown_in_both], atol=1e-4)


def test_association_ignores_test_labels(load, predict, random):
    pairs = replace(load("association"), options=AssociationOptions(produced_only=True))
    before = predict("association", "fused", pairs)
    for split in pairs.splits():
        strengths = pairs.strengths.copy()
        strengths[split.test] = random.random(len(split.test))
        after = predict("association", "fused", replace(pairs, measures={"strength": strengths}))
        pd.testing.assert_frame_equal(before[before["split"] == split.name], after[after["split"] == split.name])


@pytest.mark.parametrize("model", ["cosine", "bilinear", "fused"])
def test_peoples_strength_of_a_pair_reaches_neither_its_score_nor_its_rank(load, resources, random, model):
    pairs = replace(load("association"), options=AssociationOptions(produced_only=True))
    _, unseen = pairs.splits()
    # Held-out cues are ranked against all targets, so every pair with an unseen end counts as test data.
    is_held_out = ~np.isin(np.arange(len(pairs.cues)), unseen.training)
    strengths = np.where(is_held_out, random.random(len(is_held_out)), pairs.strengths)

    def predictions(data):
        variants = ["default", "ablations"] if model == "fused" else ["default"]
        task = TASKS["association"]
        frame = pd.concat([predict_trial(task, task.models[model], data, resources, name, 1) for name in variants])
        return frame[frame["split"] != "pairs"]

    before = predictions(pairs)
    assert {"unseen", "ranking"} == set(before["split"])
    pd.testing.assert_frame_equal(before, predictions(replace(pairs, measures={"strength": strengths})))


def test_ablations_that_share_their_signals_predict_as_separate_fits_do(load, resources):
    task = TASKS["association"]
    pairs = load("association")
    shared = task.predict_ablations(task.models["fused"], pairs, resources, list(resources.sources), 1)
    assert shared["variant"].nunique() == len(resources.sources) > 1
    for source in resources.sources:
        alone = task.predict_test(task.models["fused"], pairs, resources.without(source), f"without-{source}", 1)
        scores = shared[shared["variant"] == f"without-{source}"]["score"]
        np.testing.assert_allclose(scores, alone["score"], atol=1e-3)


def test_association_falls_to_the_baseline_on_shuffled_labels(load, resources, random):
    pairs = replace(load("association"), options=AssociationOptions(produced_only=False))
    split, _ = pairs.splits()
    training = pairs.subset(split.training)
    test_links = UnlabelledPairs(pairs.items, pairs.cues[split.test], pairs.targets[split.test])
    test_strengths = pairs.strengths[split.test]

    def unexplained_variance(strengths):
        fitted = unfitted("association", "fused").fit(replace(training, measures={"strength": strengths}), resources)
        return np.mean((fitted.predict(test_links, resources) - test_strengths) ** 2) / test_strengths.var()

    assert unexplained_variance(training.strengths) < 0.92
    assert unexplained_variance(random.permutation(training.strengths)) > 0.97


def test_a_pairs_label_is_in_none_of_its_signals(load, resources):
    pairs = load("association")
    training = TrainingGraph.of(pairs, resources)
    graph = ExtendedGraph(training, pairs.items, pairs.items, resources)

    def signals_of(pair):
        return PairSignals(graph, list(resources.embeddings), *pair).using(resources.sources)

    for row in range(0, len(pairs.cues), 100):
        pair = (pairs.cues[[row]], pairs.targets[[row]])
        before = signals_of(pair)
        training.sums[pair] += 100
        assert_same_signals(before, signals_of(pair), tolerance=1e-3)
        training.sums[pair] -= 100


@pytest.mark.parametrize("model", ["fused", "edam"])
def test_attributes_ignore_test_labels(load, predict, model):
    data = load("attributes")
    flipped = replace(data, labels=data.labels ^ data.is_test)
    pd.testing.assert_frame_equal(predict("attributes", model, data), predict("attributes", model, flipped))


def test_attributes_fall_to_chance_on_shuffled_labels(load, resources, random):
    data = load("attributes")
    training = data.subset(np.flatnonzero(~data.is_test))
    test = data.subset(np.flatnonzero(data.is_test))

    def macro_f1_after_training_on(labels):
        fitted = unfitted("attributes", "fused").fit(replace(training, labels=labels), resources)
        answers = fitted.predict(test.triples, resources)
        return macro_f1_of(test.labels, np.array([answer.discriminative for answer in answers]))

    assert macro_f1_after_training_on(training.labels) > 0.75
    assert np.mean([macro_f1_after_training_on(random.permutation(training.labels)) for _ in range(20)]) < 0.58


@pytest.mark.parametrize("change", ["renamed", "swapped", "a third", "padded"])
def test_a_copy_of_a_data_set_is_not_evidence_for_it(load, resources, tmp_path, change):
    pairs = load("association")
    claims = [(cue.text, target) for cue, target in pairs.claims()]
    padding = [(cue, f"filler{number}") for cue, _ in claims for number in range(3)]
    edges = {
        "renamed": claims,
        "swapped": [(target, cue) for cue, target in claims],
        "a third": claims[::3],
        "padded": claims + padding,
    }
    rows = [
        {"concept": concept.upper(), "relation": "linked", "value": value, "weight": 1.0}
        for concept, value in edges[change]
    ]
    write_table(pa.Table.from_pylist(rows, KNOWLEDGE), tmp_path / "table")
    index_edges(tmp_path / "table", resources.language, tmp_path / "index", "commonsense")
    with_copy = replace(resources, sources={**resources.sources, "innocent": Source("innocent", tmp_path / "index")})
    offered = replace(with_copy, advisers={"tainted": Fitted(None, with_copy), "clean": Fitted(None, resources)})

    allowed = without_copies_of(pairs, offered)
    assert allowed.sources.keys() == resources.sources.keys()
    assert list(allowed.advisers) == ["clean"]
    assert "innocent" in without_copies_of(load("norms"), offered).sources
