"""Association: what does a word bring to mind? A model predicts the strengths of pairs that it was not trained on.

A variant is the model as configured ("default"), a control, a change of settings, or an ablation, which leaves out one
resource.

A row of the data is a pair, and its `cues` and `targets` are positions in its `items`, which are words or synsets. A
data set is `produced_only` if it lists every response that people gave, so that nobody gave an unlisted one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from lexiscope.core.metrics import PEARSON, SPEARMAN, SQUARED_ERROR, Metric, Split
from lexiscope.core.progress import with_progress
from lexiscope.core.protocols import Language
from lexiscope.core.trials import DEFAULT_VARIANT
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import (
    PAIRS_SPLIT,
    UNSEEN_SPLIT,
    AssociationOptions,
    AssociationPairs,
    UnlabelledPairs,
    load_pairs,
)
from lexiscope.tasks.association.model import AssociationModel
from lexiscope.tasks.association.models import MODELS
from lexiscope.tasks.base import ABLATION_PREFIX, PredictionColumns, Task, is_ablation, join_predictions

if TYPE_CHECKING:
    from pandas import DataFrame

# The `split` of the predictions whose `score` is a target's rank among all targets, rather than a strength.
RANKING_SPLIT = "ranking"
RANKED_CUES = 200  # the most cues for which all targets are ranked
RANKED_TARGETS = 100  # how many of a cue's strongest targets its shortlist is meant to hold


class AssociationTask(Task[AssociationPairs, AssociationModel]):
    """The task of predicting how strongly a cue evokes a target."""

    name = "association"
    title = "Association"
    introduction = (
        "What does a cue bring to mind? A model predicts how strongly a cue evokes a target. The split called pairs "
        "holds out a fifth of the pairs; the one called unseen holds out words or synsets altogether. "
        "Intervals allow for pairs that share a cue or a target."
    )
    readers = {name: f"lexiscope.sources.readers.{name}" for name in ("table", "evocation", "usf")}
    models = MODELS
    example_query = "evoke dog"
    quick_model = "cosine"
    metrics = {
        "pearson": PEARSON,
        "spearman": SPEARMAN,
        "mse": SQUARED_ERROR,
        "direction-accuracy": Metric("direction accuracy"),
        "first-associate-median-rank": Metric("median rank of the first associate", highest=inf, lower_is_better=True),
        "first-associate-mrr": Metric("mean reciprocal rank of the first associate"),
        "first-associate-in-top-10": Metric("share of first associates in the top ten"),
        "unanswered": Metric("number of test pairs without a prediction", highest=inf, lower_is_better=True),
    }
    reported_splits = {PAIRS_SPLIT: "held-out pairs", UNSEEN_SPLIT: "pairs of unseen items"}
    choosing_split = UNSEEN_SPLIT
    gap_explanation = "The score is 1 minus the squared error over the strengths' variance, on held-out pairs."
    analyses = ("two-way", "glosses")
    cached_data_class = AssociationPairs

    def load(self, table: pa.Table, options: Mapping[str, object], language: Language) -> AssociationPairs:
        """Make pairs of a table with the columns cue, target and strength, and any further measures."""
        return load_pairs(table, msgspec.convert(options, AssociationOptions), language)

    def trial_splits(self, data: AssociationPairs, variant: str, repeats: int) -> list[Split]:
        """Make both splits, of which an ablation gets only the one with unseen items."""
        pairs_split, unseen_split = data.splits()
        return [unseen_split] if is_ablation(variant) else [pairs_split, unseen_split]

    def covered_rows(self, data: AssociationPairs, resources: Resources) -> np.ndarray:
        """Mark the pairs whose cue and target both have a vector."""
        is_covered = resources.covers(data.items)
        return is_covered[data.cues] & is_covered[data.targets]

    def training_data(self, data: AssociationPairs, split: Split, variant: str) -> AssociationPairs:
        """Select the training pairs. A model spends time on which pairs are produced only if it is to rank targets."""
        options = AssociationOptions(produced_only=_ranks_targets(data, split, variant))
        return replace(data.subset(split.training), options=options)

    def predict_test(
        self, model: AssociationModel, data: AssociationPairs, resources: Resources, variant: str, repeats: int
    ) -> "DataFrame":
        """Predict as any task does, but nothing with a model that learns a measure which the data set lacks."""
        if model.measure not in data.measures:  # a measure is a column, such as strength or median
            return join_predictions([])
        return super().predict_test(model, data, resources, variant, repeats)

    def predict_ablations(
        self,
        model: AssociationModel,
        data: AssociationPairs,
        resources: Resources,
        left_out: Sequence[str],
        repeats: int,
    ) -> "DataFrame":
        """Let the model share its work among the ablations of knowledge sources, which change no vector."""
        import pandas as pd

        sources = [name for name in left_out if name in resources.sources]
        others = [name for name in left_out if name not in sources]
        frames = [super().predict_ablations(model, data, resources, others, repeats)]
        (split,) = self.trial_splits(data, ABLATION_PREFIX, repeats)
        rows = split.test[self.covered_rows(data, resources)[split.test]]
        test_pairs = UnlabelledPairs(data.items, data.cues[rows], data.targets[rows])
        training = self.training_data(data, split, ABLATION_PREFIX)
        predictions = model.predict_ablated(training, test_pairs, resources, sources)
        for source in with_progress(sources):
            columns = _score_columns(ABLATION_PREFIX + source, rows, next(predictions), model)
            frames.append(pd.DataFrame({"split": split.name, **columns}))
        return join_predictions(frames)

    def predict_split(
        self, model: AssociationModel, data: AssociationPairs, split: Split, resources: Resources, variant: str
    ) -> Iterator[PredictionColumns]:
        """Score the test pairs, in the columns row (of the data set), score and measure (which the score predicts)."""
        test_pairs = UnlabelledPairs(data.items, data.cues[split.test], data.targets[split.test])
        scores_by_variant = {variant: model.predict(test_pairs, resources)}
        if variant == DEFAULT_VARIANT:
            # Further scores from the same fit, such as the cosines within a trained table, count as variants.
            scores_by_variant |= model.alternative_scores(test_pairs, resources)
        for variant_name, scores in scores_by_variant.items():
            yield _score_columns(variant_name, split.test, scores, model)
        if _ranks_targets(data, split, variant):
            yield _rank_listed_targets(model, data, resources)


def _score_columns(variant: str, rows: np.ndarray, scores: np.ndarray, model: AssociationModel) -> PredictionColumns:
    """Lay out a variant's scores for some rows of the data set, without those that it has no score for."""
    is_scored = ~np.isnan(scores)
    return {
        "variant": variant,
        "row": rows[is_scored],
        "score": scores[is_scored].astype(float),
        "measure": model.measure,
    }


