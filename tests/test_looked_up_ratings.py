"""Ratings that are only looked up: what they cost, and how they answer."""

import json

import pandas as pd
import pytest
from in_process import SMALLEST, Study
from project import ROOT, config_with
from querying import run_command

import lexiscope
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


def test_a_run_may_look_everything_up(tmp_path):
    study = study_with_lab(tmp_path, norms={"datasets": []}, ratings={"datasets": [LAB_ENTRY]})
    study.run()
    answer = run_command("ratings", "flamingo", "--format", "json", "--results", study.results)
    assert [(row["rating"], row["score"]) for row in json.loads(answer.stdout)] == [(55, None)]
    found = lexiscope.load(study.results).find(where="valence == 55")
    assert "flamingo" in set(found["word"])
