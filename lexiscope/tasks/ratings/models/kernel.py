"""The ratings model that rates a word like the words near it in one embedding.

The targets are z-scores of shape (n_items, n_targets), with NaN where a rating is missing. First comes a column for
each scale, and then copies of those columns in which one fold of the words is held out as NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.model import PositiveInt, learned
from lexiscope.modelling.nystrom import NystromRidge, fit_nystrom_ridge, fitting_megabytes
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.model import RatingsModel


@dataclass
class RatingKernel(RatingsModel):
    """Kernel ridge regression with a Gaussian kernel on the words' vectors."""

    landmarks: PositiveInt = 3000  # of many training words, a word is compared with only so many

    regression: NystromRidge = learned()

    def fitting_megabytes(self, n_items: int, n_columns: int) -> float:
        """Estimate the memory for the kernel between the words and the landmarks, and for solving with it."""
        return fitting_megabytes(n_items, self.landmarks)

    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Give the items' unit vectors."""
        return {"word": unit_rows(resources.embed(items))}

    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Fit the regression, choosing its penalty on the columns that hold nothing out."""
        self.regression, fitted_values = fit_nystrom_ridge(
            views, targets, max_landmarks=self.landmarks, n_tuning_targets=len(self.scales)
        )
        return fitted_values

    def estimate(self, views: Views) -> np.ndarray:
        """Predict z-scores from the items' vectors."""
        return self.regression.predict(views)
