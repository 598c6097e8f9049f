"""The models of truth: what they make of a wording, what they learn, and what they must not see."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from arrays import resources_with
from sklearn.metrics import f1_score, roc_auc_score

from lexiscope.errors import LexiscopeError
from lexiscope.language.english import English
from lexiscope.modelling.resources import Fitted
from lexiscope.modelling.stored import read_model, save_model
from lexiscope.sources.schemas import JUDGEMENTS, pooled_table
from lexiscope.tasks.base import ScoringContext
from lexiscope.tasks.registry import TASKS
from lexiscope.tasks.verification.model import Pairs
from lexiscope.tasks.verification.predicates import parse_predicate, with_pronoun

TASK = TASKS["verification"]


@pytest.fixture(scope="module")
def table(starter):
    return starter.dataset_table("verification", "starter-verification").to_pandas()


@pytest.fixture(scope="module")
def load(resources):
    def load_frames(options=(), **frames):
        tables = {name: pa.Table.from_pandas(frame, preserve_index=False) for name, frame in frames.items()}
        return TASK.load(pooled_table(tables), dict(options), resources.language)

    return load_frames


@pytest.fixture(scope="module")
def data(load, table):
    """Two data sets that share concepts and properties. The second has only animals, and asks questions."""
    animals = table["concept"][(table["property"] == "is an animal") & (table["truth"] == 1)]
    second = table[table["concept"].isin(animals) & table["property"].str.startswith("has ")]
    questions = second.assign(property=second["property"].str.replace("has ", "Does it have ") + "?")
    return load(first=table, second=questions)


@pytest.fixture(scope="module")
def fused(data, resources):
    return replace(TASK.models["fused"]).fit(data, resources)


def predict(model, data, resources):
    return TASK.predict_test(TASK.models[model], data, resources, "default", 1)


def grid_of(words, wordings, language):
    rows, columns = np.indices((len(words), len(wordings))).reshape(2, -1)
    return Pairs(list(map(language.item, words)), [parse_predicate(text, language) for text in wordings], rows, columns)


@pytest.mark.parametrize(
    ("affirmed", "denied"),
    [
        (
            ["can fly", "Can it fly?", "flies", "beh_-_flies", "It is able to fly.", "they fly", "DOES IT FLY"],
            ["cannot fly", "can’t fly", "doesn't fly", "is unable to fly", "never flies", "They don't fly"],
        ),
        (
            ["has wings", "Does it have wings?", "wings", "has_wings", "usually has a wing"],
            ["has no wings", "lacks wings", "doesn't have any wings", "without wings"],
        ),
        (["is edible", "edible", "Is it edible?"], ["not edible", "inedible", "isn't edible", "non-edible"]),
        (["has four legs", "has_4_legs", "4 legs"], ["does not have four legs"]),
        (["lives in water", "Does it live in water?", "can live in water"], ["does not live in water"]),
        (["made of wood", "is made of wood", "wood"], ["not made of wood"]),
        (["used during war", "is used during war"], ["not used during war"]),
    ],
)
def test_wordings_of_one_property_share_a_key(real_wordnet, affirmed, denied):
    language = English(real_wordnet)
    predicates = [parse_predicate(wording, language) for wording in (*affirmed, *denied)]
    assert {predicate.key for predicate in predicates} == {predicates[0].key}
    assert [predicate.is_negated for predicate in predicates] == [False] * len(affirmed) + [True] * len(denied)


def test_properties_with_the_same_words_stay_apart(resources):
    wordings = ["is orange", "is an orange", "has a tail", "is a tail", "eats fish", "is eaten by fish", "has 2 legs"]
    assert len({parse_predicate(wording, resources.language).key for wording in wordings}) == len(wordings)


@pytest.mark.parametrize(
    ("word", "wording", "expected"),
    [
        ("penguin", "Can a penguin fly?", "can it fly?"),
        ("penguin", "Penguins lay eggs", "they lay eggs"),
        ("cat", "is a cat toy", "is a cat toy"),
    ],
)
def test_a_sentence_about_the_word_loses_its_subject(resources, word, wording, expected):
    assert with_pronoun(wording, resources.language.item(word)) == expected


def test_a_test_concept_or_property_is_held_out_of_every_data_set(data):
    for split in data.folds(5):
        training = data.subset(split.training)
        novelty = data.novelty(split)
        new_concepts = data.subset(split.test[novelty["concepts"] | novelty["both"]])
        new_properties = data.subset(split.test[novelty["properties"] | novelty["both"]])
        assert {judged.dataset for judged in new_concepts.properties} == {"first", "second"}
        assert set(new_concepts.families).isdisjoint(training.families)
        assert {each.key for each in new_properties.predicates}.isdisjoint(each.key for each in training.predicates)
    topics = {judged.wording: judged.topic for judged in data.properties}
    assert topics["has legs"] == topics["has four legs"] == topics["Does it have legs?"]


def test_the_configs_test_words_are_held_out_even_in_a_quick_run(load, table):
    data = load({"test": ["zebras"]}, first=table)
    _, split = TASK.trial_splits(data, "default", 1)
    assert [item.text for item in data.subset(split.test).items] == ["zebra"]
    assert "zebra" not in data.subset(split.training).families


@pytest.mark.parametrize("model", ["kernel", "fused"])
def test_verification_ignores_test_labels(data, resources, model):
    (split,) = data.folds(1)
    truth = data.truth.copy()
    truth[split.test] = 1 - truth[split.test]
    changed = replace(data, truth=truth)
    pd.testing.assert_frame_equal(predict(model, data, resources), predict(model, changed, resources))


def test_verification_falls_to_chance_on_shuffled_labels(data, resources):
    def mean_aucs(trained_on):
        predictions = predict("fused", trained_on, resources).assign(embedding="all", model="fused")
        scores = TASK.score(data, predictions, ScoringContext(resources.language, {}, 1))["metrics"]
        return scores.query("metric == 'auc' and subset == 'all'").set_index("split")["value"]

    real = mean_aucs(data)
    assert real["concepts"] > 0.95 and real["properties"] > 0.8
    (split,) = data.folds(1)
    truth = data.truth.copy()
    truth[split.training] = np.random.default_rng(0).permutation(truth[split.training])
    assert mean_aucs(replace(data, truth=truth))["concepts"] < 0.65


def test_a_words_judgements_reach_only_new_properties_and_only_on_request(fused, resources):
    pairs = grid_of(["penguin"], ["can fly", "has wings", "lives in trees"], resources.language)
    (row,) = fused.judged.rows_of_word(pairs.items[0])

    def flipped(truth, rows):
        return np.where((rows == row)[:, None], 1 - truth, truth)

    def flipped_panel(panel):
        return replace(panel, truth=flipped(panel.truth, panel.rows))

    changed = replace(fused)
    vars(changed).update(vars(fused))
    changed.judged = replace(fused.judged, truth=flipped(fused.judged.truth, np.arange(len(fused.judged.items))))
    regression = fused.regression
    profile_kernel = replace(regression.profile_kernel, panel=flipped_panel(regression.profile_kernel.panel))
    panels = list(map(flipped_panel, regression.panels))
    changed.regression = replace(regression, panels=panels, profile_kernel=profile_kernel)

    def shifts(**options):
        before, after = (model.predict(pairs, resources, **options).probabilities for model in (fused, changed))
        return (np.abs(before - after) > 1e-4).tolist()

    assert shifts() == [False, False, False]
    assert shifts(use_other_judgements=True) == [False, False, True]


@pytest.mark.parametrize("name", TASK.models)
def test_a_stored_model_predicts_alike_alone_and_in_a_batch(data, resources, tmp_path, name):
    model = replace(TASK.models[name]).fit(data, resources)
    save_model(Fitted(model, resources), tmp_path / "model.npz")
    stored = read_model(tmp_path / "model.npz", type(model))
    wordings = ["has feathers", "has no feathers", "lives in trees"]
    together = model.predict(grid_of(["goose", "ladder"], wordings, resources.language), resources).probabilities
    alone = stored.predict(grid_of(["ladder"], wordings[2:], resources.language), resources).probabilities
    np.testing.assert_allclose(alone, together[-1:], atol=1e-4)
    assert together[0] + together[1] == pytest.approx(1)
    assert (together[0] > together[3]) == (name != "base-rate")


@pytest.mark.parametrize("model", ["kernel", "fused"])
def test_a_sparse_table_and_one_with_few_properties_are_fitted(load, table, resources, model):
    for frame in (table.sample(frac=0.3, random_state=0), table[table["property"].isin(["has legs", "is sweet"])]):
        fitted = replace(TASK.models[model]).fit(load(lab=frame), resources)
        pairs = grid_of(["fox", "mango"], ["has legs", "is tasty"], resources.language)
        probabilities = fitted.predict(pairs, resources).probabilities
        assert np.isfinite(probabilities).all() and probabilities[0] > probabilities[2]


def test_too_few_concepts_or_properties_are_refused(load, table, resources):
    with pytest.raises(LexiscopeError, match="fewer than 2 unrelated properties"):
        replace(TASK.models["fused"]).fit(load(lab=table[table["property"].str.endswith("legs")]), resources)
    with pytest.raises(LexiscopeError, match="leave 2 training concepts"):
        replace(TASK.models["fused"]).fit(load(lab=table[table["concept"].isin(["cat", "dog"])]), resources)


def test_each_data_sets_metrics_are_those_of_scikit_learn(data, resources):
    predictions = predict("kernel", data, resources).assign(embedding="glove", model="kernel")
    scored = TASK.score_datasets("all", data, predictions, ScoringContext(resources.language, {}, 1))
    assert list(scored) == ["first", "second"]
    for tables in scored.values():
        values = tables["metrics"].query("split == 'concepts' and subset == 'all'").set_index("metric")["value"]
        rows = tables["predictions"].query("split == 'concepts'")
        assert values["f1"] == pytest.approx(f1_score(rows["gold"] == 1, rows["score"] > 0.5))
        clear = rows[rows["gold"] != 0.5]
        aucs = [
            roc_auc_score(pairs["gold"], pairs["score"])
            for _, pairs in clear.groupby("property")
            if 2 <= pairs["gold"].sum() <= len(pairs) - 2
        ]
        assert values["auc"] == pytest.approx(np.mean(aucs))
        answered = (clear["answer"] != "unsure").groupby(clear["gold"]).mean().mean()
        right = (clear["answer"] == clear["gold"].map({0: "no", 1: "yes"})).groupby(clear["gold"]).mean().mean()
        assert (values["answered"], values["right"]) == pytest.approx((answered, right / answered))


def test_a_language_without_a_dictionary_is_fitted_from_vectors_alone():
    random = np.random.default_rng(0)
    cluster = np.arange(60) % 3
    resources = resources_with(random.normal(size=(3, 8))[cluster] + 0.2 * random.normal(size=(60, 8)))
    rows = [(f"w{word}", f"p{kind}", float(cluster[word] == kind), False) for word in range(57) for kind in range(3)]
    table = pa.table(list(zip(*rows, strict=True)), schema=JUDGEMENTS)
    data = TASK.load(pooled_table({"lab": table}), {}, resources.language)
    model = replace(TASK.models["fused"]).fit(data, resources)
    pairs = grid_of(["w57", "w58", "w59"], ["¿P0?", "p1", "p2"], resources.language)
    assert (model.predict(pairs, resources).probabilities.reshape(3, 3).round() == np.eye(3)).all()
    assert model.speaks_for(pairs.items[0], resources.language)
