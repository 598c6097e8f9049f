"""Ratings that are only looked up: what they cost, and how they answer."""

import json

import numpy as np
import pandas as pd
import pytest
from in_process import SMALLEST, Study
from project import ROOT, config_with
from querying import run_command

import lexiscope
from lexiscope.core.store import arrow_array
from lexiscope.queries.human_ratings.conversion import conversion_between
from lexiscope.queries.human_ratings.dataset import WordRatings
from lexiscope.queries.ratings.known_scale import find_scale

STARTER_RATINGS = pd.read_csv(ROOT / "resources" / "starter" / "ratings.csv")
# Its valence is ten times the starter's, and it has a word that no embedding knows.
LAB = pd.concat(
    [
        pd.DataFrame({"word": STARTER_RATINGS["word"], "valence": 10 * STARTER_RATINGS["valence"]}),
        pd.DataFrame({"word": ["flamingo", "zorbing"], "valence": [55.0, 58.0]}),
    ]
).assign(valence_sd=2.5, valence_n=20)
LAB_ENTRY = {"name": "lab", "path": "lab.csv", "scales": ["valence"], "lookup": True}


def study_with_lab(root, **changes):
    study = Study(root, **SMALLEST | changes)
    LAB.to_csv(root / "lab.csv", index=False)
    return study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A run that models the starter's ratings, and looks the lab's up."""
    ratings = {"datasets": ["starter-ratings", LAB_ENTRY], "models": ["ridge"], "folds": 2}
    study = study_with_lab(tmp_path_factory.mktemp("lookup"), norms={"datasets": []}, ratings=ratings)
    study.jobs = study.run()
    return study


@pytest.fixture(scope="module")
def results(study):
    return lexiscope.load(study.results)


def test_a_looked_up_data_set_is_only_read(study):
    assert {job for job in study.jobs if "lab" in job.split("/")} == {"read_dataset/ratings/lab"}
    assert set(pd.read_parquet(study.results / "metrics.parquet")["dataset"]) == {"starter-ratings"}
    assert "ratings, only looked up" in (study.results / "report.html").read_text()


def test_quick_looks_the_large_norms_up():
    config = config_with(ROOT / "configs" / "quick.yaml")
    assert config.plan.datasets("ratings") == ["binder", "glasgow"]
    assert list(config.datasets["ratings"])[2:] == ["warriner", "brysbaert", "kuperman", "prevalence"]


def test_a_looked_up_data_set_has_no_test():
    with pytest.raises(lexiscope.LexiscopeError, match="no model to test"):
        config_with({"ratings": {"datasets": [{"name": "warriner", "lookup": True, "test": ["dog"]}]}})


def test_evaluate_needs_a_data_set_that_is_modelled():
    config = {"ratings": {"datasets": [{"name": "starter-ratings", "lookup": True}]}}
    with pytest.raises(lexiscope.LexiscopeError, match="only looked up"):
        lexiscope.evaluate({"glove": "starter-glove"}, config=[ROOT / "configs" / "starter.yaml", config])


def test_peoples_rating_comes_first_with_its_spread(results):
    frame = results.ratings("flamingo", scale="pleasantness")
    assert frame["source"].tolist() == ["human", "predicted"]
    assert frame.loc[0, ["dataset", "rating", "human_sd", "human_n"]].tolist() == ["lab", 55, 2.5, 20]
    assert frame["rating"][1] == frame["score"][1]


def test_a_word_without_a_vector_is_looked_up(results):
    assert results.ratings("zorbing")["rating"].tolist() == [58]
    assert results.ratings("flamingos", dataset="lab")["note"].tolist() == ["'flamingos' is not rated in lab."]


def test_predicted_goes_by_the_models_alone(results):
    frame = results.ratings("flamingo", "dog", predicted=True)
    assert set(frame["dataset"]) == {"starter-ratings"}
    assert frame["rating"].equals(frame["score"])
    with pytest.raises(lexiscope.LexiscopeError, match="only looked up"):
        results.ratings("dog", scale="lab.valence", predicted=True)


def test_another_data_sets_rating_is_converted_to_the_unit(results):
    scale = find_scale(results.run, "valence")
    assert scale.dataset == "starter-ratings"
    flamingo, parrot = scale.best([results.run.language.item(word) for word in ("flamingo", "parrot")])
    assert flamingo == (pytest.approx(5.5, abs=0.05), "human", "lab")
    assert parrot.source == "predicted"
    assert scale.of_words(["flamingo", "parrot"]) == pytest.approx([5.5, float("nan")], abs=0.05, nan_ok=True)


def test_find_takes_peoples_ratings_first_and_every_rated_word(results):
    found = results.find(where="valence > 5.4", top=10_000).set_index("word")
    assert found.loc["zorbing", ["valence_source", "valence_dataset", "valence_unit"]].tolist() == [
        "human",
        "lab",
        "starter-ratings",
    ]
    assert found.loc["zorbing", "valence"] == pytest.approx(5.8, abs=0.1)
    assert set(STARTER_RATINGS.query("valence > 5.5")["word"]) < set(found.index)
    assert found.index.is_unique
    assert set(results.find(where="valence > 5.4", predicted=True)["valence_source"]) == {"predicted"}


def test_find_says_which_unit_a_range_is_in(study):
    answer = run_command("find", "--where", "valence > 5", "--results", study.results)
    assert "valence is read in the unit of starter-ratings" in answer.stderr
    assert "write lab.valence" in answer.stderr


def test_a_scale_that_only_shares_its_name_fills_no_gaps():
    words = arrow_array(f"w{number}" for number in range(50))
    ratings, unrelated = np.random.default_rng(0).uniform(1, 7, (2, 50))

    def conversion_of(given):
        return conversion_between(WordRatings(words, words, given), WordRatings(words, words, ratings))

    assert conversion_of(unrelated) is None
    assert conversion_of(8 - ratings) is None
    assert conversion_of(ratings + 0.1).keeps_values
    assert conversion_of(2**ratings)(np.array([2**4])) == pytest.approx(4, abs=0.05)


def test_no_data_sets_rating_of_a_word_reaches_its_predictions(tmp_path):
    """In a second run, people give dog and its forms the other extreme, in every data set."""
    dog = pd.DataFrame({"word": ["dog", "dogs", "dog (pet)"]})
    others = STARTER_RATINGS.loc[STARTER_RATINGS["word"] != "dog", ["word", "valence"]]
    datasets = [{"name": name, "path": "lab.csv"} for name in ("first", "second")] + [LAB_ENTRY]
    ratings = {"datasets": datasets, "models": ["fused"], "folds": 2}
    rerun = Study(tmp_path, **SMALLEST | {"norms": {"datasets": []}, "ratings": ratings})

    def predictions_if_dog_is(valence):
        pd.concat([others, dog.assign(valence=valence)]).to_csv(tmp_path / "lab.csv", index=False)
        rerun.run()
        tested = pd.read_parquet(rerun.results / "predictions" / "ratings.parquet").query("word == 'dog'")
        results = lexiscope.load(rerun.results)
        answers = pd.concat([results.ratings("dog"), results.ratings("dog", sentence="The dog barked at dogs.")])
        assert (answers["human"] == valence).all()
        return tested[["score", "low", "high"]].to_numpy(), answers["score"].dropna().to_numpy()

    tested_if_bad, scores_if_bad = predictions_if_dog_is(2)
    tested_if_good, scores_if_good = predictions_if_dog_is(6)
    np.testing.assert_array_equal(tested_if_bad, tested_if_good)
    # All ratings share in a scale's mean and in the choice of the kernels' weights.
    np.testing.assert_allclose(scores_if_bad, scores_if_good, atol=0.25)


def test_a_run_may_look_everything_up(tmp_path):
    study = study_with_lab(tmp_path, norms={"datasets": []}, ratings={"datasets": [LAB_ENTRY]})
    study.run()
    answer = run_command("ratings", "flamingo", "--format", "json", "--results", study.results)
    assert [(row["rating"], row["score"]) for row in json.loads(answer.stdout)] == [(55, None)]
    found = lexiscope.load(study.results).find(where="valence == 55")
    assert "flamingo" in set(found["word"])


def test_a_wide_row_takes_peoples_rating_from_any_data_set_in_one_unit(results):
    wide = results.ratings("anger", "flamingo", "saxophone", scale="valence", wide=True).set_index("word")
    found = results.find(where="valence > 0", top=10_000).set_index("word").loc[wide.index]
    assert wide["valence_source"].tolist() == ["human", "human", "predicted"]
    assert wide["valence_dataset"].tolist() == ["lab", "lab", "starter-ratings"]
    assert wide["valence"].tolist() == pytest.approx(found["valence"].tolist())
    assert wide["valence"]["anger"] == pytest.approx(1.6, abs=0.05)
    assert set(results.ratings("anger", wide=True, predicted=True)["valence_source"]) == {"predicted"}
