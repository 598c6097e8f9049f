"""The models of a run that lend an extension their predictions, each made without the word's own labels.

An item is a word resolved to its sense. The signals are the fused model of ratings' descriptions of the items.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.norms.training_concepts import combine_kernels
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.ratings.model import MIN_DEVIATION, RatingsModel
from lexiscope.tasks.ratings.models.fused import FusedRatings
from lexiscope.tasks.verification.concepts import ANCESTORS, VIEW_GAMMA, Panel, all_views
from lexiscope.tasks.verification.models.fused import FusedVerification

MOST_PROPERTIES = 200
PENALTY_SHARE = 0.1  # of a word's likeness to itself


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


class PropertyLender:
    """Predicts how true some judged properties, such as "is alive", are of any word, without that word's judgements.

    They are the properties that vary most, of those that the most concepts were judged on. Their regression is the
    model of truth's own, fitted again without the knowledge sources, which would take longer to read than all the rest
    of an extension.
    """

    def __init__(self, lender: Fitted[FusedVerification]) -> None:
        regression = lender.model.regression
        self._judged = lender.model.judged
        self._resources = replace(lender.resources, sources={})
        self._view_centers = regression.view_centers
        self._concepts = replace(regression.views, term_vectors={ANCESTORS: regression.views.term_vectors[ANCESTORS]})
        view_names = [*regression.views.vectors, *regression.views.term_vectors]  # in the order of the weights
        self._view_weights = regression.kernel_weights[[name not in lender.resources.sources for name in view_names]]

        largest = max(regression.panels, key=lambda panel: len(panel.rows))
        columns = largest.columns[np.argsort(-largest.truth.std(axis=0), kind="stable")[:MOST_PROPERTIES]]
        penalty = PENALTY_SHARE * float(self._view_weights.sum())
        self._panel = Panel.fit(self._judged, largest.rows, columns, self._kernel(self._concepts), penalty)

    def z_scores(self, items: Sequence[Item]) -> np.ndarray:
        """Predict the properties, in the shape (n_items, n_properties)."""
        views = all_views(items, self._resources).centered(self._view_centers)
        same_word = [self._judged.rows_of_word(item) for item in items]
        truth = self._panel.truth
        predicted = self._panel.weights(self._kernel(views), same_word) @ truth
        return (predicted - truth.mean(axis=0)) / np.maximum(truth.std(axis=0), MIN_DEVIATION)

    def _kernel(self, views: ConceptViews) -> np.ndarray:
        """Compare some words with all the judged concepts."""
        return combine_kernels(views.kernels(self._concepts, VIEW_GAMMA), self._view_weights)
