"""Score predicted sizes by their mean absolute error."""

import numpy as np

from lexiscope.core.items import texts_of
from lexiscope.core.scores import ScoreTables, predictions_by_system
from lexiscope.core.statistics import estimate_mean


def score(data, predictions, context, metrics):
    """Make the task's tables for one data set, as `Task.score` describes."""
    tables = ScoreTables(metrics, context.series)
    tables.add_coverage(data.items, context.embeddings)
    for system, system_predictions in predictions_by_system(predictions).items():
        errors = np.abs(system_predictions["score"].to_numpy() - data.sizes[system_predictions["row"]])
        tables.add_score(system, "test", "all", "error", estimate_mean(errors), len(errors))
    words = texts_of(data.items)[predictions["row"]]
    return tables.frames() | {"predictions": predictions.assign(word=words)}
