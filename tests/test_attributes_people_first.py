"""`explain` and `contrast` go by what people said, and a test's predictions never do."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from querying import copy_as_human_data, run_command
from scipy.sparse import csr_array

import lexiscope
from lexiscope.core.items import texts_of
from lexiscope.modelling.resources import Fitted
from lexiscope.modelling.signals import names_of
from lexiscope.queries.attributes.differences import LEAST_SCORE_OF_DEFINING
from lexiscope.queries.tact import Tact
from lexiscope.tasks.attributes import degrees
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.signals.triples import TripleSignals
from lexiscope.tasks.registry import TASKS

NORMS = pd.read_csv(ROOT / "resources" / "starter" / "norms.csv")


@pytest.fixture(scope="module")
def folder(starter_run, tmp_path_factory):
    return copy_as_human_data(starter_run, tmp_path_factory.mktemp("people") / "run")


@pytest.fixture(scope="module")
def results(folder):
    return lexiscope.load(folder)


@pytest.mark.parametrize(
    ("triple", "is_yes", "source", "words"),
    [
        ("eagle ostrich fly", True, "human", '19 people listed "cannot fly" for ostrich'),
        ("ostrich sofa fly", False, "human", "does not hold for ostrich"),
        ("camel horse hump", True, "human", '28 people listed "has humps" for camel'),
        ("zebra horse mane", False, "human", "it holds for both"),
        ("hammer ostrich fly", False, "human", 'People judged "can fly" false of hammer'),
        ("zebra camel large", False, "human", "for camel"),
        ("zebra lemon big", True, "human", "people rated zebra 5.1"),
        ("chicken zebra big", False, "human", "people rated chicken 2.8"),
        ("penguin shark fish", False, "human", "this very question"),
    ],
)
def test_people_come_first(results, monkeypatch, triple, is_yes, source, words):
    monkeypatch.setattr(degrees, "GAP_THAT_SHOWS_DIRECTION", 0)  # the starter's model cannot tell big from small
    (row,) = results.explain(*triple.split()).itertuples()
    assert (row.discriminative, row.source) == (is_yes, source)
    assert row.explanation.startswith("Yes" if is_yes else "No") and words in row.explanation

    (by_model,) = results.explain(*triple.split(), predicted=True).itertuples()
    assert by_model.score == pytest.approx(row.score) == sum(evidence["contribution"] for evidence in row.evidence)
    assert (by_model.discriminative, by_model.source) == (by_model.score > 0, "predicted")
    assert "people listed" not in by_model.explanation and "people rated" not in by_model.explanation


def test_ratings_do_not_decide_on_a_scale_whose_direction_is_in_doubt(results):
    assert results.explain("zebra", "lemon", "big")["source"][0] == "predicted"


def test_not_listing_a_property_is_no_denial(results):
    assert "an_animal" not in set(NORMS.query("concept == 'eagle'")["property"])
    (row,) = results.explain("camel", "eagle", "animal").itertuples()
    assert not row.discriminative and 'judged "is an animal" true of eagle' in row.explanation


def test_model_labelled_data_are_not_peoples(starter_run):
    results = lexiscope.load(starter_run)
    assert results.explain("camel", "horse", "hump")["source"][0] == "predicted"
    assert set(results.contrast("apple", "banana")["source"]) == {"predicted", "evidence"}


def test_contrast_agrees_with_explain_and_with_denials(results, tmp_path):
    pairs = pd.DataFrame(permutations(["eagle", "penguin", "ostrich", "camel"], 2), columns=["first", "second"])
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    rows = results.contrast(file=tmp_path / "pairs.csv", top=20)
    assert set(rows.query("attribute == 'fly'")["side"]) == {"eagle"}
    assert ("hump", "human") in rows.query("side == 'camel'")[["attribute", "source"]].itertuples(index=False)

    differences = rows.query("side == first").rename(columns={"first": "pivot", "second": "comparison"})
    differences[["pivot", "comparison", "attribute"]].to_csv(tmp_path / "triples.csv", index=False)
    verdicts = results.explain(file=tmp_path / "triples.csv").query("status == 'ok'")
    doubted = verdicts[~verdicts["discriminative"].astype(bool)]
    # Only a definition may outweigh the model's narrow no.
    assert (doubted["source"] == "predicted").all() and (doubted["score"] > LEAST_SCORE_OF_DEFINING).all()
    assert (differences["source"].to_numpy()[doubted.index] == "evidence").all()
    assert "human" not in set(results.contrast("eagle", "penguin", predicted=True)["source"])


def test_contrast_withholds_what_would_give_offence(results, monkeypatch):
    monkeypatch.setattr(Tact, "_insults", lambda _self, _named, trait, _was_said: trait.lemma == "desert")
    assert "desert" not in set(results.contrast("camel", "penguin")["attribute"])
    assert "desert" in set(results.contrast("camel", "penguin", offensive=True)["attribute"])


def test_the_terminal_shows_which_rows_are_peoples(folder):
    assert "human" in run_command("contrast", "eagle", "penguin", "--results", folder, "--format", "table").stdout


def test_peoples_data_on_a_triples_words_reach_no_test_prediction(starter, resources):
    language = resources.language
    norms = starter.load_dataset("norms", "starter-norms", language)
    ratings = starter.load_dataset("ratings", "starter-ratings", language)
    data = starter.load_dataset("attributes", "starter-attributes", language)
    training = data.subset(np.flatnonzero(~data.is_test))
    asked = [Triple(*map(language.item, ("zebra", "lemon", attribute))) for attribute in ("yellow", "tiny")]

    # People now say that a zebra is yellow, and smaller than a lemon.
    frequencies = norms.frequencies.toarray()
    frequencies[np.ix_(texts_of(norms.items) == "zebra", norms.properties == "is_yellow")] = 30
    values = ratings.values.copy()
    values[texts_of(ratings.items) == "zebra", ratings.scales.index("size")] = 1
    changed = {"norms": replace(norms, frequencies=csr_array(frequencies)), "ratings": replace(ratings, values=values)}
    advisers = {
        f"{task}.changed": Fitted(replace(TASKS[task].models["fused"]).fit(dataset, resources), resources)
        for task, dataset in changed.items()
    }
    advised = replace(resources, advisers=advisers)

    measured = TripleSignals(asked, advised)
    names = names_of(measured.signals)
    root_chance_of_zebra, _ = measured.values[:, 0, names.index("root-chance:norms.changed")]
    tininess_of_zebra, tininess_of_lemon = measured.values[:, 1, names.index("degree")]
    assert root_chance_of_zebra**2 < 0.2
    assert tininess_of_zebra < tininess_of_lemon

    both_splits = Triples(
        triples=[*training.triples, *asked],
        labels=np.append(training.labels, [True, True]),
        is_test=np.append(training.is_test, [True, True]),
    )
    task = TASKS["attributes"]
    predictions = task.predict_test(task.models["fused"], both_splits, advised, "default", 1).query("split == 'test'")
    assert predictions["predicted"].tolist() == [False, False]
    assert not predictions["explanation"].str.contains("people listed|people rated").any()
