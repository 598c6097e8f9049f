"""`extend`, from a user's spreadsheet to its rows."""

import io
import re
import shlex
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope
from benchmarks import language_models
from lexiscope import LexiscopeError
from lexiscope.core.items import WordUse
from lexiscope.core.store import read_table, write_table
from lexiscope.modelling.resources import Fitted
from lexiscope.queries.extend.inputs import property_lender, signal_resources
from lexiscope.queries.extend.profiler import Profiler
from lexiscope.tasks.ratings.extension.lenders import PropertyLender
from lexiscope.tasks.ratings.model import RatingsModel

STARTER = pd.read_csv(ROOT / "resources" / "starter" / "ratings.csv").sample(frac=1, random_state=0)
RATED = STARTER[["word", "concreteness"]].head(40).rename(columns={"concreteness": "solidity"})
UNRATED = STARTER.iloc[40:]


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.fixture
def save(tmp_path):
    def save_table(table, name="ratings.csv", **options):
        table.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save_table


def test_forty_ratings_predict_other_words_and_the_reported_r_is_that_of_the_rows(results, save):
    extension = results.extend(save(RATED), STARTER["word"])
    rated = extension.rows.head(40)
    unrated = extension.rows.iloc[40:]
    assert np.corrcoef(unrated["score"], UNRATED["concreteness"])[0, 1] > 0.8
    assert set(unrated["source"]) == {"predicted"} and unrated["human"].isna().all()
    assert list(rated["rating"]) == list(rated["human"]) == list(RATED["solidity"])
    accuracy = extension.accuracies["solidity"]
    assert accuracy.r == pytest.approx(rated["score"].corr(rated["human"]), abs=1e-4)
    assert accuracy.r_low < accuracy.r < accuracy.r_high and accuracy.n == 40
    assert f"r = {accuracy.r:.2f} for solidity (40 words)" in extension.methods


def test_a_words_score_depends_neither_on_the_other_words_nor_on_how_the_file_was_saved(results, save):
    alone = results.extend(save(RATED), "flamingo").rows["score"].item()
    as_saved = save(RATED.iloc[::-1].rename(columns=str.upper), "other.csv", sep=";", decimal=",")
    assert results.extend(as_saved, "flamingo", UNRATED["word"]).rows["score"][0] == pytest.approx(alone, abs=1e-3)


def test_borrowed_values_are_the_predictions_made_without_the_word_and_never_its_ratings(results):
    words = STARTER["word"].head(20)
    profiled = Profiler(results.run).profile([WordUse(word) for word in words])
    borrowed = np.vstack([word.profile.borrowed for word in profiled])
    model = results.run.final_model("ratings", RatingsModel).model
    borrowed = borrowed[:, : len(model.scales)]  # the properties follow
    in_units = (borrowed * model.scale_deviations + model.scale_means).clip(model.lowest, model.highest)
    assert in_units.ravel() == pytest.approx(results.ratings(words, predicted=True)["score"], abs=1e-3)


def test_no_judgement_of_a_word_moves_the_properties_that_are_borrowed_for_it(results):
    final = property_lender(results.run)
    judged = final.model.judged
    truth = judged.truth.copy()
    truth[judged.rows_of_word(judged.items[0])] = 1 - truth[judged.rows_of_word(judged.items[0])]
    changed = copy(final.model)
    changed.judged = replace(judged, truth=truth)

    def predictions(model):
        lender = PropertyLender(Fitted(model, final.resources))
        known = lender._panel.truth
        return lender.z_scores(judged.items[:30]) * known.std(axis=0) + known.mean(axis=0)

    differences = np.abs(predictions(changed) - predictions(final.model))
    assert differences[0].max() < 0.01 < differences[1:].max()


def test_the_runs_own_ratings_of_a_word_reach_neither_an_extension_nor_the_comparison_with_language_models(
    starter_run, save, tmp_path
):
    def predictions(folder):
        loaded = lexiscope.load(folder)
        resources = signal_resources(loaded.run)
        training = language_models.as_ratings(RATED.set_index("word"), resources)
        fused = language_models.predict_unseen(training, UNRATED["word"], resources)
        return [*fused.ravel(), *loaded.extend(save(RATED), UNRATED["word"]).rows["score"]]

    folder = copy_as_human_data(starter_run, tmp_path / "results")
    before = predictions(folder)
    (path,) = folder.glob("tables/ratings/*.parquet")
    table = read_table(path)
    write_table(table.set_column(table.column_names.index("rating"), "rating", table["rating"][::-1]), path)
    assert lexiscope.load(folder).ratings("airplane", scale="concreteness")["human"].item() != 6.8
    assert predictions(folder) == before


def test_a_saved_answer_gives_the_same_methods_paragraph_and_references(results, starter_run, save, tmp_path):
    ratings = save(RATED)
    extension = results.extend(ratings, "jar")
    assert "Rasmussen" in extension.methods and extension.references["reference"].str.contains("Gaussian").any()
    for name in ("saved.csv", "saved.xlsx"):
        run_command("extend", ratings, "jar", "--results", starter_run, "--output", tmp_path / name)
        assert results.cite(file=tmp_path / name)["methods"][0] == extension.methods
    assert pd.read_excel(tmp_path / "saved.xlsx", "methods")["text"][0] == extension.methods


