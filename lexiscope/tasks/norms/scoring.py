"""Score ranked properties against the human norms, over several random splits.

A system is one variant of one model on one embedding. The default variant is the model as configured, and the others
are controls, ablations and changes of settings. A gap is a difference between embeddings on one part of the data.

A `JudgedRanking` holds one system's best properties for the test concepts of one split. Its `rows` are the concepts'
positions in the norms. Its `columns` (the properties' positions), `scores` and `is_hit` (whether people listed the
property) have the shape (concepts, ranks). The norms' `frequencies` count the people who listed each property for each
concept, and `is_listed` is 1 where anyone did. Both are sparse, of shape (all concepts, properties). An `Estimate` is a
value with its confidence interval.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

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
from lexiscope.core.statistics import Estimate, corrected_resampled_mean, estimate_mean
from lexiscope.tasks.base import ScoringContext
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.ranking import CUTOFF, PRECISION, R_PRECISION, RECALL, JudgedRanking

FIRST_SPLIT = "0"
ALL_SPLITS = "mean"  # the `split` of a score that is averaged over the splits
FEWEST_SPLITS_FOR_TEST = 3  # the spread of two is so uncertain that chance would decide a test over the splits
PROPERTIES_PER_EXAMPLE = 5
CALIBRATION_BIN_EDGES = np.array([0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
PUBLISHED_COLUMNS = ["embedding", "model", "split", "concept", "rank", "property", "score"]

# By the name of a split, a frame with a row for each test concept and a column for each metric.
MetricsBySplit = dict[str, pd.DataFrame]


def score(
    norms: Norms, predictions: pd.DataFrame, context: ScoringContext, metrics: Mapping[str, Metric]
) -> dict[str, pd.DataFrame]:
    """Make the task's tables for one data set, by name.

    They are the standard metrics, comparisons, coverage and gaps, and the predictions, examples and calibration.

    Args:
        norms: The whole data set.
        predictions: A row for each system, split, test concept and rank.
        context: The run's embeddings, and its number of splits (`repeats`).
        metrics: The task's metrics by name, whose bounds limit the confidence intervals.
    """
    tables = ScoreTables(metrics, context.series)
    is_in_every_embedding = tables.add_coverage(norms.items, context.embeddings)
    common_rows = np.flatnonzero(is_in_every_embedding)
    splits = {split.name: split for split in norms.splits(context.repeats)}
    scorer = _NormsScorer(norms, splits[FIRST_SPLIT], common_rows, tables)

    examples = []
    calibrations = []
    for system, system_predictions in predictions_by_system(predictions).items():
        rankings = {
            name: JudgedRanking(split_predictions, norms, splits[name].test)
            for name, split_predictions in system_predictions.groupby("split")
        }
        scorer.add_system(system, rankings)
        if system.is_default_variant:
            examples.append(_examples(system, rankings[FIRST_SPLIT], norms))
        # Only a fused model, which reads all embeddings at once, gives probabilities.
        if system.is_default_variant and system.is_fused:
            calibrations.append(_calibration(rankings.values()).assign(model=system.model))
    scorer.add_ceiling(splits.values())
    scorer.add_comparisons()
    scorer.add_gaps()

    no_calibration = pd.DataFrame(columns=["model", "predicted", "observed", "n"])
    return tables.frames() | {
        "predictions": default_predictions(predictions)[PUBLISHED_COLUMNS],
        "examples": pd.concat(examples),
        "calibration": pd.concat(calibrations) if calibrations else no_calibration,
    }


class _NormsScorer:
    """A writer of the standard tables, which keeps of each system what the comparisons between systems need.

    Args:
        norms: The whole data set.
        first_split: One of the splits, which are all of about its size.
        common_rows: The positions of the concepts that every embedding covers.
        tables: Where the scores go.
    """

    def __init__(self, norms: Norms, first_split: Split, common_rows: np.ndarray, tables: ScoreTables) -> None:
        self._norms = norms
        self._test_per_training = len(first_split.test) / len(first_split.training)
        self._common_rows = common_rows
        self._tables = tables
        self._property_types = np.array([norms.categories.get(name, "") for name in norms.properties])
        self._concept_metrics: dict[System, MetricsBySplit] = {}
        self._property_recalls: dict[System, pd.Series] = {}

    def add_system(self, system: System, rankings: Mapping[str, JudgedRanking]) -> None:
        """Score a system's rankings, given by split. A default variant is also scored on subsets."""
        by_split = {split: ranking.metrics_by_concept() for split, ranking in rankings.items()}
        self._concept_metrics[system] = by_split
        self._add_metrics(system, ALL_ITEMS, by_split)
        if not system.is_default_variant:
            return
        common = {split: frame[frame.index.isin(self._common_rows)] for split, frame in by_split.items()}
        self._add_metrics(system, "common", common)
        self._add_property_types(system, rankings.values())
        self._property_recalls[system] = _recall_of_listed_properties(rankings.values(), self._norms)

    def add_ceiling(self, splits: Iterable[Split]) -> None:
        """Score the best ranking that is possible on each split."""
        self._add_metrics(CEILING, ALL_ITEMS, {split.name: _ceiling(self._norms, split) for split in splits})

    def add_comparisons(self) -> None:
        """Test the differences in precision between the systems, on the splits and concepts that both have."""
        # A pair is two embeddings under one model, two models, or a variant and its default, as `pair.kind` says.
        for pair in pairs_to_compare(self._concept_metrics):
            first = self._concept_metrics[pair.first]
            second = self._concept_metrics[pair.second]
            shared_splits = [split for split in first if split in second]
            differences = [(first[split][PRECISION] - second[split][PRECISION]).dropna() for split in shared_splits]
            if pair.kind == "variants" or len(shared_splits) < FEWEST_SPLITS_FOR_TEST:  # variants get few splits
                difference, count = mean_over_concepts(differences)
            else:
                difference, count = self._mean_over_splits([values.to_numpy() for values in differences])
            self._tables.add_comparison(pair, ALL_SPLITS, PRECISION, difference, count)

    def add_gaps(self) -> None:
        """Compare the embeddings under each model, by kind of word (such as "nouns: animal") and by property."""
        _, listed_columns = self._norms.frequencies.nonzero()
        for model, systems in models_on_several_embeddings(self._concept_metrics).items():
            # Each series is averaged within the parts that the last argument gives to the positions in its index.
            precisions = {system.embedding: self._mean_precision_by_concept(system) for system in systems}
            self._tables.add_gaps_by_part(model, "kind of word", precisions, word_kinds(self._norms.items))
            recalls = {system.embedding: self._property_recalls[system] for system in systems}
            self._tables.add_gaps_by_part(model, "property", recalls, self._norms.properties[listed_columns])

    def _mean_precision_by_concept(self, system: System) -> pd.Series:
        """Average each concept's precision over the splits that test it."""
        return pd.concat(self._concept_metrics[system].values())[PRECISION].groupby(level=0).mean()

    def _add_metrics(self, system: System, subset: str, by_split: MetricsBySplit) -> None:
        """Record each metric's mean over the splits and, for the subset `all`, its value on each split."""
        for metric in by_split[FIRST_SPLIT].columns:
            values_by_split = {split: frame[metric].to_numpy() for split, frame in by_split.items()}
            mean, count = self._mean_over_splits(values_by_split.values())
            self._tables.add_score(system, ALL_SPLITS, subset, metric, mean, count)
            if subset == ALL_ITEMS:
                for split, values in values_by_split.items():
                    self._tables.add_score(system, split, subset, metric, estimate_mean(values), len(values))

    def _add_property_types(self, system: System, rankings: Collection[JudgedRanking]) -> None:
        """Record the precision and the recall for each type of property, such as taxonomic or functional."""
        for property_type in np.unique(self._property_types[self._property_types != ""]):
            # For properties of this type: how many were predicted, how many were listed, and how many both (hits).
            counts_by_split = [ranking.hit_counts(self._property_types == property_type) for ranking in rankings]
            outcomes_by_metric = {
                PRECISION: [_as_outcomes(counts.hits, counts.predicted) for counts in counts_by_split],
                RECALL: [_as_outcomes(counts.hits, counts.listed) for counts in counts_by_split],
            }
            for metric, outcomes in outcomes_by_metric.items():
                mean, count = self._mean_over_splits(outcomes)
                self._tables.add_score(system, ALL_SPLITS, f"type:{property_type}", metric, mean, count)

    def _mean_over_splits(self, values_by_split: Iterable[np.ndarray]) -> tuple[Estimate, int]:
        """Estimate the mean of the splits' means, and count the splits.

        Where only one split has values, the interval and the count are those of its values.
        """
        filled_splits = [values for values in values_by_split if len(values)]
        if not filled_splits:
            return Estimate(np.nan), 0
        if len(filled_splits) == 1:
            return estimate_mean(filled_splits[0]), len(filled_splits[0])
        split_means = np.array([values.mean() for values in filled_splits])
        # The interval is widened because the splits share training concepts (Nadeau and Bengio 2003).
        return corrected_resampled_mean(split_means, self._test_per_training), len(filled_splits)


