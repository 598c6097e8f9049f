"""Score predicted ratings against people's, over all folds together.

A system is one variant of one model on one embedding. The default variant is the model as configured, and the others
are controls, ablations and changes of settings. A gap is a difference between embeddings on one part of the data.

`FamilyBootstrap` resamples words, each with all its senses and forms. Its statistics have the shape (1 + resamples,
scales), where the first row is for the data as they are. `bootstrap_estimate` turns one such column into a value with
its confidence interval.
"""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import ALL_ITEMS, Metric, System
from lexiscope.core.scores import (
    CEILING,
    ScoreTables,
    default_predictions,
    models_on_several_embeddings,
    pairs_to_compare,
    predictions_by_system,
    word_kinds,
)
from lexiscope.core.statistics import bootstrap_estimate
from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.language.words import bare_word
from lexiscope.tasks.base import ScoringContext
from lexiscope.tasks.ratings.bootstrap import FamilyBootstrap, on_shared_cells
from lexiscope.tasks.ratings.data import Ratings

ALL_FOLDS = "mean"  # the `split` of a score, which is always over all the folds
FEWEST_SENSES_FOR_WITHIN_WORD = 20
PUBLISHED_COLUMNS = [
    "embedding",
    "model",
    "split",
    "word",
    "sentence",
    "sense",
    "scale",
    "gold",
    "score",
    "low",
    "high",
]


def score(
    ratings: Ratings, predictions: pd.DataFrame, context: ScoringContext, metrics: Mapping[str, Metric]
) -> dict[str, pd.DataFrame]:
    """Make the task's tables for one data set, by name: metrics, comparisons, coverage, gaps and predictions.

    Args:
        ratings: The whole data set.
        predictions: A row for each system and predicted cell. `row` and `column` give the cell's item and scale,
            `score` is the predicted rating, and `low` and `high` are the ends of its interval.
        context: Holds the run's embeddings.
        metrics: The task's metrics by name, whose bounds limit the confidence intervals.
    """
    tables = ScoreTables(metrics, context.series)
    is_common = tables.add_coverage(ratings.items, context.embeddings)  # the items that every embedding has
    scorer = _RatingsScorer(ratings, is_common, tables)
    # A resample can miss every word of a sparse scale. Its statistic is then NaN, and is left out.
    with (
        np.errstate(invalid="ignore", divide="ignore"),
        warnings.catch_warnings(action="ignore", category=RuntimeWarning),
    ):
        for system, system_predictions in predictions_by_system(predictions).items():
            scorer.add_system(system, system_predictions)
        scorer.add_noise_ceiling()
        scorer.add_gaps()
        scorer.add_comparisons()
    return tables.frames() | {"predictions": _published_predictions(ratings, predictions)}