def test_unknown_words_are_named_and_keep_their_rows_and_ratings(results, save):
    ratings = save(pd.concat([RATED, pd.DataFrame({"word": ["blorvic"], "solidity": [3.5]})]))
    words = save(pd.DataFrame({"word": ["blorvic", "zzyzzq", "jar"], "list": ["1.10", "1.1", "2"]}), "words.csv")
    extension = results.extend(ratings, file=words)
    assert list(extension.rows["status"]) == ["ok", "unknown", "ok"]
    assert extension.rows["human"][0] == 3.5 and extension.rows["score"].isna().tolist() == [True, True, False]
    assert list(extension.rows["list"]) == ["1.10", "1.1", "2"]
    assert "Left out 1 of the rated words (blorvic). 'blorvic' is unknown" in extension.notes[0]


def test_a_predictor_is_read_from_either_file_and_a_word_without_it_is_predicted_without(results, save):
    secret = np.random.default_rng(0).uniform(1, 7, len(STARTER)).round(2)
    table = pd.DataFrame({"word": STARTER["word"], "luck": secret, "GPT": (8 - secret).round()})
    table.iloc[-1, 2] = np.nan
    ratings = save(table.head(40))
    words = save(table[["word", "GPT"]].iloc[40:], "words.csv")
    extension = results.extend(ratings, file=words, scale="luck", predictor="gpt")
    assert np.corrcoef(extension.rows["score"][:-1], secret[40:-1])[0, 1] > 0.95
    accuracy = extension.accuracies["luck"]
    assert accuracy.r > 0.95 and accuracy.predictor_r["gpt"] < -0.95
    assert accuracy.r_without_predictors == results.extend(ratings, scale="luck").accuracies["luck"].r
    last = extension.rows.iloc[-1]
    assert "without predictors" in last["note"] and last["cv_r"] == pytest.approx(accuracy.r_without_predictors)
    with pytest.raises(LexiscopeError, match="40 of the 40 rated words lack a number under gpt"):
        results.extend(save(RATED), file=words, predictor="gpt")


def test_suggestions_are_distinct_unrated_words_of_the_list_in_any_order(results, save):
    suggested = results.extend(save(RATED), STARTER["word"], suggest=15).rows
    assert list(suggested["rank"]) == list(range(1, 16))
    assert len(set(suggested["word"]) & set(UNRATED["word"])) == 15
    reordered = results.extend(save(RATED), STARTER["word"][::-1], suggest=15).rows
    assert list(reordered["word"]) == list(suggested["word"])
    assert "Only 2 words" in results.extend(None, "dog", "dogs", "cat", suggest=3).notes[0]


def test_a_question_about_the_ratings_prints_an_option_that_answers_it(starter_run, save):
    ratings = save(RATED.assign(solidity=[999, *RATED["solidity"][1:]]))
    command = ["extend", ratings, "--results", starter_run, "--format", "csv"]
    asked = run_command(*command)
    assert asked.returncode == 1 and "line 2" in asked.stderr
    answered = run_command(*command, *shlex.split(asked.stderr.splitlines()[-1]))
    assert len(pd.read_csv(io.StringIO(answered.stdout))) == 39
    assert re.search(r"solidity: cross-validated r = 0\.\d\d .* from 39 rated words", answered.stderr)


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (RATED.head(9), [], "has 9 usable words, and needs 10"),
        (RATED.assign(solidity=4), [], "the same rating on solidity"),
        (RATED, ["--scale", "solid ity2"], "Did you mean 'solidity'"),
        (RATED, ["--predictor", "gpt"], "no column of numbers with the header 'gpt'"),
        (RATED, ["--layout", "missing"], "Write KEY: VALUE"),
        (RATED, ["--layout", "mising: [9]"], "Did you mean 'missing'"),
        (RATED, ["--layout", "decimal: x"], "`decimal` cannot be used"),
        (RATED, ["--suggest", "5"], "List them with --file"),
        (RATED, ["dog", "--suggest", "0"], "from 1 to 1,000"),
        (None, [], "Give a table of your ratings"),
    ],
)
def test_bad_input_names_its_remedy(starter_run, save, table, arguments, message):
    ratings = [] if table is None else [save(table)]
    done = run_command("extend", *ratings, *arguments, "--results", starter_run)
    assert done.returncode == 1 and message in done.stderr


def test_the_manuals_commands_run(starter_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    STARTER[["word"]].assign(gpt=STARTER["concreteness"].round()).to_csv("words.csv", index=False)
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "extend.md").read_text(), re.DOTALL))
    suggest, *others = [[*shlex.split(line)[1:], "--results", starter_run] for line in commands.splitlines()]
    assert run_command(*suggest).returncode == 0
    to_rate = pd.read_csv("to-rate.csv").drop(columns="gpt")
    to_rate.merge(STARTER[["word", "valence"]]).to_csv("rated.csv", index=False)
    assert others and all(run_command(*command).returncode == 0 for command in others)
    assert pd.read_csv("extended.csv")["source"].value_counts()["human"] == 60


def test_an_empty_list_or_ratings_that_are_no_file_are_refused(results, save):
    with pytest.raises(LexiscopeError, match="list of words is empty"):
        results.extend(save(RATED), [])
    with pytest.raises(LexiscopeError, match="name of a file of your ratings"):
        results.extend(RATED, "flamingo")
