"""Each task's metrics have the values that are worked out by hand."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from arrays import items, resources_with

from lexiscope.core.trials import Trial
from lexiscope.errors import LexiscopeError
from lexiscope.language.plain import PlainLanguage
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.base import ScoringContext, join_predictions
from lexiscope.tasks.registry import TASKS
from lexiscope.tasks.scoring import score_trials

LANGUAGE = PlainLanguage("xx")


def score(task, data, repeats=1, **predictions_by_model):
    """Score the predictions of some models on one embedding, which covers every item."""
    frames = [
        frame.assign(embedding="e", model=model, variant="default") for model, frame in predictions_by_model.items()
    ]
    embeddings = resources_with(np.ones((len(data.items), 2))).embeddings
    scoring = ScoringContext(LANGUAGE, embeddings, repeats, label_files=TASKS[task].label_files)
    return TASKS[task].score(data, pd.concat(frames, ignore_index=True), scoring)


def metric_values(tables):
    return tables["metrics"].set_index(["model", "split", "subset", "metric"])["value"].sort_index()


def load_norms(properties_by_concept, test):
    rows = [
        {"concept": concept, "property": name, "frequency": 1.0, "category": None}
        for concept, names in properties_by_concept.items()
        for name in names
    ]
    return TASKS["norms"].load(pa.Table.from_pylist(rows), {"test": test}, LANGUAGE)


def test_norms_by_hand():
    norms = load_norms({"w0": "ab", "w1": "bcd", "w2": "abc"}, test=["w0", "w1"])

    def ranked(of_w0, of_w1):
        columns = {"concept": ["w0", "w0", "w1", "w1"], "rank": [1, 2, 1, 2], "property": list(of_w0 + of_w1)}
        return pd.DataFrame(columns).assign(score=1.0, split="0")

    tables = score("norms", norms, good=ranked("ab", "ab"), poor=ranked("ac", "ab"))
    values = metric_values(tables)
    good = values["good", "mean", "all"]
    assert good[["precision@10", "recall@10", "r-precision"]].tolist() == pytest.approx([0.15, 2 / 3, 2 / 3])
    assert good[["retrieval@1", "retrieval@5"]].tolist() == [0.5, 1]
    assert values["poor", "mean", "all", "r-precision"] == pytest.approx((1 / 2 + 1 / 3) / 2)
    # The training concept w2 lacks d, so no model can predict it.
    assert values["ceiling", "mean", "all"].to_dict() == pytest.approx(
        {"precision@10": 0.2, "recall@10": 5 / 6, "r-precision": 5 / 6}
    )
    # The differences are 0.1 and 0, so t is 1 with one degree of freedom.
    (comparison,) = tables["comparisons"].itertuples()
    assert (comparison.difference, comparison.p_value, comparison.p_holm) == pytest.approx((0.05, 0.5, 0.5))


@pytest.mark.parametrize(("split_count", "is_over_concepts"), [(1, True), (2, True), (3, False)])
def test_a_test_over_splits_needs_three_of_them(split_count, is_over_concepts):
    norms = load_norms({item.text: "ab" if number % 2 else "bc" for number, item in enumerate(items(80))}, test=None)
    tested = [(split.name, norms.items[row].text) for split in norms.splits(split_count) for row in split.test]
    first_ranks = pd.DataFrame(tested, columns=["split", "concept"]).assign(rank=1, score=1.0)
    tables = score(
        "norms", norms, split_count, good=first_ranks.assign(property="b"), poor=first_ranks.assign(property="a")
    )
    (comparison,) = tables["comparisons"].itertuples()
    assert comparison.n == (first_ranks["concept"].nunique() if is_over_concepts else split_count)


@pytest.mark.parametrize(
    ("listed", "r_precision", "stored_ranks"),
    [
        (range(80), 1, 80),
        (range(20, 100), 60 / 80, 80),
        (range(51), 1, 51),
        (range(130), 120 / 130, 120),  # ten of these are properties of no training concept
    ],
)
def test_r_precision_reads_as_many_ranks_as_a_concept_has_properties(listed, r_precision, stored_ranks):
    """Every training concept has the same 120 properties, so the baseline ranks them alphabetically."""
    names = [f"p{number:03}" for number in range(130)]
    training = {f"w{number}": names[:120] for number in range(2, 12)}
    norms = load_norms({"w0": [names[number] for number in listed], "w1": names[1:5], **training}, test=["w0", "w1"])
    task = TASKS["norms"]
    predictions = task.predict_test(task.models["frequency"], norms, resources_with(np.ones((12, 2))), "default", 1)

    tables = score("norms", norms, frequency=predictions)
    assert tables["predictions"]["concept"].value_counts().to_dict() == {"w0": stored_ranks, "w1": 50}
    values = metric_values(tables)["frequency", "mean", "all"]
    assert values["r-precision"] == pytest.approx((r_precision + 3 / 4) / 2)
    # No other metric reads the further ranks.
    shallow_tables = score("norms", norms, frequency=predictions[predictions["rank"] <= 50])
    shallow_values = metric_values(shallow_tables)["frequency", "mean", "all"]
    pd.testing.assert_series_equal(values.drop("r-precision"), shallow_values.drop("r-precision"))


def test_association_by_hand():
    table = pa.table(
        {
            "cue": ["w0", "w1", "w0", "w2", "w1"],
            "target": ["w1", "w0", "w2", "w0", "w3"],
            "strength": [1.0, 2, 3, 4, 5],
            "noise": [0.72] * 5,
        }
    )
    pairs = TASKS["association"].load(table, {"produced_only": True, "test": ["w0", "w1", "w2"]}, LANGUAGE)
    strengths = pd.DataFrame({"split": "unseen", "row": range(4), "score": [1.0, 2, 8, 3]})
    ranks = pd.DataFrame({"split": "ranking", "row": range(5), "score": [7.0, 9, 1, 2, 20]})

    values = metric_values(score("association", pairs, model=pd.concat([strengths, ranks]).assign(measure="strength")))
    assert values["model", "unseen", "all"].to_dict() == pytest.approx(
        {
            "pearson": 6 / (5 * 29) ** 0.5,
            "spearman": 0.8,
            "mse": 6.5,
            "unanswered": 1,
            # The strongest responses of the three cues are the last three rows.
            "first-associate-median-rank": 2,
            "first-associate-mrr": 1.55 / 3,
            "first-associate-in-top-10": 2 / 3,
        }
    )
    assert values["model", "unseen", "two-way", "direction-accuracy"] == 0.5
    assert values["ceiling", "unseen", "all", "pearson"] == pytest.approx(0.8)


def test_attributes_by_hand():
    *attributes, pivot, comparison = items(7)
    triples = [Triple(pivot, comparison, attribute) for attribute in attributes]
    data = Triples(triples, labels=np.array([1, 1, 1, 0, 0], bool), is_test=np.ones(5, bool))

    def answers(*said):
        return pd.DataFrame({"split": "test", "row": range(5), "predicted": np.array(said, bool), "explanation": ""})

    tables = score("attributes", data, flawed=answers(1, 1, 0, 0, 1), perfect=answers(1, 1, 1, 0, 0))
    assert metric_values(tables)["flawed", "test", "all", "macro-f1"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert tables["comparisons"]["difference"].item() == pytest.approx(7 / 12 - 1)


def test_a_data_set_without_any_prediction_is_named():
    datasets = {"norms": {"mine": load_norms({"w0": "ab", "w1": "bc"}, test=["w0"])}}
    trials = [Trial("norms", "mine", "kernel", "e")]
    resources = resources_with(np.ones((2, 2)))
    with pytest.raises(LexiscopeError, match="No test item of mine has a vector"):
        score_trials(TASKS["norms"], datasets, trials, lambda trial: join_predictions([]), resources, 1, [], {})
