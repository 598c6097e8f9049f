"""What a person would say of a word: what people did list, and plain facts that something else bears out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Use
from lexiscope.evidence.citations import clause
from lexiscope.evidence.plainness import says_plainly
from lexiscope.evidence.source import Source, Support, combined_strength
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.predictions import Prediction, Predictor
from lexiscope.tasks.norms.territory import Standing

BORNE_OUT = 0.3  # a probability in some norms
LEAST_CHANCE = 0.05
TYPICAL_SHARE = 0.2  # of the count of a concept's commonest visual attribute
LONGEST_PROPERTY = 2  # content words


class Trait(NamedTuple):
    weight: float
    because: str


class Profile(NamedTuple):
    traits: dict[str, Trait]  # by term, the best attested first
    possible: set[str]  # terms that may well hold too


def profile_of(
    item: Item, use: Use, resources: Resources, norms: Sequence[Predictor], allowed: Collection[str]
) -> Profile:
    language = resources.language
    chances: dict[str, float] = defaultdict(float)
    traits: dict[str, Trait] = {}
    for predictor in norms:
        (prediction,) = predictor([use])
        for text, chance, is_listed in _properties(prediction, predictor):
            terms = language.terms(text)
            for term in terms[-1:]:
                chances[term] = max(chances[term], chance)
                # A lone word does not say how it is meant: "hot" may have been "not hot".
                if is_listed and text != term and len(terms) <= LONGEST_PROPERTY and term in allowed:
                    because = f'the norms list "{text}" for {item.text} ({predictor.final.record.dataset})'
                    traits.setdefault(term, Trait(0, because))
    links = {source: source.supports(item) for source in resources.sources.values() if source.kind != "scene"}
    possible = {term for term, chance in chances.items() if chance >= BORNE_OUT}
    for term in {term for by_term in links.values() for term in by_term if term in allowed}:
        kinds = {_kind(source) for source, by_term in links.items() if term in by_term}
        if term in possible or len(kinds) >= 2:
            stated = list(_stated(term, item, links, resources))
            is_attested = len({_kind(source) for _, source in stated}) >= 2 or ("association" in kinds and not chances)
            if stated and (chances[term] >= BORNE_OUT or (is_attested and term not in traits)):
                best = max(stated, key=lambda own: (own[1].kind != "visual", own[0].fact.whole, own[0].strength))
                because = traits[term].because if term in traits else clause(item.text, *best)
                traits[term] = Trait(combined_strength([support for support, _ in stated]), because)
            if stated:
                possible.add(term)
    weighed = {term: own._replace(weight=own.weight + 2 * chances[term]) for term, own in traits.items()}
    return Profile(dict(sorted(weighed.items(), key=lambda pair: (-pair[1].weight, pair[0]))), possible | set(traits))


def _kind(source: Source) -> str:
    """WordNet's links and its glosses are one witness."""
    return "definition" if source.kind == "taxonomy" else source.kind


def _properties(prediction: Prediction, predictor: Predictor) -> Iterator[tuple[str, float, bool]]:
    """Each with its probability, and whether people listed it."""
    if prediction.item is None or prediction.scores is None or prediction.place.standing == Standing.OUTSIDE:
        return
    if prediction.was_normed:
        for row in predictor.final.rows_with("concept", [prediction.item.text]).to_pylist():
            yield property_text(row["property"]), 1.0, True
    for column in np.flatnonzero(prediction.scores >= LEAST_CHANCE) if predictor.calibration else ():
        yield property_text(predictor.final.model.properties[column]), float(prediction.scores[column]), False


def _stated(
    term: str, item: Item, links: dict[Source, dict[str, list[Support]]], resources: Resources
) -> Iterator[tuple[Support, Source]]:
    for source, by_term in links.items():
        counts = (own.fact.weight for supports in by_term.values() for own in supports if source.kind == "visual")
        least = TYPICAL_SHARE * max(counts, default=0) if term in by_term else 0
        for own in by_term.get(term, ()):
            if (
                own.depth <= 1
                and own.fact.weight >= least
                and says_plainly(own, item, [term], source, resources.language)
            ):
                yield own, source
