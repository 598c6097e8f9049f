"""Score predicted strengths of association against the human ones.

A system is one variant of one model on one embedding. The default variant is the model as configured, and the others
are controls, ablations and changes of settings. A gap is a difference between embeddings on one part of the data.

A row of the data set is a pair, whose `cues` and `targets` are positions in its `items`. Its `measures` are arrays by
name: `strength` and, where single ratings are known, their `raw` mean, their `median` and the strength's sampling
variance, `noise`. A `LinearizedStatistic` is a value with each observation's influence on it, which gives its interval.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import ALL_ITEMS, Metric, Split, System
from lexiscope.core.scores import (
    CEILING,
    ScoreTables,
    default_predictions,
    models_on_several_embeddings,
    pairs_to_compare,
    predictions_by_system,
    word_kinds,
)
from lexiscope.core.statistics import (
    Estimate,
    LinearizedStatistic,
    bootstrap_median,
    dyadic_estimate,
    estimate_mean,
    linearized_correlation,
    linearized_mean,
)
from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.tasks.association.data import PAIRS_SPLIT, UNSEEN_SPLIT, AssociationPairs
from lexiscope.tasks.association.task import RANKING_SPLIT
from lexiscope.tasks.base import ScoringContext

# How well people's strength in one direction predicts the other is reported as if it were a system's score.
HUMAN_SYMMETRY = System(NO_EMBEDDING, "humans", "forward-backward")
TOP_RANKS = 10  # of the metric first-associate-in-top-10
TIE_DECIMALS = 6  # two predicted strengths are equal if their difference rounds to 0 at this many decimals
SMALLEST_RELIABILITY = 1e-12  # keeps the noise ceiling, which is a divisor, above zero
PUBLISHED_COLUMNS = ["embedding", "model", "split", "cue", "target", "gold", "score"]


def score(
    pairs: AssociationPairs, predictions: pd.DataFrame, context: ScoringContext, metrics: Mapping[str, Metric]
) -> dict[str, pd.DataFrame]:
    """Make the task's tables for one data set, as `Task.score` describes."""
    tables = ScoreTables(metrics, context.series)
    is_common_item = tables.add_coverage(pairs.items, context.embeddings)  # every embedding has its vector
    is_common_pair = is_common_item[pairs.cues] & is_common_item[pairs.targets]
    two_way_rows = pairs.two_way_rows()

    for split in pairs.splits():
        if len(split.test) == 0:
            continue
        scorer = _SplitScorer(pairs, split, predictions[predictions["split"] == split.name], tables)
        scorer.add_systems(is_common_pair, two_way_rows)
        scorer.add_noise_ceiling()
        if split.name == PAIRS_SPLIT:
            scorer.add_gaps()
        scorer.add_comparisons()

    is_rank = predictions["split"] == RANKING_SPLIT  # their score is a target's rank, and not a strength
    for system, ranks in predictions_by_system(predictions[is_rank]).items():
        _add_first_associate_ranks(pairs, system, ranks, tables)
    _add_human_symmetry(pairs, two_way_rows, tables)

    return tables.frames() | {
        "predictions": _published_predictions(pairs, predictions[~is_rank]),
        "two-way": _two_way_strengths(pairs, two_way_rows),
        "glosses": _synset_glosses(pairs),
    }