def mean_over_concepts(values_by_split: Sequence[pd.Series]) -> tuple[Estimate, int]:
    """Estimate the mean of values that are indexed by concept, and count the concepts.

    Each concept counts once, with its mean over the splits that test it.
    """
    concept_means = pd.concat(values_by_split).groupby(level=0).mean().to_numpy()
    return estimate_mean(concept_means), len(concept_means)


def _as_outcomes(successes: int, attempts: int) -> np.ndarray:
    """Write a proportion out as a 1 for each success and a 0 for each failure."""
    return (np.arange(attempts) < successes).astype(float)


def _recall_of_listed_properties(rankings: Iterable[JudgedRanking], norms: Norms) -> pd.Series:
    """Find how often each property that people listed for a concept was ranked within the cutoff for it.

    Returns:
        A share of the splits that test the concept, indexed by position among the norms' nonzero cells. Concepts
        that are never tested are left out.
    """
    listed_rows, listed_columns = norms.frequencies.nonzero()
    listed_cells = listed_rows.astype(int) * len(norms.properties) + listed_columns
    times_tested = np.zeros(len(listed_cells))
    times_recalled = np.zeros(len(listed_cells))
    for ranking in rankings:
        predicted_cells = ranking.rows[:, None] * len(norms.properties) + ranking.columns[:, :CUTOFF]
        times_tested += np.isin(listed_rows, ranking.rows)
        times_recalled += np.isin(listed_cells, predicted_cells)
    return (pd.Series(times_recalled) / pd.Series(times_tested)).dropna()


