"""Property verification: is a property true of a concept?

A variant is the model as configured ("default"), a control, a change of settings, or an ablation, which leaves out one
resource.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from lexiscope.core.items import take
from lexiscope.core.metrics import Metric, Split
from lexiscope.core.protocols import Language
from lexiscope.core.trials import DEFAULT_VARIANT
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.base import DataSize, PredictionColumns, ScoringContext, Task
from lexiscope.tasks.verification.data import (
    BOTH_NEW,
    NEW_CONCEPTS,
    NEW_PROPERTIES,
    TEST_CONCEPTS,
    Judgements,
    VerificationOptions,
    load_judgements,
    renumbered,
)
from lexiscope.tasks.verification.model import Pairs, VerificationModel
from lexiscope.tasks.verification.models import MODELS

if TYPE_CHECKING:
    from pandas import DataFrame


class VerificationTask(Task[Judgements, VerificationModel]):
    """The task of giving the probability that people judge a property true of a concept."""

    name = "verification"
    title = "True or false"
    introduction = (
        "Can a penguin fly? People judged such pairs, and a model gives the probability that one is true. Each model "
        "is fitted on all the run's judgements together. A test concept is held out of every data set, and a test "
        "property with its paraphrases. The AUC is the chance that a concept which has a property scores above one "
        "which lacks it, so 0.5 is guessing. Intervals come from the variation between properties."
    )
    readers = {
        "table": "lexiscope.sources.readers.judgements_table",
        **{name: f"lexiscope.sources.readers.{name}" for name in ("intel218", "leuven", "forbes")},
    }
    models = MODELS
    example_query = 'verify penguin "can fly"'
    quick_model = "kernel"
    metrics = {
        "auc": Metric("AUC within a property"),
        "f1": Metric("F1"),
        "answered": Metric("share answered"),
        "right": Metric("share right, of the answered"),
    }
    reported_splits = {
        NEW_CONCEPTS: "new concepts",
        NEW_PROPERTIES: "new properties",
        BOTH_NEW: "new concepts with new properties",
        TEST_CONCEPTS: "the test concepts",
    }
    choosing_split = NEW_CONCEPTS
    gap_explanation = "The score is the AUC of a property on new concepts."
    analyses = ("calibration",)
    cached_data_class = Judgements
    pools_datasets = True

    def load(self, table: pa.Table, options: Mapping[str, object], language: Language) -> Judgements:
        """Make judgements of a table with the columns dataset, concept, property, truth and is_test."""
        return load_judgements(table, msgspec.convert(options, VerificationOptions), language)

    def size(self, table: pa.Table) -> DataSize:
        """Count the concepts and the properties."""
        return DataSize(items=len(table["concept"].unique()), columns=len(table["property"].unique()))

    def trial_splits(self, data: Judgements, variant: str, repeats: int) -> list[Split]:
        """Make the folds, and the split of any test concepts. Controls and ablations get the first fold alone.

        A run of one fold is meant to be quick, so it leaves out a data set's own test concepts.
        """
        splits = data.folds(repeats if variant == DEFAULT_VARIANT else 1)
        if variant == DEFAULT_VARIANT and (repeats > 1 or data.has_chosen_test):
            splits.append(data.test_split())
        return [split for split in splits if len(split.test)]

    def covered_rows(self, data: Judgements, resources: Resources) -> np.ndarray:
        """Mark the pairs whose concept has a vector."""
        return resources.covers(data.items)[data.concept_of_pair]

    def predict_split(
        self, model: VerificationModel, data: Judgements, split: Split, resources: Resources, variant: str
    ) -> Iterator[PredictionColumns]:
        """Give each test pair's `row` in the data, its `score` and its answer's `sign`, by what is new in it."""
        if len(split.test) == 0:
            return
        concepts, concept_of_pair = renumbered(data.concept_of_pair[split.test])
        properties, property_of_pair = renumbered(data.property_of_pair[split.test])
        pairs = Pairs(take(data.items, concepts), take(data.predicates, properties), concept_of_pair, property_of_pair)
        scores = model.predict(pairs, resources, use_other_judgements=True).probabilities
        signs = model.answer_signs(pairs, scores)
        for name, mask in data.novelty(split).items():
            yield {"split": name, "row": split.test[mask].astype(np.int32), "score": scores[mask], "sign": signs[mask]}

    def score_datasets(
        self, name: str, data: Judgements, predictions: "DataFrame", context: ScoringContext
    ) -> dict[str, dict[str, "DataFrame"]]:
        """Score each of the pooled data sets on its own pairs."""
        scoring = import_module(f"lexiscope.tasks.{self.name}.scoring")
        return {
            dataset: self.score(its_data, its_predictions, context)
            for dataset, its_data, its_predictions in scoring.by_dataset(data, predictions)
        }
