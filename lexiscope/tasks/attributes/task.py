"""Discriminative attributes: does an attribute tell two concepts apart, and why?

A variant is the model as configured ("default"), a control, a change of settings, or an ablation, which leaves out one
resource.
"""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from lexiscope.core.items import take
from lexiscope.core.metrics import Metric, Split
from lexiscope.core.protocols import Language
from lexiscope.core.trials import DEFAULT_VARIANT
from lexiscope.locations import LABELS
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import TEST_SPLIT, VALIDATION_SPLIT, AttributesOptions, Triples, load_triples
from lexiscope.tasks.attributes.model import AttributeModel, covers
from lexiscope.tasks.attributes.models import MODELS
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, halves_of
from lexiscope.tasks.base import PredictionColumns, Task

if TYPE_CHECKING:
    from pandas import DataFrame


class AttributesTask(Task[Triples, AttributeModel]):
    """The task of saying whether one concept has an attribute that another lacks (SemEval-2018, task 10)."""

    name = "attributes"
    title = "Discriminative attributes"
    introduction = (
        "Does wine tell brandy from whiskey? A model says whether the first word has the attribute and the second "
        "lacks it. dbm reads definitions, ckg commonsense edges and vfm what images show; edam says yes when any of "
        "them does. Models are fitted on the validation triples, whose own scores are cross-validated. "
        "Intervals come from resampling whole attributes."
    )
    readers = {name: f"lexiscope.sources.readers.{name}" for name in ("table", "semeval")}
    models = MODELS
    example_query = "explain zebra horse stripes"
    quick_model = "cosine"
    metrics = {"macro-f1": Metric("macro-F1")}
    reported_splits = {TEST_SPLIT: "test triples", VALIDATION_SPLIT: "validation triples"}
    choosing_split = VALIDATION_SPLIT
    gap_explanation = "The score is the share of test triples that are answered rightly."
    analyses = ("categories", "overlaps", "errors")
    advisers = ("norms", "ratings", "verification")
    label_files = (LABELS / "semeval-categories.csv",)

    def load(self, table: pa.Table, options: Mapping[str, object], language: Language) -> Triples:
        """Make triples of a table with the columns pivot, comparison, attribute, label and split."""
        return load_triples(table, msgspec.convert(options, AttributesOptions), language)

    def trial_splits(self, data: Triples, variant: str, repeats: int) -> list[Split]:
        """Make the validation folds and the test split, which are the same for every variant."""
        return data.splits()

    def covered_rows(self, data: Triples, resources: Resources) -> np.ndarray:
        """Mark the triples whose three words all have a vector."""
        return covers(data.triples, resources)

    def predict_test(
        self, model: AttributeModel, data: Triples, resources: Resources, variant: str, repeats: int
    ) -> "DataFrame":
        """Do as for any task, but have the words measured once for all the splits. That uses no labels."""
        covered_triples = list(compress(data.triples, self.covered_rows(data, resources)))
        MeasuredPairs.holding(halves_of(covered_triples), resources)
        return super().predict_test(model, data, resources, variant, repeats)

    def predict_split(
        self, model: AttributeModel, data: Triples, split: Split, resources: Resources, variant: str
    ) -> Iterator[PredictionColumns]:
        """Answer the test triples, in the columns row (of the data set), predicted and explanation."""
        if len(split.test) == 0:
            return
        triples = take(data.triples, split.test)
        if variant != DEFAULT_VARIANT:  # its predictions are not published, so they need no explanations
            yield {"row": split.test, "predicted": model.decide(triples, resources).discriminative, "explanation": ""}
            return
        verdicts = model.predict(triples, resources)  # each a yes (`discriminative`) or a no, with its reasons
        yield {
            "row": split.test,
            "predicted": np.array([verdict.discriminative for verdict in verdicts], bool),
            "explanation": [verdict.explanation for verdict in verdicts],
        }