class _RatingsScorer:
    """A writer of the standard tables, which keeps each system's predictions for the comparisons between systems.

    Its matrices have the shape of the human ratings, (items, scales), with NaN where a cell is missing.

    Args:
        ratings: The whole data set.
        is_common: A mask of the items that every embedding covers, shape (items,).
        tables: Where the scores go.
    """

    def __init__(self, ratings: Ratings, is_common: np.ndarray, tables: ScoreTables) -> None:
        self._ratings = ratings
        self._human = ratings.values
        self._is_common = is_common
        self._tables = tables
        self._bootstrap = FamilyBootstrap(ratings)
        self._predicted: dict[System, np.ndarray] = {}

    def add_system(self, system: System, predictions: pd.DataFrame) -> None:
        """Score one system's predictions. A default variant is also scored on subsets."""
        predicted = self._as_matrix(predictions, "score")
        rmse = np.sqrt(self._bootstrap.mean((predicted - self._human) ** 2))
        self._add_metric(system, ALL_ITEMS, "rmse", rmse, predicted)
        share_inside = self._interval_coverage(predictions, predicted)
        self._add_metric(system, ALL_ITEMS, "interval-coverage", share_inside, predicted)
        # A model without vectors predicts one value for each fold, so its correlation would mean nothing.
        if system.embedding == NO_EMBEDDING:
            return
        self._predicted[system] = predicted
        self._add_metric(system, ALL_ITEMS, "pearson", self._bootstrap.pearson(predicted, self._human), predicted)
        self._add_metric(system, ALL_ITEMS, "spearman", self._bootstrap.spearman(predicted, self._human), predicted)
        if system.is_default_variant:
            common = np.where(self._is_common[:, None], predicted, np.nan)
            self._add_metric(system, "common", "pearson", self._bootstrap.pearson(common, self._human), common)
            self._add_within_word_correlation(system, predicted)

    def add_noise_ceiling(self) -> None:
        """Record the highest correlation that the raters' noise allows, if that noise is known for every scale.

        It is the square root of the ratings' reliability: the share of their variance that is not sampling error.
        """
        noise = self._ratings.noise  # the sampling variance of each mean rating, (items, scales)
        if noise is None or np.isnan(noise).all(axis=0).any():
            return
        variance = self._bootstrap.mean((self._human - np.nanmean(self._human, axis=0)) ** 2)
        reliability = np.maximum(1 - self._bootstrap.mean(noise) / variance, 0)
        self._add_metric(CEILING, ALL_ITEMS, "pearson", np.sqrt(reliability), self._human)

    def add_gaps(self) -> None:
        """Compare the embeddings under each model, on the cells that all of them predict."""
        for model, systems in models_on_several_embeddings(self._predicted).items():
            predicted_by_embedding = {system.embedding: self._predicted[system] for system in systems}
            is_missing_in_any = np.isnan(sum(predicted_by_embedding.values()))
            human = pd.DataFrame(np.where(is_missing_in_any, np.nan, self._human))
            self._add_gaps_by_scale(model, predicted_by_embedding, human)
            explained_variance = {
                embedding: 1 - ((human - predicted) ** 2 / human.var()).mean(axis=1)
                for embedding, predicted in predicted_by_embedding.items()
            }
            # This averages each item's explained variance within its kind of word, such as "nouns: animal".
            self._tables.add_gaps_by_part(model, "kind of word", explained_variance, word_kinds(self._ratings.items))

    def add_comparisons(self) -> None:
        """Test the differences in mean correlation between the systems, on the cells that both predict."""
        # A pair is two embeddings under one model, two models, or a variant and its default.
        for pair in pairs_to_compare(self._predicted):
            first, second = on_shared_cells(self._predicted[pair.first], self._predicted[pair.second])
            by_scale = self._bootstrap.pearson(first, self._human) - self._bootstrap.pearson(second, self._human)
            difference = bootstrap_estimate(np.nanmean(by_scale, axis=1))
            self._tables.add_comparison(pair, ALL_FOLDS, "pearson", difference, _count_items(first))

    def _add_metric(self, system: System, subset: str, metric: str, resampled: np.ndarray, scored: np.ndarray) -> None:
        """Record a metric's mean over the scales and, for the main results, its value on each scale.

        Args:
            system: What was scored.
            subset: The name of the items that it was scored on.
            metric: The metric's name.
            resampled: The metric under the bootstrap, shape (1 + resamples, scales).
            scored: A matrix that is NaN wherever a cell was not scored, from which the items are counted.
        """
        mean = bootstrap_estimate(np.nanmean(resampled, axis=1))
        self._tables.add_score(system, ALL_FOLDS, subset, metric, mean, _count_items(scored))
        # CEILING is the name under which the noise ceiling is recorded, as if it were a system.
        is_main_result = subset == ALL_ITEMS and (system.is_default_variant or system == CEILING)
        if not is_main_result:
            return
        for column, scale in enumerate(self._ratings.scales):
            estimate = bootstrap_estimate(resampled[:, column])
            count = int((~np.isnan(scored[:, column])).sum())
            self._tables.add_score(system, ALL_FOLDS, f"scale:{scale}", metric, estimate, count)

    def _interval_coverage(self, predictions: pd.DataFrame, predicted: np.ndarray) -> np.ndarray:
        """Bootstrap the share of the human ratings that lie within their prediction intervals."""
        low = self._as_matrix(predictions, "low")
        high = self._as_matrix(predictions, "high")
        is_inside = (low <= self._human) & (self._human <= high)
        return self._bootstrap.mean(np.where(np.isnan(predicted), np.nan, is_inside))

    def _add_within_word_correlation(self, system: System, predicted: np.ndarray) -> None:
        """Record how well a system tells the senses of a word apart, if enough words were rated in several senses."""
        predicted, human = on_shared_cells(predicted, self._human)
        predicted_deviations = _deviations_from_word_mean(predicted, self._ratings)
        if _count_items(predicted_deviations) < FEWEST_SENSES_FOR_WITHIN_WORD:
            return
        human_deviations = _deviations_from_word_mean(human, self._ratings)
        correlation = self._bootstrap.pearson(predicted_deviations, human_deviations)
        self._add_metric(system, "within-word", "pearson", correlation, predicted_deviations)

    def _add_gaps_by_scale(
        self, model: str, predicted_by_embedding: Mapping[str, np.ndarray], human: pd.DataFrame
    ) -> None:
        """Record each embedding's correlation with the `human` ratings, on each scale where all have one."""
        correlations = {
            embedding: human.corrwith(pd.DataFrame(predicted))
            for embedding, predicted in predicted_by_embedding.items()
        }
        for column, by_embedding in pd.DataFrame(correlations).dropna().iterrows():
            scale = self._ratings.scales[column]
            self._tables.add_gaps(model, "scale", scale, by_embedding.to_dict(), int(human[column].count()))

    def _as_matrix(self, predictions: pd.DataFrame, column_name: str) -> np.ndarray:
        """Put one column of the predictions into the cells that they are for."""
        matrix = np.full(self._human.shape, np.nan)
        matrix[predictions["row"], predictions["column"]] = predictions[column_name]
        return matrix


def _count_items(matrix: np.ndarray) -> int:
    """Count the rows that have a value on any scale."""
    return int((~np.isnan(matrix)).any(axis=1).sum())


def _deviations_from_word_mean(matrix: np.ndarray, ratings: Ratings) -> np.ndarray:
    """Subtract from each cued sense, such as `bat (animal)`, the mean of its word's senses. Other rows become NaN."""
    # `bare_word` drops the cue in brackets. An item without one is named by its row, and so is in a group by itself.
    words = pd.Series([bare_word(item.text) if item.cue else str(row) for row, item in enumerate(ratings.items)])
    by_word = pd.DataFrame(matrix).groupby(words)
    has_several_senses = by_word.transform("count") > 1
    return np.where(has_several_senses, matrix - by_word.transform("mean"), np.nan)


def _published_predictions(ratings: Ratings, predictions: pd.DataFrame) -> pd.DataFrame:
    """Name the word and the scale of each default variant's prediction, and add the human rating."""
    published = default_predictions(predictions)
    rows = published["row"].to_numpy()
    columns = published["column"].to_numpy()
    sentences = np.array([item.sentence for item in ratings.items], object)
    senses = np.array([item.sense_name for item in ratings.items], object)
    published = published.assign(
        word=texts_of(ratings.items)[rows],
        sentence=pd.array(sentences[rows], "string"),
        sense=pd.array(senses[rows], "string"),
        scale=np.array(ratings.scales)[columns],
        gold=ratings.values[rows, columns],
    )
    return published[PUBLISHED_COLUMNS]
