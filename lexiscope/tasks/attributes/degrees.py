"""Which scales of ratings an attribute such as big is a matter of, and in which direction.

The dictionary and the vectors say which scales' names are about the attribute. The ratings that are predicted for the
attribute and for its opposite then say which way each scale runs, and whether it tells them apart at all.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Use
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Language
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Fitted
from lexiscope.tasks.ratings.model import RatingsModel

LEAST_LIKENESS = 0.55  # the cosine of a scale's name with the attribute, its opposite or what it is a degree of
LEAST_CONTRAST = 1.0  # standard deviations, between the ratings of the attribute and its opposite
MOST_SCALES = 3


class Scale(NamedTuple):
    adviser: str
    column: int
    weight: float  # negative where the attribute is the scale's low end


class Gradable(NamedTuple):
    """An adjective with an opposite."""

    own: Item
    opposite: Item
    names: set[str]  # words for it, for its opposite, and for what both are degrees of
    heads: list[str]  # the chief ones of those


def gradable(attribute: Item, language: Language) -> Gradable | None:
    own = language.read([Use(attribute.word, pos="a")])[0].item
    is_adjective = own.sense and (attribute.sense is None or attribute.sense.pos == "a" or _is_often_one(own, language))
    if not (own.sense and is_adjective and (opposites := language.opposites(own))):
        return None
    heads = [own.sense, *(map(language.synset, own.sense.linked("SimilarTo")) if ".s." in own.sense.name else ())]
    nouns = [language.synset(name) for sense in heads for name in sense.linked("Attribute")]
    names = {normalize(lemma) for sense in (*heads, *nouns) for lemma in sense.lemmas} | {own.word, *opposites}
    chief = [own.word, opposites[0], *(normalize(sense.lemmas[0]) for sense in (*heads[1:], *nouns))]
    return Gradable(language.item(own.word), language.item(opposites[0]), names, list(dict.fromkeys(chief)))


def _is_often_one(item: Item, language: Language) -> bool:
    tagged = {entry.pos: sum(entry.counts) for entry in language.entries(item.word)}
    return 3 * tagged.get("a", 0) >= sum(tagged.values())


def scales_of(attribute: Item, advisers: Mapping[str, Fitted[RatingsModel]], language: Language) -> list[Scale]:
    """The weights' sizes add up to 1."""
    if (word := gradable(attribute, language)) is None:
        return []
    found = []
    for name, adviser in advisers.items():
        likeness = _likeness(word, adviser)
        if likeness.max() < LEAST_LIKENESS or not adviser.resources.covers([word.own, word.opposite]).all():
            continue
        own, opposite = adviser.model.standard_scores([word.own, word.opposite], adviser.resources)
        contrast = own - opposite
        is_usable = (likeness >= LEAST_LIKENESS) & (np.abs(contrast) >= LEAST_CONTRAST)
        found += [Scale(name, int(at), float(likeness[at] * np.sign(contrast[at]))) for at in np.flatnonzero(is_usable)]
    best = sorted(found, key=lambda scale: -abs(scale.weight))[:MOST_SCALES]
    return [scale._replace(weight=scale.weight / sum(abs(own.weight) for own in best)) for scale in best]


def _likeness(word: Gradable, adviser: Fitted[RatingsModel]) -> np.ndarray:
    """By scale: 1 where the dictionary ties its name to the word, and else the highest cosine."""
    names: Sequence[str] = list(map(normalize, adviser.model.scales))
    static = [own for own in adviser.resources.embeddings.values() if not own.reads_sentences]
    cosines = np.zeros(len(names))
    if embedder := max(static, key=lambda own: own.dimensions, default=None):
        cosines = np.nan_to_num(unit_rows(embedder.words(names)) @ unit_rows(embedder.words(word.heads)).T).max(axis=1)
    return np.where([not word.names.isdisjoint([name, *name.split()]) for name in names], 1.0, cosines)
