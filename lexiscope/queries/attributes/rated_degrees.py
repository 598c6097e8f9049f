"""Answer a triple on a matter of degree, such as big, by how people rated its two words.

A *triple* asks whether one word, the *pivot*, has an attribute that another, the *comparison*, lacks.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

from lexiscope.core.items import Item
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.queries.attributes.answer import Answer, human_evidence
from lexiscope.queries.ratings.known_scale import KnownScale, KnownValue, find_scale
from lexiscope.queries.rows import Source
from lexiscope.queries.run import Run
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.degrees import scales_measuring
from lexiscope.tasks.ratings.model import RatingsModel

LEAST_GAP = 0.5  # between two words' ratings, in the scale's standard deviations, for one to be set apart


class _Measure(NamedTuple):
    """A scale that is named for an attribute, as size is for big."""

    scale: KnownScale
    direction: int  # 1 if a high rating is much of the attribute, and -1 if it is little


class RatedDegrees:
    """People's ratings, from any of a run's data sets, on the scales that a model with these resources predicts."""

    def __init__(self, run: Run, resources: Resources) -> None:
        self._run = run
        advisers = cast(dict[str, Fitted[RatingsModel]], resources.advisers)
        self._rating_models = {name: adviser for name, adviser in advisers.items() if task_of(name) == "ratings"}
        self._measures_of_attribute: dict[Item, list[_Measure]] = {}
        self._scales: dict[str, KnownScale | None] = {}

    def answer(self, triple: Triple) -> Answer | None:
        """Answer by the scale on which people rated more of the two words, or give None if they rated neither."""
        words = [triple.pivot, triple.comparison]
        measures = self._measures(triple.attribute)
        rated_counts = [sum(value is not None for value in measure.scale.rated(words)) for measure in measures]
        if not any(rated_counts):
            return None
        measure = measures[rated_counts.index(max(rated_counts))]
        of_pivot, of_comparison = measure.scale.best(words)
        return _compare(triple, measure, of_pivot, of_comparison) if of_pivot and of_comparison else None

    def _measures(self, attribute: Item) -> Sequence[_Measure]:
        if attribute not in self._measures_of_attribute:
            self._measures_of_attribute[attribute] = self._find_measures(attribute)
        return self._measures_of_attribute[attribute]

    def _find_measures(self, attribute: Item) -> list[_Measure]:
        measures = []
        for measuring in scales_measuring(attribute, self._rating_models, self._run.language):
            name = self._rating_models[measuring.model_name].model.scales[measuring.column]
            if measuring.is_exact and (scale := self._scale(name)):
                measures.append(_Measure(scale, direction=1 if measuring.weight > 0 else -1))
        return measures

    def _scale(self, name: str) -> KnownScale | None:
        if name not in self._scales:
            self._scales[name] = find_scale(self._run, name)
        return self._scales[name]


def _compare(triple: Triple, measure: _Measure, of_pivot: KnownValue, of_comparison: KnownValue) -> Answer:
    """Say yes if the pivot has clearly more of the attribute than the comparison."""
    pivot, comparison, attribute = triple.texts
    scale = measure.scale
    gap = measure.direction * (of_pivot.value - of_comparison.value) / scale.deviation
    values = {pivot: of_pivot, comparison: of_comparison}
    clauses = {word: _rating_clause(word, value) for word, value in values.items()}
    sentences = [_opening(gap), f'On the scale "{scale.name}", {clauses[pivot]}, and {clauses[comparison]}.']
    if measure.direction < 0:
        sentences.append(f'There, lower means more "{attribute}".')
    evidence = [
        human_evidence(word, value.dataset, f'{clauses[word]} on "{scale.name}"')
        for word, value in values.items()
        if value.source == "human"
    ]
    source: Source = "human" if len(evidence) == len(values) else "predicted"
    return Answer(gap >= LEAST_GAP, source, sentences, evidence)


def _opening(gap: float) -> str:
    if gap >= LEAST_GAP:
        return "Yes."
    return "No: they differ too little." if gap > 0 else "No."


def _rating_clause(word: str, value: KnownValue) -> str:
    if value.source == "human":
        return f"people rated {word} {value.value:.1f} ({value.dataset})"
    return f"{word} is predicted to be rated {value.value:.1f}"
