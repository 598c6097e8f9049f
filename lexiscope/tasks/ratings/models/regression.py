"""A user's scikit-learn regressor as a ratings model.

The targets are z-scores of shape (n_items, n_targets), with NaN where a rating is missing. First comes a column for
each scale, and then copies of those columns in which one fold of the words is held out as NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.missing_cells import group_by_known_rows
from lexiscope.modelling.model import learned
from lexiscope.modelling.regressor import Regressor, fit_copy
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.model import RatingsModel


class ColumnRegressor(NamedTuple):
    """A fitted regressor, with the columns of the targets that it predicts."""

    regressor: Regressor
    columns: np.ndarray


@dataclass(kw_only=True)
class RatingRegression(RatingsModel):
    """Any regressor from a word's vector to its ratings. It can be scored, but not stored."""

    regressor: Regressor

    fitted: list[ColumnRegressor] = learned()

    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Give the items' vectors as they are."""
        return {"word": resources.embed(items)}

    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Fit a copy of the regressor to each group of columns with the same known rows, since it cannot skip NaN."""
        self.fitted = []
        for is_known, columns in group_by_known_rows(targets):
            regressor = fit_copy(self.regressor, views["word"][is_known], targets[np.ix_(is_known, columns)])
            self.fitted.append(ColumnRegressor(regressor, columns))
        return self.estimate(views)

    def estimate(self, views: Views) -> np.ndarray:
        """Predict each group of columns with its regressor."""
        vectors = views["word"]
        n_targets = sum(len(group.columns) for group in self.fitted)
        z_scores = np.empty((len(vectors), n_targets))
        for regressor, columns in self.fitted:
            z_scores[:, columns] = regressor.predict(vectors).reshape(len(vectors), -1)
        return z_scores
