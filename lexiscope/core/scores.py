"""The tables that every task's scoring fills: metrics, paired comparisons, coverage and gaps between embeddings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexiscope.core.items import POS_NAMES, Item, Synset, texts_of
from lexiscope.core.matrices import has_vector
from lexiscope.core.metrics import Metric, System
from lexiscope.core.protocols import Embedder
from lexiscope.core.statistics import Estimate, holm


class Score(NamedTuple):
    """A row of the metrics."""

    embedding: str
    model: str
    variant: str
    split: str
    subset: str
    metric: str
    value: float
    ci_low: float
    ci_high: float
    n: int

    @property
    def system(self) -> System:
        return System(self.embedding, self.model, self.variant)


class Comparison(NamedTuple):
    """A paired test of one system minus another."""

    kind: str
    embedding: str
    model: str
    variant: str
    other_embedding: str
    other_model: str
    other_variant: str
    split: str
    metric: str
    difference: float
    ci_low: float
    ci_high: float
    p_value: float
    n: int
    p_holm: float = np.nan

    @property
    def system(self) -> System:
        return System(self.embedding, self.model, self.variant)

    @property
    def rival(self) -> System:
        return System(self.other_embedding, self.other_model, self.other_variant)


class Coverage(NamedTuple):
    embedding: str
    covered: int
    total: int
    missing: str


class Gap(NamedTuple):
    """How one embedding does on one part of a data set, against the mean of the others. More is better."""

    model: str
    embedding: str
    kind: str  # of the parts: property, scale or kind of word
    part: str
    value: float
    others: float
    n: int


CEILING = System("none", "ceiling", "ceiling")
SMALLEST_PART = 10


def by_system(predictions: pd.DataFrame) -> dict[System, pd.DataFrame]:
    return {System(*key): frame for key, frame in predictions.groupby(list(System._fields), sort=True)}


def embeddings_by_model(systems: Iterable[System]) -> dict[str, dict[str, System]]:
    """For each model that was run on several embeddings."""
    found: dict[str, dict[str, System]] = defaultdict(dict)
    for system in systems:
        if system.variant == "default":
            found[system.model][system.embedding] = system
    return {model: own for model, own in found.items() if len(own) > 1}


def kinds_of(items: Sequence[Item]) -> np.ndarray:
    """WordNet's categories, in plain words."""

    def kind(sense: Synset | None) -> str:
        if sense is None:
            return "not in the dictionary"
        topic = sense.category.partition(".")[2]
        return (
            f"{POS_NAMES[sense.pos]}s: {topic}" if sense.pos in "nv" and topic != "Tops" else f"{POS_NAMES[sense.pos]}s"
        )

    return np.array([kind(item.sense) for item in items])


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


class Scores:
    """Collects the tables that every task has. `metrics` are the task's, whose bounds limit the intervals."""

    def __init__(self, metrics: Mapping[str, Metric]) -> None:
        self._metrics = metrics
        self._scores: list[Score] = []
        self._comparisons: list[Comparison] = []
        self._coverage: list[Coverage] = []
        self._gaps: list[Gap] = []

    def add(self, system: System, split: str, subset: str, metric: str, estimate: Estimate, n: int) -> None:
        if not np.isnan(estimate.value):
            bounds = self._metrics[metric]
            low, high = np.clip([estimate.ci_low, estimate.ci_high], bounds.lowest, bounds.highest)
            self._scores.append(Score(*system, split, subset, metric, estimate.value, low, high, n))

    def compare(self, rivalry: tuple[str, System, System], split: str, metric: str, estimate: Estimate, n: int) -> None:
        kind, first, second = rivalry
        if not np.isnan(estimate.value):
            self._comparisons.append(Comparison(kind, *first, *second, split, metric, *estimate, n))

    def cover(self, items: Sequence[Item], embeddings: Mapping[str, Embedder]) -> np.ndarray:
        """Record which items each embedding has, and say which of them all have."""
        common = np.ones(len(items), bool)
        for name, embedder in embeddings.items():
            covered = has_vector(embedder.embed(items))
            missing = ", ".join(texts_of(items)[~covered])
            self._coverage.append(Coverage(name, int(covered.sum()), len(items), missing))
            common &= covered
        return common

    def break_down(self, model: str, kind: str, values: Mapping[str, pd.Series], parts: np.ndarray) -> None:
        """`values` are by embedding, and indexed by places in `parts`. Only those that all have are used."""
        shared = pd.DataFrame(values).dropna()
        for part, rows in shared.groupby(parts[shared.index.to_numpy(int)]):
            if len(rows) >= SMALLEST_PART:
                self.add_gaps(model, kind, str(part), rows.mean().to_dict(), len(rows))

    def add_gaps(self, model: str, kind: str, part: str, values: Mapping[str, float], n: int) -> None:
        for name, value in values.items():
            others = (sum(values.values()) - value) / (len(values) - 1)
            self._gaps.append(Gap(model, name, kind, part, value, others, n))

    def frames(self) -> dict[str, pd.DataFrame]:
        comparisons = pd.DataFrame(self._comparisons, columns=Comparison._fields).astype({"p_value": float})
        families = comparisons.groupby(["kind", "split", "metric"])["p_value"]
        comparisons["p_holm"] = families.transform(lambda p_values: holm(p_values.to_numpy()))
        return {
            "metrics": pd.DataFrame(self._scores, columns=Score._fields),
            "comparisons": comparisons,
            "coverage": pd.DataFrame(self._coverage, columns=Coverage._fields),
            "gaps": pd.DataFrame(self._gaps, columns=Gap._fields),
        }
