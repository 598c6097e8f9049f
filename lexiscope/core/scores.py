"""The tables that every task's scoring fills: metrics, paired comparisons and coverage."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexiscope.core.statistics import Estimate, holm


class System(NamedTuple):
    embedding: str
    model: str
    variant: str = "default"


METRICS = [*System._fields, "split", "subset", "metric", "value", "ci_low", "ci_high", "n"]
COMPARISONS = [
    "kind",
    *System._fields,
    *(f"other_{field}" for field in System._fields),
    *("split", "metric", "difference", "ci_low", "ci_high", "p_value", "n"),
]
COVERAGE = ["embedding", "covered", "total", "missing"]
CEILING = System("none", "ceiling", "ceiling")
MISSING_LISTED = 200


def by_system(predictions: pd.DataFrame) -> dict[System, pd.DataFrame]:
    return {System(*key): frame for key, frame in predictions.groupby(list(System._fields), sort=True)}


def rivals(systems: Iterable[System]) -> Iterator[tuple[str, System, System]]:
    """The pairs worth testing: models on one embedding, embeddings under one model, variants against defaults."""
    systems = list(systems)
    for first, second in combinations([system for system in systems if system.variant == "default"], 2):
        if first.model == second.model:
            yield "embeddings", first, second
        elif first.embedding == second.embedding or {first.embedding, second.embedding} & {"all", "none"}:
            yield ("models", second, first) if second.embedding == "all" else ("models", first, second)
    for system in systems:
        if system.variant != "default":
            yield "variants", system, system._replace(variant="default")


class Tables:
    def __init__(self) -> None:
        self._metrics: list[tuple[Any, ...]] = []
        self._comparisons: list[tuple[Any, ...]] = []
        self._coverage: list[tuple[Any, ...]] = []

    def metric(self, system: System, split: str, subset: str, metric: str, estimate: Estimate, n: int) -> None:
        if not np.isnan(estimate.value):
            low = -1 if metric in ("pearson", "spearman") else 0
            high = np.inf if metric == "mse" or metric.endswith("rank") else 1
            self._metrics.append(
                (*system, split, subset, metric, estimate.value, *np.clip(estimate[1:3], low, high), n)
            )

    def comparison(
        self, rivalry: tuple[str, System, System], split: str, metric: str, estimate: Estimate, n: int
    ) -> None:
        if not np.isnan(estimate.value):
            self._comparisons.append((rivalry[0], *rivalry[1], *rivalry[2], split, metric, *estimate, n))

    def coverage(self, embedding: str, items: np.ndarray, covered: np.ndarray) -> None:
        missing = ", ".join(items[~covered][:MISSING_LISTED])
        self._coverage.append((embedding, int(covered.sum()), len(items), missing))

    def frames(self) -> dict[str, pd.DataFrame]:
        comparisons = pd.DataFrame(self._comparisons, columns=COMPARISONS).astype({"p_value": float})
        families = comparisons.groupby(["kind", "split", "metric"])["p_value"]
        comparisons["p_holm"] = families.transform(lambda p_values: holm(p_values.to_numpy()))
        return {
            "metrics": pd.DataFrame(self._metrics, columns=METRICS),
            "comparisons": comparisons,
            "coverage": pd.DataFrame(self._coverage, columns=COVERAGE),
        }
