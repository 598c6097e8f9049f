"""Gaussian kernel ridge regression on one embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.landmarks import KernelRidge, Views, megabytes_for
from lexiscope.modelling.model import Count, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import RatingsModel


@dataclass
class RatingKernel(RatingsModel):
    landmarks: Count = 3000

    regression: KernelRidge = learned()

    def megabytes(self, items: int, columns: int) -> float:
        return megabytes_for(items, self.landmarks)

    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        self.regression = KernelRidge.fit(_views(items, resources), targets, self.landmarks, len(self.scales))

    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        return self.regression.predict(_views(items, resources))


def _views(items: Sequence[Item], resources: Resources) -> Views:
    return {"word": unit_rows(resources.embed(items))}
