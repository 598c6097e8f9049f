"""Predict property norms for many words, as one table."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import row_blocks, top_k_columns
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.tasks.norms.model import NormsModel

PROPERTIES_PER_WORD = 20
SCORE_DECIMALS = 4


def top_properties(fitted: Fitted, words: Iterable[str]) -> pd.DataFrame:
    """List the best properties of each word that has a vector, by a fitted model of norms, in alphabetical order."""
    model: NormsModel = fitted.model
    resources = fitted.resources
    items = [resources.language.item(word) for word in sorted(words)]
    has_vector = resources.covers(items)
    covered_items = take(items, np.flatnonzero(has_vector))
    rows: list[dict[str, object]] = []
    # Each block is a slice of the words, few enough for their matrix of scores to stay small.
    for block in row_blocks(len(covered_items), len(model.properties)):
        rows.extend(_property_rows(model, covered_items[block], resources))
    return pd.DataFrame(rows)


def _property_rows(model: NormsModel, items: Sequence[Item], resources: Resources) -> Iterator[dict[str, object]]:
    """Make a row for each word and rank, which also says how like the training concepts the word is."""
    # A key is the same for all spellings and the plural of a concept, but "bat (animal)" and "bat" have different ones.
    training_keys = {concept.key for concept in model.concepts}
    scores = model.predict(items, resources)  # (n_items, n_properties)
    domain_checks = model.check_domain(items, scores, resources)
    best_columns = top_k_columns(scores, PROPERTIES_PER_WORD)
    for item, item_scores, columns, domain_check in zip(items, scores, best_columns, domain_checks, strict=True):
        # The domain's columns are the nearest training concept, its distance, and whether it is too far.
        description = {"in_training": item.key in training_keys, **domain_check.as_columns()}
        for rank, column in enumerate(columns.tolist(), start=1):
            yield {
                "word": item.text,
                "sense": item.sense_name,  # such as bat.n.01, or None
                "rank": rank,
                "property": str(model.properties[column]),
                "score": round(float(item_scores[column]), SCORE_DECIMALS),
                **description,
            }
