"""Score the probabilities that pairs are true against people's judgements.

A system is one variant of one model on one embedding. A pair is clear if people found it true or false, and undecided
otherwise. A split says what was new in a pair: its concept, its property or both.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import ALL_ITEMS, Metric, System
from lexiscope.core.scores import (
    ScoreTables,
    default_predictions,
    models_on_several_embeddings,
    pairs_to_compare,
    predictions_by_system,
)
from lexiscope.core.statistics import bootstrap_estimate, bootstrap_weights, estimate_mean
from lexiscope.tasks.base import ScoringContext
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE, NEW_CONCEPTS, Judgements, is_clear
from lexiscope.tasks.verification.model import ANSWER_OF_SIGN

FEWEST_FOR_AUC = 2  # true pairs of a property, and false ones
CALIBRATION_BINS = 10
GROUPS_OF_PROPERTIES = 200  # at most, for the bootstrap


class CalibrationBin(NamedTuple):
    """A row of the `calibration` analysis: the fused model's clear pairs with similar probabilities."""

    model: str
    split: str
    bin: int
    predicted: float  # their mean probability
    observed: float  # the share of them that are true
    n: int


def by_dataset(data: Judgements, predictions: pd.DataFrame) -> Iterator[tuple[str, Judgements, pd.DataFrame]]:
    """Divide the pooled data and its predictions into those of each data set, with the rows numbered anew."""
    names, dataset_of_property = np.unique([judged.dataset for judged in data.properties], return_inverse=True)
    # There are millions of rows, which are copied several times as they are divided.
    predictions = predictions.astype(dict.fromkeys([*System._fields, "split"], "category"))
    for position, name in enumerate(names.tolist()):
        is_member = dataset_of_property[data.property_of_pair] == position
        its_predictions = predictions[is_member[predictions["row"]]]
        new_rows = (np.cumsum(is_member) - 1)[its_predictions["row"]]
        yield name, data.subset(np.flatnonzero(is_member)), its_predictions.assign(row=new_rows)


def score(
    data: Judgements, predictions: pd.DataFrame, context: ScoringContext, metrics: Mapping[str, Metric]
) -> dict[str, pd.DataFrame]:
    """Make the task's tables for one data set, as `Task.score` describes."""
    tables = ScoreTables(metrics, context.series)
    is_common = tables.add_coverage(data.items, context.embeddings)[data.concept_of_pair]
    bootstrap = _PropertyBootstrap(data)
    calibration: list[CalibrationBin] = []
    for split, split_predictions in predictions.groupby("split", observed=True):
        frames = predictions_by_system(split_predictions)
        scores = {system: frame.set_index("row")["score"] for system, frame in frames.items()}
        aucs = {system: _aucs(data, its_scores) for system, its_scores in scores.items()}
        for system, its_scores in scores.items():
            common_aucs = aucs[system] if is_common.all() else _aucs(data, its_scores[is_common[its_scores.index]])
            for subset, values in ((ALL_ITEMS, aucs[system]), ("common", common_aucs)):
                tables.add_score(system, split, subset, "auc", estimate_mean(values.to_numpy()), len(values))
            for metric, values in bootstrap.metrics(frames[system]).items():
                tables.add_score(system, split, ALL_ITEMS, metric, bootstrap_estimate(values), len(its_scores))
            if system.is_fused and system.is_default_variant:
                calibration += _calibration(data, system, split, its_scores)
        _add_comparisons(data, split, scores, aucs, tables)
        if split == NEW_CONCEPTS:
            _add_gaps(data, aucs, tables)
    return tables.frames() | {
        "predictions": _with_words_and_labels(default_predictions(predictions), data),
        "calibration": pd.DataFrame(calibration, columns=CalibrationBin._fields),
    }


def _aucs(data: Judgements, scores: pd.Series) -> pd.Series:
    """Give the area under the ROC curve of each property that has enough clear pairs, by the rank-sum formula."""
    scores = scores[is_clear(data.truth[scores.index])]
    properties = data.property_of_pair[scores.index]
    is_true = data.truth[scores.index] >= LEAST_TRUTH_OF_TRUE
    ranks = scores.groupby(properties).rank().to_numpy()
    trues = np.bincount(properties, is_true)
    falses = np.bincount(properties, ~is_true)
    wins = np.bincount(properties, ranks * is_true) - trues * (trues + 1) / 2
    scored = np.flatnonzero(np.minimum(trues, falses) >= FEWEST_FOR_AUC)
    return pd.Series(wins[scored] / (trues * falses)[scored], scored, dtype=float)


