"""The models of a run that lend an extension their predictions, each made without the word's own labels.

An item is a word resolved to its sense. The signals are the fused model of ratings' descriptions of the items.
"""

from collections.abc import Sequence

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.tasks.ratings.descriptions import Views
from lexiscope.tasks.ratings.model import MIN_DEVIATION, RatingsModel
from lexiscope.tasks.ratings.models.fused import FusedRatings
from lexiscope.tasks.verification.concepts import all_views
from lexiscope.tasks.verification.models.fused import FusedVerification

MOST_PROPERTIES = 200


def predicted_scales(
    lender: Fitted[RatingsModel], items: Sequence[Item], signals: Views, resources: Resources
) -> np.ndarray:
    """Predict z-scores of shape (n_items, n_scales) on a model's scales. A word that it has no vector for gets 0.

    The `signals`, which were made with the `resources`, are used if the model reads just those.
    """
    its_own = lender.resources
    has_same_inputs = its_own.embeddings == resources.embeddings and its_own.sources == resources.sources
    reads_signals = isinstance(lender.model, FusedRatings) and has_same_inputs
    views = signals if reads_signals else lender.model.views_of(items, its_own)
    return np.nan_to_num(lender.model.held_out_z_scores(items, its_own, views))


def predicted_properties(lender: Fitted[FusedVerification], items: Sequence[Item]) -> np.ndarray:
    """Predict how true some judged properties, such as "is alive", are of each item.

    They are the properties that vary most, among the most concepts.

    Returns:
        z-scores of shape (n_items, n_properties).
    """
    judged = lender.model.judged
    deviations = np.maximum(np.nanstd(judged.truth, axis=0), MIN_DEVIATION)
    concept_counts = (~np.isnan(judged.truth)).sum(axis=0)
    columns = np.argsort(-deviations * concept_counts, kind="stable")[:MOST_PROPERTIES]
    truth = lender.model.regression.predict(judged, items, all_views(items, lender.resources)).predicted
    return (truth[:, columns] - judged.base_rates[columns]) / deviations[columns]
