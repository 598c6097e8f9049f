"""Ratings: how concrete, pleasant or large is it? A model rates words that it was not trained on.

A variant is the model as configured ("default"), a control, a change of settings, or an ablation, which leaves out one
resource.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from lexiscope.core.metrics import PEARSON, SPEARMAN, Metric, Split
from lexiscope.core.progress import with_progress
from lexiscope.core.protocols import Language
from lexiscope.core.trials import DEFAULT_VARIANT
from lexiscope.modelling.regressor import Regressor
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import embedding_of
from lexiscope.tasks.base import ABLATION_PREFIX, DataSize, PredictionColumns, Task, join_predictions
from lexiscope.tasks.ratings.data import Ratings, RatingsOptions, load_ratings
from lexiscope.tasks.ratings.descriptions import Descriptions
from lexiscope.tasks.ratings.model import FULL_FIT, RatingsModel
from lexiscope.tasks.ratings.models import MODELS, RatingRegression

if TYPE_CHECKING:
    from pandas import DataFrame

MANY_WORDS = 3000  # with more, one fold is enough for a control or an ablation


class RatingsTask(Task[Ratings, RatingsModel]):
    """The task of predicting people's mean rating of a word on each of some scales."""

    name = "ratings"
    title = "Ratings"
    introduction = (
        "How concrete, pleasant or large is a word? A model predicts people's mean rating on each scale, for words "
        "that it was not trained on in any sense or, in English, any form. The headline is Pearson's r, "
        "averaged over the scales. Intervals come from resampling whole words."
    )
    readers = {"table": "lexiscope.sources.readers.ratings", "binder": "lexiscope.sources.readers.binder"}
    models = MODELS
    example_query = "ratings flamingo"
    quick_model = "kernel"
    metrics = {
        "pearson": PEARSON,
        "spearman": SPEARMAN,
        "rmse": Metric("root mean squared error", highest=inf, lower_is_better=True),
        "interval-coverage": Metric("share of ratings within their 90% intervals"),
    }
    reported_splits = {"mean": "held-out words"}
    choosing_split = "mean"
    cached_data_class = Ratings
    gap_explanation = (
        "A scale's score is Pearson r, and a kind of word's is 1 minus its squared error over the scale's variance."
    )

    def load(self, table: pa.Table, options: Mapping[str, object], language: Language) -> Ratings:
        """Make ratings of a table with the columns word, sentence, pos, scale, rating and noise."""
        return load_ratings(table, msgspec.convert(options, RatingsOptions), language)

    def trial_splits(self, data: Ratings, variant: str, repeats: int) -> list[Split]:
        """Make `repeats` folds, of which a control or an ablation on a large data set gets only the first."""
        folds = data.splits(repeats)
        if variant != DEFAULT_VARIANT and len(data.items) > MANY_WORDS:
            return folds[:1]
        return folds

    def predict_test(
        self, model: RatingsModel, data: Ratings, resources: Resources, variant: str, repeats: int
    ) -> "DataFrame":
        """Describe the words once, for all the folds."""
        described_data = replace(data, descriptions=data.descriptions or model.describe(data.items, resources))
        return super().predict_test(model, described_data, resources, variant, repeats)

    def predict_ablations(
        self, model: RatingsModel, data: Ratings, resources: Resources, left_out: Sequence[str], repeats: int
    ) -> "DataFrame":
        """Compute the words' signals once, and leave out those of each embedding in turn. A source needs them anew."""
        all_views = model.views_of(data.items, resources)
        frames = []
        for resource in with_progress(left_out):
            remaining = resources.without(resource)
            if resource in resources.embeddings:
                views = {name: view for name, view in all_views.items() if embedding_of(name) != resource}
            else:
                views = model.views_of(data.items, remaining)
            described_data = replace(data, descriptions=Descriptions(data.items, views, remaining.covers(data.items)))
            frames.append(self.predict_test(model, described_data, remaining, ABLATION_PREFIX + resource, repeats))
        return join_predictions(frames)

    def covered_rows(self, data: Ratings, resources: Resources) -> np.ndarray:
        """Say which words have a vector."""
        return data.descriptions.has_vector if data.descriptions else resources.covers(data.items)

    def training_data(self, data: Ratings, split: Split, variant: str) -> Ratings:
        """Select a fold's training words. Leaving out those without a vector here saves `fit` a copy of the rest."""
        assert data.descriptions, "`predict_test` has described the words."
        return data.subset(split.training[data.descriptions.has_vector[split.training]])

    def predict_split(
        self, model: RatingsModel, data: Ratings, split: Split, resources: Resources, variant: str
    ) -> Iterator[PredictionColumns]:
        """Predict each test cell that people rated: its row and column in the matrix, a score, and its interval."""
        if len(split.test) == 0:
            return
        assert data.descriptions, "`predict_test` has described the words."
        # The predicted score, low and high, like `is_rated`, have the shape (test items, scales).
        described = data.descriptions.subset(split.test)
        predicted = model.predict_described(described, np.full(len(split.test), FULL_FIT), resources)
        is_rated = ~np.isnan(data.values[split.test])
        test_positions, columns = np.nonzero(is_rated)
        yield {
            "row": split.test[test_positions],
            "column": columns,
            "score": predicted.score[is_rated],
            "low": predicted.low[is_rated],
            "high": predicted.high[is_rated],
        }

    def size(self, table: pa.Table) -> DataSize:
        """Count the rated uses of words, each with its sentence and part of speech, and the scales."""
        uses = set(zip(*table.select(["word", "sentence", "pos"]).to_pydict().values(), strict=True))
        return DataSize(items=len(uses), columns=len(table["scale"].unique()))

    def from_regressor(self, regressor: Regressor) -> RatingsModel:
        """Wrap a regressor as a model from a word's vector to its ratings."""
        return RatingRegression(regressor=regressor)
