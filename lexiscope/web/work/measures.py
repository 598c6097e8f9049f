"""A run's scales and word measures, described for someone who must choose among them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce

from lexiscope.api.results import Results
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ratings.known_scale import KnownScale
from lexiscope.queries.ratings.ratings import MANY_SCALES
from lexiscope.queries.ratings.scales import RatedScale, chosen_scales, usual_name
from lexiscope.queries.run import Run
from lexiscope.queries.word_measures import WORD_MEASURES

USUAL_PERCENTILES = (1, 99)  # the levels suggested for a scale are the outer thirds of the range between these


class Term(NamedTuple):
    """What a measure means, and what its low and high ends are called."""

    meaning: str = ""
    low: str = "low"
    high: str = "high"


TERMS = {
    "length": Term("number of letters", "short", "long"),
    "frequency": Term("how common it is, from about 1 to 7 (Zipf)", "rare", "common"),
    "syllables": Term("number of syllables", "few", "many"),
    "phonemes": Term("number of speech sounds", "few", "many"),
    "old20": Term("how unlike other words its spelling is", "typical", "distinct"),
    "acquisition": Term("age of acquisition: how late it is learnt", "early", "late"),
    "arousal": Term("how exciting it is", "calm", "arousing"),
    "concreteness": Term("how easily it is seen or touched", "abstract", "concrete"),
    "dominance": Term("how much in control it makes one feel"),
    "familiarity": Term("how familiar it feels", "unfamiliar", "familiar"),
    "gender": Term("how masculine, rather than feminine", "feminine", "masculine"),
    "imageability": Term("how easily it is pictured"),
    "prevalence": Term("how many people know it"),
    "size": Term("how big the thing is", "small", "large"),
    "valence": Term("how pleasant it is", "negative", "positive"),
}
WORD_MEASURE_CUTS = {
    "length": (5, 8),
    "frequency": (3.2, 4),
    "syllables": (1, 3),
    "phonemes": (4, 7),
    "old20": (1.8, 3),
}


class OfferedMeasure(NamedTuple):
    """One measure that a form offers.

    Attributes:
        name: Its name in a design and in a table.
        term: Its meaning.
        cuts: Values that are clearly low and clearly high.
        unit: For a scale, its range and the data set that it is from.
        is_main: Whether it is offered at first sight, unlike the scales of a data set that has very many.
        n_rated: For a scale, the number of its ratings.
    """

    name: str
    term: Term
    cuts: tuple[float, float]
    unit: str | None = None
    is_main: bool = True
    n_rated: int = 0

    @property
    def levels(self) -> list[tuple[str, str]]:
        """The name and the condition of two levels to start a design from."""
        low, high = self.cuts
        return [(self.term.low, f"<= {low:g}"), (self.term.high, f">= {high:g}")]

    @property
    def description(self) -> str:
        return "; ".join(filter(None, [self.term.meaning, self.unit]))


class Span(NamedTuple):
    """The lowest and the highest of a data set's ratings on a scale."""

    lowest: float
    highest: float

    def percent(self, rating: float) -> float:
        """Say how far along a rating lies."""
        share = (rating - self.lowest) / (self.highest - self.lowest or 1)
        return round(100 * min(max(share, 0), 1), 1)


def list_measures(results: Results) -> dict[str, OfferedMeasure]:
    """List the word measures and then the scales, by name."""
    return _measures_of(results.run)


@lru_cache(maxsize=1)
def rating_spans(run: Run) -> dict[tuple[str, str], Span]:
    """Give the span of each (data set, scale)."""
    spans = {}
    for scale in _scales_of(run):
        ratings = scale.dataset.all_ratings(scale.name)
        spans[scale.dataset.name, scale.name] = Span(float(ratings.min()), float(ratings.max()))
    return spans


def has_many_scales(run: Run, dataset: str) -> bool:
    return len(run.ratings[dataset].rating_counts) > MANY_SCALES


@lru_cache(maxsize=1)
def _measures_of(run: Run) -> dict[str, OfferedMeasure]:
    names = [name for name, measure in WORD_MEASURES.items() if measure.suits(run)]
    measures = {name: OfferedMeasure(name, TERMS[name], WORD_MEASURE_CUTS[name]) for name in names}
    scales_by_name = map_reduce(_scales_of(run), lambda scale: usual_name(scale.name).replace(" ", "_"))
    for name, scales in sorted(scales_by_name.items()):
        measures.setdefault(name, _scale_measure(run, name, scales))
    return measures


def _scale_measure(run: Run, name: str, scales: list[RatedScale]) -> OfferedMeasure:
    known = KnownScale(run, scales, ModelChoice())
    bottom, top = np.percentile(known.unit.dataset.all_ratings(known.name), USUAL_PERCENTILES)
    third = (top - bottom) / 3
    unit = f"from {_rounded(known.lowest):g} to {_rounded(known.highest):g} in {known.dataset}"
    is_main = not all(has_many_scales(run, scale.dataset.name) for scale in scales)
    cuts = (_rounded(bottom + third), _rounded(top - third))
    return OfferedMeasure(
        name, TERMS.get(name, Term()), cuts, unit, is_main, sum(scale.rating_count for scale in scales)
    )


def _scales_of(run: Run) -> list[RatedScale]:
    return chosen_scales(run, ModelChoice()) if run.ratings else []


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")
