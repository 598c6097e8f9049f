"""The baseline: every word gets each scale's mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import RatingsModel


@dataclass
class MeanRating(RatingsModel):
    embeddings = "none"

    columns: int = learned()

    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        self.columns = targets.shape[1]

    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        return np.zeros((len(items), self.columns))
