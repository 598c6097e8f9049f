"""The ratings task: its folds, its figures and its query."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from arrays import items, resources_with
from project import ROOT, config_with
from sklearn.linear_model import Ridge
from typer.testing import CliRunner

import lexiscope
from lexiscope.api.materials import Materials
from lexiscope.cache.entries import Cache
from lexiscope.cli.main import app
from lexiscope.core.metrics import System
from lexiscope.core.store import read_table
from lexiscope.language.english import English
from lexiscope.language.plain import PlainLanguage
from lexiscope.modelling.resources import Resources
from lexiscope.runs.datasets import DatasetLoader
from lexiscope.tasks.base import ScoringContext
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.ratings.word_measures import form_angles, frequency_angles
from lexiscope.tasks.registry import TASKS

TASK = TASKS["ratings"]
STARTER = ROOT / "configs" / "starter.yaml"


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.fixture(scope="module")
def ratings(starter, resources):
    return starter.load_dataset("ratings", "starter-ratings", resources.language)


@pytest.fixture
def run_with_human_ratings(starter_run, tmp_path):
    """A copy of the starter's results, whose manifest says that the data are people's and not model-labelled."""
    folder = shutil.copytree(starter_run, tmp_path / "results")

    def as_human(record):
        return record | {"model_labelled": False} if "model_labelled" in record else record

    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text(), object_hook=as_human)))
    return folder


@pytest.mark.parametrize("model", ["mean", "ridge", "kernel", "fused"])
def test_a_folds_ratings_reach_none_of_its_predictions(ratings, resources, model):
    fold = ratings.splits(2)[0]
    changed_values = ratings.values.copy()
    changed_values[fold.test] *= 10
    before = TASK.predict_test(TASK.models[model], ratings, resources, "default", 2)
    after = TASK.predict_test(TASK.models[model], replace(ratings, values=changed_values), resources, "default", 2)
    pd.testing.assert_frame_equal(before[before["split"] == fold.name], after[after["split"] == fold.name])
    assert not before.equals(after)


def test_ablations_that_share_their_signals_predict_as_separate_fits_do():
    vectors = np.random.default_rng(0).normal(size=(80, 8))
    (first,), (second,) = (resources_with(half).embeddings.values() for half in np.hsplit(vectors, 2))
    resources = Resources(PlainLanguage("xx"), {"first": first, "second": second})
    data = Ratings(items(80), ["a"], vectors[:, :1] + vectors[:, -1:], np.arange(80))
    shared = TASK.predict_ablations(TASK.models["fused"], data, resources, ["first"], 2)
    separate = TASK.predict_test(TASK.models["fused"], data, resources.without("first"), "without-first", 2)
    pd.testing.assert_frame_equal(shared, separate)


def test_jobs_resolve_a_data_sets_words_once(starter_run, tmp_path, monkeypatch):
    run = lexiscope.load(starter_run).run
    table = run.folder.table("ratings", "starter-ratings")
    loader = DatasetLoader(run.language, run.folder.language("en"), {}, Cache(tmp_path))
    expected = TASK.load(read_table(table), {}, run.language)
    loader.load(TASK, table, {})
    monkeypatch.setattr(run.language, "disambiguate", None)
    cached = loader.load(TASK, table, {})
    assert cached.items == expected.items
    np.testing.assert_array_equal(cached.values, expected.values)
    np.testing.assert_array_equal(cached.families, expected.families)


def test_ratings_fall_to_chance_on_shuffled_labels(ratings, resources):
    fold = ratings.splits(2)[0]
    training = ratings.subset(fold.training)
    test = ratings.subset(fold.test)

    def correlations_with_first_scale(training_data):
        model = replace(TASK.models["fused"]).fit(training_data, resources)
        scores = model.predict(test.items, resources).score
        return [np.corrcoef(column, test.values[:, 0])[0, 1] for column in scores.T]

    # Each shuffle is a scale of one data set, so a single fit learns them all.
    shuffles = {f"shuffle {seed}": np.random.default_rng(seed).permutation(training.values[:, 0]) for seed in range(10)}
    shuffled = replace(training, scales=list(shuffles), values=np.column_stack(list(shuffles.values())))
    assert correlations_with_first_scale(training)[0] > 0.75
    assert abs(np.mean(correlations_with_first_scale(shuffled))) < 0.25


def test_no_other_data_set_feeds_a_ratings_model():
    plan = config_with().plan
    assert plan.datasets("ratings") == ["binder", "glasgow", "warriner", "brysbaert", "lancaster", "kuperman"]
    for task in ("ratings", "norms"):
        assert not any(plan.advisers_of(trial) for trial in plan.trials(task))
    assert {source for trial in plan.trials("ratings") for source in plan.sources_of(trial)} == {"usf"}  # no ratings


def test_the_ablation_of_a_source_predicts_as_a_fit_without_it_does(ratings, resources):
    source = next(iter(resources.sources))
    with_source = replace(resources, sources={source: resources.sources[source]})
    ablated = TASK.predict_ablations(TASK.models["fused"], ratings, with_source, [source], 2)
    without = TASK.predict_test(TASK.models["fused"], ratings, with_source.without(source), f"without-{source}", 2)
    pd.testing.assert_frame_equal(ablated, without)
    assert not ablated["score"].equals(
        TASK.predict_test(TASK.models["fused"], ratings, with_source, "default", 2)["score"]
    )


def test_a_words_measures_know_its_inflections_its_parts_and_words_that_wordnet_lacks(real_wordnet):
    language = English(real_wordnet)

    def frequencies(word):
        return 2 * np.array(frequency_angles(language.item(word), language))

    alone, inflected = frequencies("amaze")
    assert inflected > alone + 1  # by amazing and amazed
    assert frequencies("goose")[1] > frequencies("goose")[0] + 0.1  # by geese
    assert frequencies("because")[0] > 5
    stem, compound = np.array([form_angles(language.item(word), language)[3:5] for word in ("goldfish", "giraffe")]).T
    assert stem[0] > stem[1] and compound[0] > compound[1] == 0


@pytest.mark.parametrize(
    "words",
    [
        ["mole", "Mole (skin)", "moles", "mole.n.01"],
        ["colour", "color", "colours"],
        ["kick", "kicked", "kicking", "kick (verb)"],
        ["ice cream", "ice-cream", "icecream"],
        ["café", "cafe"],
    ],
)
def test_all_senses_and_spellings_of_a_word_are_one_family(real_wordnet, words):
    english = English(real_wordnet)
    families = {english.family_key(word) for word in words}
    assert len(families) == 1
    assert english.family_key("zebra") not in families


def test_a_family_is_never_split(ratings):
    bats = {row for row, item in enumerate(ratings.items) if item.lemma == "bat"}
    folds = [set(split.test) for split in ratings.splits(5)]
    assert len(bats) == 2
    assert sorted(len(bats & fold) for fold in folds) == [0, 0, 0, 0, 2]
    assert sorted(row for fold in folds for row in fold) == list(range(len(ratings.items)))


def test_figures_worked_out_by_hand():
    gold = np.tile([[1.0], [2], [3], [4]], (10, 1))
    data = Ratings(items(40), ["a"], gold, np.arange(40), noise=np.full((40, 1), 0.45))
    scores = np.tile([1.0, 3, 2, 4], 10)
    frame = pd.DataFrame({"row": range(40), "column": 0, "score": scores, "low": scores - 0.5, "high": scores + 1})
    frame = frame.assign(split="0", **System("e", "ridge", "default")._asdict())
    metrics = TASK.score(
        data, frame, ScoringContext(PlainLanguage("xx"), resources_with(np.ones((40, 2))).embeddings, 1)
    )["metrics"]
    figures = metrics[metrics["subset"] == "scale:a"].set_index(["variant", "metric"])["value"].to_dict()
    assert figures == pytest.approx(
        {
            ("default", "pearson"): 0.8,
            ("default", "spearman"): 0.8,
            ("default", "rmse"): 0.5**0.5,
            ("default", "interval-coverage"): 0.75,
            ("ceiling", "pearson"): 0.8,  # the root of 1 - 0.45 / 1.25
        }
    )


def test_the_starter_has_ratings_out_of_fold(starter_run):
    rows = pd.read_parquet(starter_run / "predictions" / "ratings.parquet")
    assert {"dataset", "embedding", "model", "split", "word", "sense", "scale", "gold", "score", "low"} < set(rows)
    assert "bat_(animal)" in set(rows["word"])
    assert not rows.duplicated(["model", "word", "scale"]).any()
    assert "By scale" in (starter_run / "report.html").read_text()


def test_the_query_gives_each_scale_with_its_interval(results):
    frame = results.ratings("flamingo", "trust", "zebar")
    assert {"word", "sense", "dataset", "scale", "score", "low", "high", "human", "in_training"} <= set(frame)
    assert frame["status"].tolist() == ["ok"] * 6 + ["unknown"]
    assert frame["in_training"][:4].tolist() == [0, 0, 0, 1]
    known = frame[:6].set_index(["word", "scale"])
    assert known.eval("1 <= low <= score <= high <= 7").all()
    assert known["score"]["flamingo", "concreteness"] > 6 > 4 > known["score"]["trust", "concreteness"]
    assert results.ratings("dog", scale="starter-ratings.Size")["scale"].tolist() == ["size"]
    with pytest.raises(lexiscope.LexiscopeError, match="valence"):
        results.ratings("dog", scale="valance")


def test_ratings_follow_cues_and_sentences(results):
    def size(word, **options):
        return results.ratings(word, scale="size", **options)["score"][0]

    assert size("bat (baseball)") > size("bat (animal)")
    club_size = size("bat", sentence="He hit the ball with a baseball bat.")
    animal_size = size("bat", sentence="A bat is a tiny mammal.")
    assert club_size > animal_size


def test_human_values_are_for_what_people_were_asked(run_with_human_ratings):
    results = lexiscope.load(run_with_human_ratings)

    def human_valence(*words, **options):
        return results.ratings(*words, scale="valence", **options)["human"]

    assert human_valence("Dog", "bat (animal)").tolist() == [5.9, 3.3]
    assert human_valence("dogs", "bat", "dog (verb)", "flamingo").isna().all()
    assert human_valence("dog", sentence="The dog barked.").tolist() == [5.9]
    assert human_valence("bat", sentence="A bat is a tiny mammal.").tolist() == [3.3]
    command = ["ratings", "dog", "--scale", "valence", "--results", str(run_with_human_ratings)]
    assert "5.9" in CliRunner().invoke(app, command, catch_exceptions=False).output


def test_a_config_names_the_columns_of_a_workbook(tmp_path, resources):
    table = pd.read_csv(ROOT / "resources" / "starter" / "ratings.csv")
    workbook = tmp_path / "lab.xlsx"
    table.rename(columns={"word": "Item", "valence": "V mean"}).to_excel(workbook, index=False)
    lab = {"name": "lab", "path": str(workbook), "columns": {"word": "Item"}, "scales": {"valence": "V mean"}}
    materials = Materials(config_with(STARTER, {"ratings": {"datasets": [lab]}}))
    data = materials.load_dataset("ratings", "lab", resources.language)
    assert data.scales == ["valence"]
    valence = {item.text: value for item, (value,) in zip(data.items, data.values, strict=True)}
    assert valence["dog"] == 5.9
    assert valence["bat_(animal)"] == 3.3


def test_evaluate_scores_a_regressor_on_ratings(starter):
    result = lexiscope.evaluate({"glove": "starter-glove"}, "ratings", STARTER, {"mine": Ridge(10)})
    assert result.headline["value"].item() > 0.5
    assert set(result.predictions["ratings"]["model"]) == {"mine"}
