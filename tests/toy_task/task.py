from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from lexiscope.core.items import Item, take, texts_of
from lexiscope.core.metrics import Metric, Split
from lexiscope.modelling.model import Amount, Model, learned
from lexiscope.tasks.base import Task


@dataclass(frozen=True)
class Sizes:
    items: Sequence[Item]
    sizes: np.ndarray

    def claims(self):
        return []

    def texts(self, language):
        return {item.word for item in self.items}


@dataclass
class Line(Model[Sizes]):
    penalty: Amount = 1.0

    weights: np.ndarray = learned()

    def fit(self, data, resources):
        inputs = self._inputs(data.items, resources)
        self.weights = np.linalg.solve(
            inputs.T @ inputs + self.penalty * np.eye(inputs.shape[1]), inputs.T @ data.sizes
        )
        return self

    def predict(self, items, resources):
        return self._inputs(items, resources) @ self.weights

    def _inputs(self, items, resources):
        return np.c_[np.nan_to_num(resources.embed(items)), np.full(len(items), 10)]


class SizeTask(Task[Sizes, Line]):
    name = "size"
    title = "Size of things"
    lead = "How large is a thing?"
    readers = {"table": "lexiscope.tasks.size.reader"}
    models = {"line": Line()}
    quick_model = "line"
    metrics = {"error": Metric("mean error", highest=inf, lower_is_better=True)}
    reported_splits = {"test": "held-out things"}
    choosing_split = "test"

    def load(self, table, options, language):
        return Sizes([language.item(word) for word in table["word"].to_pylist()], table["size"].to_numpy())

    def splits(self, data, repeats):
        is_test = np.arange(len(data.items)) % 4 == 0
        return [Split("test", np.flatnonzero(~is_test), np.flatnonzero(is_test))]

    def predict_test(self, model, data, resources, variant, repeats):
        import pandas as pd

        ((_, training, test),) = self.splits(data, repeats)
        fitted = replace(model).fit(Sizes(take(data.items, training), data.sizes[training]), resources)
        return pd.DataFrame(
            {"variant": variant, "row": test, "score": fitted.predict(take(data.items, test), resources)}
        )

    def score(self, data, predictions, scoring):
        from lexiscope.core.scores import Scores, by_system
        from lexiscope.core.statistics import mean_of

        scores = Scores(self.metrics)
        scores.cover(data.items, scoring.embeddings)
        for system, own in by_system(predictions).items():
            errors = np.abs(own["score"].to_numpy() - data.sizes[own["row"]])
            scores.add(system, "test", "all", "error", mean_of(errors), len(errors))
        return scores.frames() | {"predictions": predictions.assign(word=texts_of(data.items)[predictions["row"]])}

    def queries(self):
        from .queries import Size

        return [Size()]