class _SplitScorer:
    """A writer of the standard tables, for the predicted strengths of one split.

    Args:
        pairs: The whole data set.
        split: The split to score.
        predictions: Every system's predictions for that split.
        tables: Where the scores go.
    """

    def __init__(self, pairs: AssociationPairs, split: Split, predictions: pd.DataFrame, tables: ScoreTables) -> None:
        self._pairs = pairs
        self._split = split
        self._tables = tables
        frames = predictions_by_system(predictions)
        # Each system's predicted strengths are indexed by their rows in the data set.
        self._predicted = {system: frame.set_index("row")["score"] for system, frame in frames.items()}
        self._measure_names = {system: frame["measure"].iloc[0] for system, frame in frames.items()}

    def add_systems(self, is_common: np.ndarray, two_way_rows: np.ndarray) -> None:
        """Score each system against the human measure that it was trained on.

        Args:
            is_common: A mask of the pairs that every embedding covers, shape (pairs,).
            two_way_rows: The forward and backward row of each pair that was measured both ways, shape (such pairs, 2).
        """
        for system, predicted in self._predicted.items():
            human = self._pairs.measures[self._measure_names[system]]
            self._add_correlations(system, ALL_ITEMS, predicted, human)
            if not system.variant.endswith("-cosine"):  # a bare cosine is not in the units of the strengths
                self._add_squared_error(system, ALL_ITEMS, predicted, human)
            accuracy, count = _direction_accuracy(predicted, human, two_way_rows)
            self._tables.add_score(system, self._split.name, "two-way", "direction-accuracy", accuracy, count)
            self._add_unanswered(system, predicted)
            if not system.is_default_variant:
                continue
            common = predicted[is_common[predicted.index]]
            self._add_correlations(system, "common", common, human)
            self._add_squared_error(system, "common", common, human)
            if "raw" in self._pairs.measures:
                against_raw = system._replace(variant="raw-ratings")
                self._add_correlations(against_raw, ALL_ITEMS, predicted, self._pairs.measures["raw"])

    def add_noise_ceiling(self) -> None:
        """Record the highest correlation that the raters' noise allows, where that noise is known."""
        if "noise" not in self._pairs.measures:
            return
        rows = self._split.test
        ceiling = noise_ceiling(self._pairs.strengths[rows], np.nan_to_num(self._pairs.measures["noise"][rows]))
        self._add_statistic(CEILING, ALL_ITEMS, "pearson", ceiling, rows)

    def add_gaps(self) -> None:
        """Compare the embeddings under each model, by the share of variance that they explain for each kind of cue."""
        strengths = pd.Series(self._pairs.strengths)
        for model, systems in models_on_several_embeddings(self._predicted).items():
            explained_variance = {
                system.embedding: 1 - (self._predicted[system] - strengths) ** 2 / strengths.var() for system in systems
            }
            cue_kinds = word_kinds(self._pairs.items)[self._pairs.cues]  # such as "nouns: animal"
            self._tables.add_gaps_by_part(model, "kind of cue", explained_variance, cue_kinds)

    def add_comparisons(self) -> None:
        """Test the differences in correlation between systems that predict one measure, on the pairs that both have."""
        # Two embeddings under one model, two models on one embedding, or a variant and its default.
        for systems in pairs_to_compare(self._predicted):
            measure_name = self._measure_names[systems.first]
            if self._measure_names.get(systems.second) != measure_name:
                continue
            first = self._predicted[systems.first]
            second = self._predicted[systems.second]
            rows = first.index.intersection(second.index).to_numpy()
            human = self._pairs.measures[measure_name][rows]
            first_correlation = linearized_correlation(first.loc[rows].to_numpy(), human)
            second_correlation = linearized_correlation(second.loc[rows].to_numpy(), human)
            difference = _estimate_on_rows(first_correlation.minus(second_correlation), self._pairs, rows)
            self._tables.add_comparison(systems, self._split.name, "pearson", difference, len(rows))

    def _add_correlations(self, system: System, subset: str, predicted: pd.Series, human: np.ndarray) -> None:
        rows = predicted.index.to_numpy()
        for metric, correlation in _correlations(predicted.to_numpy(), human[rows]).items():
            self._add_statistic(system, subset, metric, correlation, rows)

    def _add_squared_error(self, system: System, subset: str, predicted: pd.Series, human: np.ndarray) -> None:
        rows = predicted.index.to_numpy()
        squared_errors = (predicted.to_numpy() - human[rows]) ** 2
        self._add_statistic(system, subset, "mse", linearized_mean(squared_errors), rows)

    def _add_unanswered(self, system: System, predicted: pd.Series) -> None:
        """Record how many test pairs a system has no prediction for, if there are any."""
        test_count = len(self._split.test)
        unanswered_count = test_count - len(predicted)
        if unanswered_count:
            self._tables.add_score(
                system, self._split.name, ALL_ITEMS, "unanswered", Estimate(unanswered_count), test_count
            )

    def _add_statistic(
        self, system: System, subset: str, metric: str, statistic: LinearizedStatistic, rows: np.ndarray
    ) -> None:
        """Record a statistic with its interval. It was computed on the pairs at `rows`, in that order."""
        estimate = _estimate_on_rows(statistic, self._pairs, rows)
        self._tables.add_score(system, self._split.name, subset, metric, estimate, len(rows))


def _estimate_on_rows(statistic: LinearizedStatistic, pairs: AssociationPairs, rows: np.ndarray) -> Estimate:
    """Give a statistic of some rows an interval that allows for the cues and targets that they share."""
    return dyadic_estimate(statistic, pairs.cues[rows], pairs.targets[rows])


def _correlations(first: np.ndarray, second: np.ndarray) -> dict[str, LinearizedStatistic]:
    """Compute Pearson's and Spearman's correlation of two arrays, by the name of their metric."""
    first_ranks = pd.Series(first).rank().to_numpy()
    second_ranks = pd.Series(second).rank().to_numpy()
    return {
        "pearson": linearized_correlation(first, second),
        "spearman": linearized_correlation(first_ranks, second_ranks),
    }


