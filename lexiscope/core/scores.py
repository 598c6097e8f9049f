"""The four tables that every task's scoring fills: metrics, paired comparisons, coverage and gaps.

A *system* is one variant of one model on one embedding. A *gap* is how one embedding's score on a part of the data
differs from the other embeddings'. A *series* is the embeddings that were learnt alike, but for their random seed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lexiscope.core.items import POS_NAMES, Item, Synset, texts_of
from lexiscope.core.matrices import has_vector
from lexiscope.core.metrics import ALL_ITEMS, Metric, Score, System
from lexiscope.core.protocols import Embedder
from lexiscope.core.series import Measure, SeriesScores
from lexiscope.core.statistics import Estimate, holm_adjusted
from lexiscope.core.trials import ALL_EMBEDDINGS, DEFAULT_VARIANT, NO_EMBEDDING

# The best score that the data allow is reported as if it were a system's.
CEILING = System(NO_EMBEDDING, "ceiling", "ceiling")
FEWEST_ITEMS_FOR_GAP = 10


class Comparison(NamedTuple):
    """A row of the comparisons table: a paired test of one system's score minus another's."""

    kind: str  # what the two systems differ in: models, embeddings, series or variants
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
    p_holm: float = np.nan  # the p-value, adjusted for the number of tests of its kind, split and metric

    @property
    def system(self) -> System:
        """The system whose score comes first in the difference."""
        return System(self.embedding, self.model, self.variant)

    @property
    def other_system(self) -> System:
        """The system whose score is subtracted."""
        return System(self.other_embedding, self.other_model, self.other_variant)


class Coverage(NamedTuple):
    """A row of the coverage table: for how many of a data set's items an embedding has a vector."""

    embedding: str
    covered: int
    total: int
    missing: str  # the items without a vector, separated by commas


class Gap(NamedTuple):
    """A row of the gaps table: one embedding's score on one part of a data set, beside that of the others."""

    model: str
    embedding: str
    kind: str  # what the data set is divided by, such as property, scale or kind of word
    part: str
    value: float  # higher is better
    others: float  # the mean value of the other embeddings
    n: int


class SystemPair(NamedTuple):
    """Two systems to compare by a paired test, as the first one's score minus the second one's."""

    kind: Literal["models", "embeddings", "series", "variants"]  # what they differ in
    first: System
    second: System


class ScoreTables:
    """A collector of the rows of the four tables, for one data set.

    Args:
        metrics: The task's metrics by name. Their bounds limit the confidence intervals.
        series: By the name of an embedding, that of its series. With any, the series are scored and compared too.
    """

    def __init__(self, metrics: Mapping[str, Metric], series: Mapping[str, str]) -> None:
        self._metrics = metrics
        self._series = series
        self._series_scores = SeriesScores(series)
        self._scores: list[Score] = []
        self._comparisons: list[Comparison] = []
        self._coverage: dict[str, Coverage] = {}
        self._gaps: list[Gap] = []

    def add_score(self, system: System, split: str, subset: str, metric: str, estimate: Estimate, n: int) -> None:
        """Record a system's score on `n` observations, unless it is undefined."""
        if np.isnan(estimate.value):
            return
        bounds = self._metrics[metric]
        ci_low, ci_high = np.clip([estimate.ci_low, estimate.ci_high], bounds.lowest, bounds.highest)
        self._scores.append(Score(*system, split, subset, metric, estimate.value, ci_low, ci_high, n))
        self._series_scores.add_score(system, Measure(split, subset, metric), estimate)

    def add_comparison(self, pair: SystemPair, split: str, metric: str, difference: Estimate, n: int) -> None:
        """Record the difference of two systems on `n` observations that both have, unless it is undefined."""
        if np.isnan(difference.value):
            return
        test = (difference.value, difference.ci_low, difference.ci_high, difference.p_value)
        self._comparisons.append(Comparison(pair.kind, *pair.first, *pair.second, split, metric, *test, n))
        if pair.kind == "embeddings":
            self._series_scores.add_difference(pair.first, pair.second, Measure(split, ALL_ITEMS, metric), difference)

    def add_coverage(self, items: Sequence[Item], embeddings: Mapping[str, Embedder]) -> np.ndarray:
        """Record which items each embedding has a vector for.

        Returns:
            A boolean mask, shape (items,), of the items that every embedding covers: the `common` subset.
        """
        is_common = np.ones(len(items), bool)
        for embedding, embedder in embeddings.items():
            is_covered = has_vector(embedder.embed_items(items))
            missing = ", ".join(texts_of(items)[~is_covered])
            for name in (embedding, self._series.get(embedding, embedding)):  # all seeds give the same vocabulary
                self._coverage[name] = Coverage(name, int(is_covered.sum()), len(items), missing)
            is_common &= is_covered
        return is_common

    def add_gaps_by_part(self, model: str, kind: str, values: Mapping[str, pd.Series], parts: np.ndarray) -> None:
        """Record each embedding's mean score on each part of a data set that is large enough.

        Args:
            model: The model that was run on the embeddings.
            kind: What the parts are, such as "kind of word".
            values: By embedding, the score of each observation, indexed by its position in `parts`. Only the
                observations that every embedding has are used.
            parts: The part that each observation belongs to, shape (observations,).
        """
        shared_values = pd.DataFrame(values).dropna()
        for part, part_values in shared_values.groupby(parts[shared_values.index.to_numpy(int)]):
            if len(part_values) >= FEWEST_ITEMS_FOR_GAP:
                self.add_gaps(model, kind, str(part), part_values.mean().to_dict(), len(part_values))

    def add_gaps(self, model: str, kind: str, part: str, values: Mapping[str, float], n: int) -> None:
        """Record the `values` of two or more embeddings on one part, each beside the mean of the others."""
        for embedding, value in values.items():
            mean_of_others = (sum(values.values()) - value) / (len(values) - 1)
            self._gaps.append(Gap(model, embedding, kind, part, value, mean_of_others, n))

    def frames(self) -> dict[str, pd.DataFrame]:
        """Finish the four tables, with the comparisons' p-values adjusted for multiple testing, and name them."""
        self._add_series()
        comparisons = pd.DataFrame(self._comparisons, columns=Comparison._fields).astype({"p_value": float})
        related_p_values = comparisons.groupby(["kind", "split", "metric"])["p_value"]
        comparisons["p_holm"] = related_p_values.transform(lambda p_values: holm_adjusted(p_values.to_numpy()))
        return {
            "metrics": pd.DataFrame(self._scores, columns=Score._fields),
            "comparisons": comparisons,
            "coverage": pd.DataFrame(self._coverage.values(), columns=Coverage._fields),
            "gaps": pd.DataFrame(self._gaps, columns=Gap._fields),
        }

    def _add_series(self) -> None:
        for system, measure, score, n_seeds in self._series_scores.scores():
            self.add_score(system, measure.split, measure.subset, measure.metric, score, n_seeds)
        for first, second, measure, difference, n_seeds in self._series_scores.differences():
            self.add_comparison(SystemPair("series", first, second), measure.split, measure.metric, difference, n_seeds)