def _ceiling(norms: Norms, split: Split) -> pd.DataFrame:
    """Compute each test concept's metrics under a perfect model that knows only the training concepts' properties."""
    is_listed = norms.is_listed[split.test].astype(int)
    training_columns = np.unique(norms.is_listed[split.training].indices)
    listed_counts = is_listed.sum(axis=1)
    reachable_counts = is_listed[:, training_columns].sum(axis=1)
    hits = np.minimum(reachable_counts, CUTOFF)
    return pd.DataFrame(
        {PRECISION: hits / CUTOFF, RECALL: hits / listed_counts, R_PRECISION: reachable_counts / listed_counts}
    )


def _examples(system: System, ranking: JudgedRanking, norms: Norms) -> pd.DataFrame:
    """Show each test concept's top human and predicted properties and neighbours (Li and Summers-Stay 2019)."""
    concepts = texts_of(norms.items)
    return pd.DataFrame(
        {
            "embedding": system.embedding,
            "model": system.model,
            "concept": concepts[ranking.rows],
            "human": [_most_listed_properties(norms, row) for row in ranking.rows],
            "predicted": norms.properties[ranking.columns[:, :PROPERTIES_PER_EXAMPLE]].tolist(),
            "is_listed": ranking.is_hit[:, :PROPERTIES_PER_EXAMPLE].tolist(),
            # The test concepts whose human norms are nearest to this concept's predicted ones.
            "neighbors": concepts[ranking.neighbor_rows].tolist(),
        }
    )


def _most_listed_properties(norms: Norms, row: int) -> list[str]:
    """Name the properties that most people listed for one concept, with ties in alphabetical order."""
    start, end = norms.frequencies.indptr[row : row + 2]
    columns = norms.frequencies.indices[start:end]
    commonest_first = columns[np.lexsort((columns, -norms.frequencies.data[start:end]))]
    return norms.properties[commonest_first[:PROPERTIES_PER_EXAMPLE]].tolist()


def _calibration(rankings: Collection[JudgedRanking]) -> pd.DataFrame:
    """Tabulate a reliability diagram: by bin of predicted probability, the share of properties that people listed."""
    probabilities = np.concatenate([ranking.scores.ravel() for ranking in rankings])
    is_hit = np.concatenate([ranking.is_hit.ravel() for ranking in rankings])
    outcomes = pd.DataFrame({"probability": probabilities, "is_hit": is_hit})
    bins = outcomes.groupby(np.digitize(probabilities, CALIBRATION_BIN_EDGES))
    return bins.agg(predicted=("probability", "mean"), observed=("is_hit", "mean"), n=("is_hit", "size"))