def noise_ceiling(strengths: np.ndarray, noise: np.ndarray) -> LinearizedStatistic:
    """Compute the highest correlation that any prediction can be expected to have with noisy strengths.

    It is the square root of their reliability: the share of their variance that is not sampling error.

    Args:
        strengths: The mean rating of each pair, shape (pairs,).
        noise: The sampling variance of each mean, shape (pairs,).
    """
    squared_deviations = (strengths - strengths.mean()) ** 2
    if not squared_deviations.any():
        return LinearizedStatistic(np.nan, np.zeros(len(strengths)))
    variance = squared_deviations.mean()
    noise_share = noise.mean() / variance
    ceiling = float(np.sqrt(max(1 - noise_share, SMALLEST_RELIABILITY)))
    # The delta method gives the influences on the ratio, and then on its root.
    influences_on_reliability = (noise_share * squared_deviations - noise) / variance
    return LinearizedStatistic(ceiling, influences_on_reliability / (2 * ceiling))


def _direction_accuracy(predicted: pd.Series, human: np.ndarray, two_way_rows: np.ndarray) -> tuple[Estimate, int]:
    """Estimate how often the stronger direction of a pair gets the higher score, and count the pairs.

    A pair counts if both its directions were predicted and people's strengths differ. A tied prediction is half right.
    """
    is_predicted_both_ways = np.isin(two_way_rows, predicted.index).all(axis=1)
    forward, backward = two_way_rows[is_predicted_both_ways].T
    human_direction = np.sign(human[forward] - human[backward])
    predicted_difference = predicted.loc[forward].to_numpy() - predicted.loc[backward].to_numpy()
    predicted_direction = np.sign(np.round(predicted_difference, TIE_DECIMALS))
    credit = ((1 + human_direction * predicted_direction) / 2)[human_direction != 0]
    return estimate_mean(credit), len(credit)


def _first_associate_rows(pairs: AssociationPairs) -> np.ndarray:
    """Find the row of each cue's strongest response. Among equals, the first in the alphabet is taken."""
    by_cue_strongest_first = np.lexsort((pairs.targets, -pairs.strengths, pairs.cues))
    _, cue_starts = np.unique(pairs.cues[by_cue_strongest_first], return_index=True)
    return by_cue_strongest_first[cue_starts]


def _add_first_associate_ranks(
    pairs: AssociationPairs, system: System, predictions: pd.DataFrame, tables: ScoreTables
) -> None:
    """Record how high a system ranks each cue's strongest response, from predictions whose `score` is a rank."""
    is_first_associate = predictions["row"].isin(_first_associate_rows(pairs))
    ranks = predictions["score"][is_first_associate].to_numpy()
    if len(ranks) == 0:
        return
    estimates = {
        "first-associate-median-rank": bootstrap_median(ranks),
        "first-associate-mrr": estimate_mean(1 / ranks),
        "first-associate-in-top-10": estimate_mean((ranks <= TOP_RANKS).astype(float)),
    }
    for metric, estimate in estimates.items():
        tables.add_score(system, UNSEEN_SPLIT, ALL_ITEMS, metric, estimate, len(ranks))


def _add_human_symmetry(pairs: AssociationPairs, two_way_rows: np.ndarray, tables: ScoreTables) -> None:
    """Record how people's forward and backward strengths correlate, where pairs were measured both ways."""
    if len(two_way_rows) == 0:
        return
    forward, backward = two_way_rows.T
    for metric, correlation in _correlations(pairs.strengths[forward], pairs.strengths[backward]).items():
        estimate = _estimate_on_rows(correlation, pairs, forward)
        tables.add_score(HUMAN_SYMMETRY, "all", "two-way", metric, estimate, len(two_way_rows))


def _cue_and_target_columns(pairs: AssociationPairs, rows: np.ndarray) -> dict[str, np.ndarray]:
    texts = texts_of(pairs.items)
    return {"cue": texts[pairs.cues[rows]], "target": texts[pairs.targets[rows]]}


def _published_predictions(pairs: AssociationPairs, predictions: pd.DataFrame) -> pd.DataFrame:
    """Name the cue and the target of each default variant's prediction, and add the human strength."""
    published = default_predictions(predictions)
    rows = published["row"].to_numpy()
    return published.assign(**_cue_and_target_columns(pairs, rows), gold=pairs.strengths[rows])[PUBLISHED_COLUMNS]


def _two_way_strengths(pairs: AssociationPairs, two_way_rows: np.ndarray) -> pd.DataFrame:
    """Tabulate people's forward and backward strength for each pair that has both."""
    forward, backward = two_way_rows.T
    names = pd.DataFrame(_cue_and_target_columns(pairs, forward))
    return names.assign(forward=pairs.strengths[forward], backward=pairs.strengths[backward])


def _synset_glosses(pairs: AssociationPairs) -> pd.DataFrame:
    """Tabulate the definition of each item that is a synset's name, which a reader could not otherwise interpret."""
    glosses = [(item.text, item.sense.gloss) for item in pairs.items if item.is_synset and item.sense]
    return pd.DataFrame(glosses, columns=["item", "gloss"], dtype=str)
