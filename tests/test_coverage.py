"""Each word is answered from norms that cover it, and no job starts that memory cannot hold."""

import numpy as np
import pandas as pd
import pytest
from in_process import JobFailedError
from project import ROOT, config_with
from querying import run_command

import lexiscope
from lexiscope.core.items import WordUse
from lexiscope.pipeline.wiring import Wiring
from lexiscope.queries.norms.predictions import Predictor
from lexiscope.runs.folder import ResultsFolder
from lexiscope.tasks import memory
from lexiscope.tasks.norms.domain import DomainZone
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.registry import TASKS

THINGS = ["celery", "dolphin", "flamingo", "fox", "frog", "goose", "hat", "mango", "saxophone", "snake", "van", "vase"]
NO_THINGS = ["truth", "believe", "cold", "honesty", "nurse", "river"]


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.mark.parametrize("query", ["properties", "neighbors", "matrix"])
def test_norms_of_things_make_no_guess_for_other_words(results, query):
    frame = getattr(results, query)(THINGS + NO_THINGS).set_index("word")
    assert frame["status"][THINGS].eq("ok").all() and not frame["far"][THINGS].any()
    outside = frame.loc[NO_THINGS]
    assert (
        outside["status"].tolist() == ["outside"] * len(NO_THINGS) and outside["note"].str.contains("--dataset").all()
    )
    assert outside[{"properties": "property", "neighbors": "neighbor", "matrix": "a_bird"}[query]].isna().all()


def test_a_homonym_without_an_answer_says_how_it_was_read(results):
    animal, turn = results.properties("bat.n.01", "bat.n.02", top=1).itertuples()
    assert (animal.status, turn.status) == ("ok", "outside") and f"read as bat.n.02: {turn.gloss}" in turn.note


def test_naming_the_data_set_insists(results):
    frame = results.properties("truth", dataset="starter-norms", top=2)
    assert frame["status"].eq("ok").all() and frame["far"].all() and "Do not trust" in frame["note"][0]


def test_each_word_goes_to_the_norms_that_cover_it(small_study):
    pairs = pd.read_csv(ROOT / "resources" / "starter" / "association.csv")
    words = pairs[pairs["cue"] != "honesty"].replace({"target": {"cat": "bitch"}})
    words.set_axis(["concept", "property", "frequency"], axis=1).to_csv(small_study.root / "words.csv", index=False)
    datasets = ["starter-norms", {"name": "words", "path": "words.csv"}]
    small_study.configure(norms={"datasets": datasets, "models": ["kernel"], "splits": 1})
    small_study.run()
    results = lexiscope.load(small_study.results)
    frame = results.properties("flamingo", "honesty", "truth", "zebra", top=1)
    assert frame["dataset"].tolist() == ["starter-norms", "words", "words", "words"]  # which has people's zebra
    assert frame["status"].eq("ok").all()
    assert results.properties("zebra", predicted=True)["dataset"].eq("starter-norms").all()
    assert results.properties("flamingo", dataset="words")["dataset"].eq("words").all()
    matrix = results.matrix("flamingo", "truth")
    assert matrix["status"].tolist() == ["ok", "outside"] and "--dataset words" in matrix["note"][1]
    assert "From the norms of words" in run_command("properties", "honesty", "--results", small_study.results).stdout
    assert "bitch" not in set(results.properties("truth", top=9999)["property"])
    assert "bitch" in set(results.properties("truth", top=9999, offensive=True)["property"])


def test_the_screening_before_scores_misses_no_word_that_is_inside(results):
    predictor = Predictor(results.run.final_model("norms", NormsModel))
    unscored = list(predictor.resolve([WordUse(word) for word in [*THINGS, *NO_THINGS, "zzxq"]]))
    could_be_inside = np.array(predictor.could_be_inside(unscored))
    is_inside = [prediction.domain.zone == DomainZone.INSIDE for prediction in predictor.score(unscored)]
    assert any(is_inside) and could_be_inside[is_inside].all()
    assert not could_be_inside[len(THINGS) :].all() and not could_be_inside[-1]


def test_requests_grow_with_the_data():
    for task, large in (("norms", (10_000, 10_000)), ("ratings", (40_000, 11))):
        small, big = (
            memory.megabytes_to_request(TASKS[task], TASKS[task].models["fused"], size) for size in ((500, 11), large)
        )
        assert big > small + 1500


def test_scoring_asks_for_more_as_the_predictions_grow(tmp_path):
    config, folder = config_with(ROOT / "configs" / "starter.yaml"), ResultsFolder(tmp_path)
    wiring, predictions = Wiring(config, folder), folder.trial(min(config.plan.trials("ratings")))
    before = wiring.scoring_megabytes("ratings")
    predictions.parent.mkdir(parents=True)
    with predictions.open("wb") as file:
        file.truncate(200_000_000)
    assert wiring.scoring_megabytes("ratings") > before + 1000 and wiring.scoring_megabytes("norms") == before


def test_what_cannot_fit_is_refused_when_its_table_is_read(small_study):
    rows = np.arange(300_000)
    table = pd.DataFrame(
        {"concept": np.char.add("w", rows.astype(str)), "property": np.char.add("p", (rows % 9).astype(str))}
    )
    table.to_csv(small_study.root / "huge.csv", index=False)
    small_study.configure(norms={"datasets": [{"name": "huge", "path": "huge.csv"}], "models": ["fused"]})
    with pytest.raises(JobFailedError, match=r"fused needs about \d+\.\d GB for the 300,000 items of huge") as failure:
        small_study.run("results/starter/tables/norms/huge.parquet", "--resources", "mem_mb=64000")
    assert "Traceback" not in str(failure.value)
    assert not (small_study.results / "trials" / "norms" / "huge").exists()
