"""Any scikit-learn regressor, from vectors to several outputs."""

from typing import Protocol, runtime_checkable

import numpy as np


@runtime_checkable
class Regressor(Protocol):
    def fit(self, inputs: np.ndarray, targets: np.ndarray, /) -> "Regressor": ...

    def predict(self, inputs: np.ndarray, /) -> np.ndarray: ...


def fit_copy(regressor: Regressor, inputs: np.ndarray, targets: np.ndarray) -> Regressor:
    """The user's own object stays unfitted. One that predicts a single number is fitted once for each column."""
    from sklearn.base import clone
    from sklearn.multioutput import MultiOutputRegressor
    from sklearn.pipeline import Pipeline
    from sklearn.utils import get_tags

    copy = clone(regressor)
    seeds = [name for name, value in copy.get_params().items() if name.endswith("random_state") and value is None]
    copy.set_params(**dict.fromkeys(seeds, 0))
    last = copy[-1] if isinstance(copy, Pipeline) else copy
    while hasattr(last, "param_grid") or hasattr(last, "param_distributions"):  # a search hides its estimator's tags
        last = last.estimator[-1] if isinstance(last.estimator, Pipeline) else last.estimator
    return (copy if get_tags(last).target_tags.multi_output else MultiOutputRegressor(copy)).fit(inputs, targets)
