"""Predict each fold's held-out words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lexiscope.core.items import take
from lexiscope.core.metrics import Split
from lexiscope.core.progress import tracked
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.ratings.model import RatingsModel


def rate_words(model: RatingsModel, data: Ratings, splits: Sequence[Split], resources: Resources) -> pd.DataFrame:
    """A row for each rated cell, by its place in the data set. A word without a vector gets none."""
    covered, frames = resources.covers(data.items), []
    for split, training, test in tracked(splits):
        fitted, rows = replace(model).fit(data.subset(training), resources), test[covered[test]]
        places, columns = np.nonzero(~np.isnan(data.values[rows]))
        predicted = fitted.predict(take(data.items, rows), resources)._asdict() if len(rows) else {}
        figures = {name: values[places, columns] for name, values in predicted.items()}
        frames.append(pd.DataFrame({"split": split, "row": rows[places], "column": columns, **figures}))
    return pd.concat(frames)
