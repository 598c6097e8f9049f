"""The ratings model that uses all embeddings at once.

A signal is one description of a word as a vector, such as that of its definition in one embedding. The targets
are z-scores of shape (n_items, n_targets): first a column for each scale, and then copies of those columns in which
one fold of the words is held out as NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.trials import ALL_EMBEDDINGS
from lexiscope.modelling.model import PositiveInt, learned
from lexiscope.modelling.nystrom import NystromRidge, fit_nystrom_ridge, fitting_megabytes
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal, check_signals
from lexiscope.modelling.views import Views
from lexiscope.tasks.ratings.calibration import Calibration, can_be_calibrated
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.signals import MEASURE_SIGNALS, signals_of

MEGABYTES_PER_WORD = 0.02  # for its signals
MOST_WORDS_IN_FULL_PRECISION = 20_000


@dataclass
class FusedRatings(RatingsModel):
    """Kernel ridge regression with a Gaussian kernel for each of a word's signals, weighted by how well it predicts."""

    embeddings = ALL_EMBEDDINGS
    revision = 2

    landmarks: PositiveInt = 5000  # of many training words, a word is compared with only so many

    signal_names: list[str] = learned()
    regression: NystromRidge = learned()
    calibration: Calibration | None = learned()

    @property
    def knowledge(self) -> tuple[str, ...]:
        """Free associations alone. The larger sources add little to those, and would slow every query."""
        return ("association",)

    def fitting_megabytes(self, n_items: int, n_columns: int) -> float:
        """Estimate the memory for the regression and the words' signals."""
        return fitting_megabytes(n_items, self.landmarks) + MEGABYTES_PER_WORD * n_items

    def views_of(self, items: Sequence[Item], resources: Resources) -> Views:
        """Compute the items' signals. Those of a large data set are kept in 16 bits, which halves their memory."""
        dtype = np.float16 if len(items) > MOST_WORDS_IN_FULL_PRECISION else np.float32
        return {signal.name: signal.values.astype(dtype, copy=False) for signal in signals_of(items, resources)}

    def learn(self, views: Views, targets: np.ndarray) -> np.ndarray:
        """Fit the regression and its calibration. The signals' weights are chosen on the columns of the full fit."""
        self.signal_names = list(views)
        self.regression, fitted_values = fit_nystrom_ridge(
            views, targets, max_landmarks=self.landmarks, n_tuning_targets=len(self.scales), uncentered=MEASURE_SIGNALS
        )
        self.calibration = None
        if can_be_calibrated(len(targets), len(self.scales)):
            targets_by_fit = self._by_fit(targets)
            fits_without = np.isnan(targets_by_fit).all(axis=2).argmax(axis=1)  # the one that has no rating of a word
            self.calibration = Calibration.fit(self._from_fits(fitted_values, fits_without), targets_by_fit)
        return self._calibrated(fitted_values)

    def estimate(self, views: Views) -> np.ndarray:
        """Predict z-scores, after checking that the signals are those that the regression was fitted on."""
        check_signals(self.signal_names, [Signal(name, values, means="") for name, values in views.items()])
        return self._calibrated(self.regression.predict(views))

    def _calibrated(self, estimates: np.ndarray) -> np.ndarray:
        if self.calibration is None:
            return estimates
        return self.calibration.corrected(self._by_fit(estimates)).reshape(estimates.shape)
