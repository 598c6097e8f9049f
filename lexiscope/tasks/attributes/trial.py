"""Answer each split's held-out triples."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from lexiscope.core.items import take
from lexiscope.core.metrics import Split
from lexiscope.core.progress import tracked
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triples
from lexiscope.tasks.attributes.model import AttributeModel, covers


def answer_triples(
    model: AttributeModel, data: Triples, splits: Sequence[Split], resources: Resources, variant: str
) -> pd.DataFrame:
    """`row` is the triple's place in the data set. A triple without vectors gets no answer."""
    covered, records = covers(data.triples, resources), []
    for split, training, test in tracked(splits):
        fitted = replace(model).fit(data.subset(training), resources)
        rows = test[covered[test]]
        answers = fitted.predict(take(data.triples, rows), resources) if len(rows) else []
        for row, answer in zip(rows, answers, strict=True):
            explanation = answer.explanation if variant == "default" else ""
            records.append((variant, split, row, answer.discriminative, explanation))
    return pd.DataFrame(records, columns=["variant", "split", "row", "predicted", "explanation"])
