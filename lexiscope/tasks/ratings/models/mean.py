"""The baseline for ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.model import RatingsModel


@dataclass
class MeanRating(RatingsModel):
    """A model that gives every word each scale's mean rating."""

    embeddings = NO_EMBEDDING

    n_targets: int = learned()  # how many columns to predict: each scale's, once for each fit

    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Read nothing of the items."""
        return {}

    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Keep only the number of targets, since the mean of z-scores is always 0."""
        self.n_targets = targets.shape[1]
        return self.estimate(views)

    def estimate(self, views: Views) -> np.ndarray:
        """Predict a z-score of 0 for every target, in one row for all items."""
        return np.zeros((1, self.n_targets))
