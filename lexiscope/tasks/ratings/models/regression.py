"""A user's scikit-learn regressor, from vectors to ratings. It is scored, and never stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.model import learned
from lexiscope.modelling.regressor import Regressor, fit_copy
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.model import RatingsModel, by_missing_cells


@dataclass(kw_only=True)
class RatingRegression(RatingsModel):
    regressor: Regressor

    fitted: list[tuple[np.ndarray, Regressor]] = learned()  # each with the columns that it predicts

    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        vectors = resources.embed(items)
        self.fitted = [
            (columns, fit_copy(self.regressor, vectors[rows], targets[np.ix_(rows, columns)]))
            for rows, columns in by_missing_cells(targets)
        ]

    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        vectors, estimates = resources.embed(items), np.empty((len(items), sum(len(own) for own, _ in self.fitted)))
        for columns, regressor in self.fitted:
            estimates[:, columns] = regressor.predict(vectors).reshape(len(items), -1)
        return estimates