def _ranks_targets(pairs: AssociationPairs, split: Split, variant: str) -> bool:
    """Say whether a fit is also tested on ranking all targets, which needs data that list every response."""
    return pairs.options.produced_only and split.name == UNSEEN_SPLIT and not is_ablation(variant)


def _rank_listed_targets(model: AssociationModel, pairs: AssociationPairs, resources: Resources) -> PredictionColumns:
    """Find where a model ranks each listed response among all the data set's targets, for a sample of unseen cues.

    `pairs.is_unseen` marks the items that were held out of training. As in a query, the targets that the model
    shortlists are ranked by their expected strength. All the others share the last place.
    """
    is_covered = resources.covers(pairs.items)
    unseen_cues = np.unique(pairs.cues[pairs.is_unseen[pairs.cues]])
    sampled_cues = np.random.RandomState(0).permutation(unseen_cues)[:RANKED_CUES]
    cues = sampled_cues[is_covered[sampled_cues]]
    targets = np.unique(pairs.targets)
    scorer = model.scorer(pairs.items, resources)
    shortlists = scorer.shortlists(cues, "forward", targets, RANKED_TARGETS)
    expected_strengths = scorer.expected_strengths(np.repeat(cues, shortlists.shape[1]), shortlists.ravel())

    rows = []
    ranks = []
    for cue, shortlist, scores in zip(cues, shortlists, expected_strengths.reshape(shortlists.shape), strict=True):
        strength_of_item = np.full(len(pairs.items), -np.inf)
        strength_of_item[shortlist] = np.where(np.isnan(scores) | (shortlist == cue), -np.inf, scores)
        strengths_of_targets = strength_of_item[targets]
        for row in np.flatnonzero((pairs.cues == cue) & is_covered[pairs.targets]):
            rows.append(row)
            ranks.append(_midrank(strength_of_item[pairs.targets[row]], strengths_of_targets))
    return {
        "split": RANKING_SPLIT,
        "row": np.array(rows, int),
        "score": np.array(ranks, float),
        "measure": model.measure,
    }


def _midrank(value: float, values: np.ndarray) -> float:
    """Rank one of some values, with 1 for the highest. Tied values share the mean of their ranks."""
    return (values > value).sum() + ((values == value).sum() + 1) / 2