def predictions_by_system(predictions: pd.DataFrame) -> dict[System, pd.DataFrame]:
    """Divide predictions by their embedding, model and variant, in alphabetical order."""
    groups = predictions.groupby(list(System._fields), sort=True, observed=True)
    return {System(*names): frame for names, frame in groups}


def default_predictions(predictions: pd.DataFrame) -> pd.DataFrame:
    """Keep the predictions of the models as configured, without those of controls and other variants."""
    return predictions[predictions["variant"] == DEFAULT_VARIANT]


def models_on_several_embeddings(systems: Iterable[System]) -> dict[str, list[System]]:
    """Group the default variants by model, for the models that were run on more than one embedding."""
    systems_by_model: dict[str, list[System]] = defaultdict(list)
    for system in systems:
        if system.is_default_variant:
            systems_by_model[system.model].append(system)
    return {model: group for model, group in systems_by_model.items() if len(group) > 1}


def pairs_to_compare(systems: Collection[System]) -> Iterator[SystemPair]:
    """List the pairs worth testing: embeddings under one model, models on one embedding, variants against defaults."""
    default_systems = [system for system in systems if system.is_default_variant]
    for first, second in combinations(default_systems, 2):
        if first.model == second.model:
            yield SystemPair("embeddings", first, second)
        elif second.is_fused:  # a fused model goes first, so that its gain is positive
            yield SystemPair("models", second, first)
        elif _share_an_embedding(first, second):
            yield SystemPair("models", first, second)
    for system in systems:
        if not system.is_default_variant:
            yield SystemPair("variants", system, system._replace(variant=DEFAULT_VARIANT))


def _share_an_embedding(first: System, second: System) -> bool:
    """Say whether two models can be compared fairly. One that reads all embeddings, or none, goes with any."""
    embeddings = {first.embedding, second.embedding}
    return len(embeddings) == 1 or ALL_EMBEDDINGS in embeddings or NO_EMBEDDING in embeddings


def word_kinds(items: Sequence[Item]) -> np.ndarray:
    """Name the WordNet category of each item in plain words, such as "nouns: animal"."""
    return np.array([_word_kind(item.sense) for item in items])


def _word_kind(sense: Synset | None) -> str:
    if sense is None:
        return "not in the dictionary"
    word_class = f"{POS_NAMES[sense.pos]}s"
    _, _, topic = sense.category.partition(".")
    # WordNet has topics for nouns and verbs alone, and files its most general nouns under "Tops".
    has_topic = sense.pos in ("n", "v") and topic != "Tops"
    return f"{word_class}: {topic}" if has_topic else word_class