class _PropertyBootstrap:
    """A cluster bootstrap that resamples whole topics, since pairs that share a property are not independent."""

    def __init__(self, data: Judgements) -> None:
        topics, topic_of_property = np.unique([judged.topic for judged in data.properties], return_inverse=True)
        self._group_of_pair = topic_of_property[data.property_of_pair] % GROUPS_OF_PROPERTIES
        self._weights = bootstrap_weights(min(len(topics), GROUPS_OF_PROPERTIES))
        self._truth = data.truth

    def metrics(self, predictions: pd.DataFrame) -> dict[str, np.ndarray]:
        """Compute the metrics of answers, on the data as they are and then on each resample.

        F1 takes a probability above a half as yes, and an undecided pair as false, as Forbes et al. (2019) do. The
        other two metrics weigh the clear pairs so that half are true.
        """
        rows = predictions["row"].to_numpy()
        groups = self._group_of_pair[rows]
        is_true = self._truth[rows] >= LEAST_TRUTH_OF_TRUE
        is_false = is_clear(self._truth[rows]) & ~is_true
        is_likely = predictions["score"].to_numpy() > 0.5
        signs = predictions["sign"].to_numpy()

        def count(mask: np.ndarray) -> np.ndarray:
            return self._weights @ np.bincount(groups[mask], minlength=self._weights.shape[1])

        def balanced_share(among_true: np.ndarray, among_false: np.ndarray) -> np.ndarray:
            return (count(is_true & among_true) / count(is_true) + count(is_false & among_false) / count(is_false)) / 2

        with np.errstate(invalid="ignore"):  # a metric that divides nothing by nothing is left out
            answered = balanced_share(signs != 0, signs != 0)
            return {
                "f1": 2 * count(is_true & is_likely) / (count(is_true) + count(is_likely)),
                "answered": answered,
                "right": balanced_share(signs > 0, signs < 0) / answered,
            }


def _calibration(data: Judgements, system: System, split: str, scores: pd.Series) -> Iterator[CalibrationBin]:
    scores = scores[is_clear(data.truth[scores.index])]
    pairs = pd.DataFrame({"score": scores.astype(float), "is_true": data.truth[scores.index] >= LEAST_TRUTH_OF_TRUE})
    bins = (scores * CALIBRATION_BINS).astype(int).clip(upper=CALIBRATION_BINS - 1)
    for number, members in pairs.groupby(bins.to_numpy()):
        predicted, observed = members.mean()
        yield CalibrationBin(system.model, split, number, predicted, observed, len(members))


def _add_comparisons(
    data: Judgements,
    split: str,
    scores: Mapping[System, pd.Series],
    aucs: Mapping[System, pd.Series],
    tables: ScoreTables,
) -> None:
    """Test the differences in AUC between the systems, property by property, on the pairs that both predicted."""

    def aucs_on(system: System, rows: pd.Index) -> pd.Series:
        return aucs[system] if len(rows) == len(scores[system]) else _aucs(data, scores[system].loc[rows])

    for pair in pairs_to_compare(scores):
        shared_rows = scores[pair.first].index.intersection(scores[pair.second].index)
        differences = aucs_on(pair.first, shared_rows) - aucs_on(pair.second, shared_rows)
        tables.add_comparison(pair, split, "auc", estimate_mean(differences.to_numpy()), len(differences))


def _add_gaps(data: Judgements, aucs: Mapping[System, pd.Series], tables: ScoreTables) -> None:
    """Compare the embeddings under each model, on the properties that start with each verb."""
    first_words = np.array([f"{predicate.phrase.partition(' ')[0]} ..." for predicate in data.predicates])
    for model, systems in models_on_several_embeddings(aucs).items():
        by_embedding = {system.embedding: aucs[system] for system in systems}
        tables.add_gaps_by_part(model, "kind of property", by_embedding, first_words)


def _with_words_and_labels(predictions: pd.DataFrame, data: Judgements) -> pd.DataFrame:
    """Name each prediction's concept and property, and add people's judgement as `gold`."""
    rows = predictions["row"].to_numpy()
    wordings = [judged.wording for judged in data.properties]
    names = {column: _as_texts(predictions[column].astype("category")) for column in ("embedding", "model", "split")}
    return pd.DataFrame(names).assign(
        concept=pd.array(texts_of(data.items), "str").take(data.concept_of_pair[rows]),
        property=pd.array(wordings, "str").take(data.property_of_pair[rows]),
        gold=data.truth[rows],
        score=predictions["score"].to_numpy(),
        answer=pd.array([ANSWER_OF_SIGN[sign] for sign in (-1, 0, 1)], "str").take(predictions["sign"].to_numpy() + 1),
    )


def _as_texts(categorical: pd.Series) -> pd.Series:
    """Do as `astype(str)` does, without making a Python object for each row."""
    return pd.Series(pd.array(categorical.cat.categories, "str").take(categorical.cat.codes.to_numpy()))
