"""Which scales of ratings an attribute such as big is a matter of, and in which direction.

A scale may be named after the attribute or its opposite (large, small), or after a quantity (size, harm). The direction
comes from the dictionary where it can (heavy is "of great weight"), and else from the ratings that are predicted for
the attribute and its opposite. A scale whose ratings contradict the dictionary is not used: Binder's temperature is
high for hot and cold things alike.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Synset, Use
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Language
from lexiscope.language.words import WORD, normalize
from lexiscope.modelling.resources import Fitted
from lexiscope.tasks.ratings.model import RatingsModel

MORE = {"great", "greater", "high", "higher", "above", "large", "much"}
LESS = {"little", "less", "low", "lower", "below", "small", "limited", "lacking"}
LEAST_LIKENESS = 0.57  # the cosine of a scale's name with the attribute, or with what it is a degree of
# Between the ratings of the attribute and its opposite, in standard deviations.
TELLING_CONTRAST, CONTRADICTING_CONTRAST = 1.2, -0.4
OPPOSITE_WEIGHT = 0.7
MOST_SCALES = 3


class Scale(NamedTuple):
    adviser: str
    column: int
    weight: float  # negative where the attribute is the scale's low end
    is_exact: bool  # the dictionary ties its name to the attribute


class Gradable(NamedTuple):
    """An adjective with an opposite."""

    synonyms: list[str]  # itself first
    opposites: list[str]
    quantities: list[str]  # what both are degrees of
    direction: int  # 1 if its definition says that it is much of those, -1 if little, and else 0


def gradable(attribute: Item, language: Language) -> Gradable | None:
    own = language.read([Use(attribute.word, pos="a")])[0].item
    if not (own.sense and _is_often_an_adjective(attribute, own, language) and (opposites := language.opposites(own))):
        return None
    heads = [own.sense, *(map(language.synset, own.sense.linked("SimilarTo")) if ".s." in own.sense.name else ())]
    alike = [
        sense
        for sense in language.senses(own.lemma)
        if sense.pos == "a" and _shares_an_antonym(sense, opposites, language)
    ]
    nouns = [language.synset(name) for sense in (*heads, *alike) for name in sense.linked("Attribute")]
    synonyms, quantities = ([normalize(lemma) for sense in group for lemma in sense.lemmas] for group in (heads, nouns))
    said = WORD.findall(heads[-1].gloss)
    direction = int(np.sign(sum(map(MORE.__contains__, said)) - sum(map(LESS.__contains__, said))))
    return Gradable([own.word, *synonyms], opposites, quantities, direction)


def _is_often_an_adjective(attribute: Item, as_adjective: Item, language: Language) -> bool:
    tagged = {entry.pos: sum(entry.counts) for entry in language.entries(as_adjective.word)}
    return attribute.sense is None or attribute.sense.pos == "a" or 5 * tagged.get("a", 0) >= sum(tagged.values())


def _shares_an_antonym(sense: Synset, opposites: Sequence[str], language: Language) -> bool:
    """As long in time and long in space do."""
    return any(language.synset(name).lemmas[0] == opposites[0] for name in sense.linked("Antonym"))


def scales_of(attribute: Item, advisers: Mapping[str, Fitted[RatingsModel]], language: Language) -> list[Scale]:
    """The weights' sizes add up to 1."""
    if (word := gradable(attribute, language)) is None:
        return []
    found = [
        Scale(name, column, weight, abs(weight) in (1, OPPOSITE_WEIGHT))
        for name, adviser in advisers.items()
        for column, weight in enumerate(_weights(word, adviser, language).tolist())
        if weight
    ]
    best = sorted(found, key=lambda scale: -abs(scale.weight))[:MOST_SCALES]
    return [scale._replace(weight=scale.weight / sum(abs(own.weight) for own in best)) for scale in best]


def _weights(word: Gradable, adviser: Fitted[RatingsModel], language: Language) -> np.ndarray:
    names = list(map(normalize, adviser.model.scales))
    stated = np.array([_stated_weight(name, word, language) for name in names])
    likeness = _likeness(word, names, adviser, language)
    ends = [language.item(words[0]) for words in (word.synonyms, word.opposites)]
    if not (stated.any() or likeness.any()) or not adviser.resources.covers(ends).all():
        return stated
    own, opposite = adviser.model.standard_scores(ends, adviser.resources)
    contrast = own - opposite
    guessed = likeness * np.sign(contrast) * (np.abs(contrast) >= TELLING_CONTRAST)
    return np.where(stated, stated * (np.sign(stated) * contrast > CONTRADICTING_CONTRAST), guessed)


def _stated_weight(name: str, word: Gradable, language: Language) -> float:
    if name in word.quantities:
        return word.direction
    if name not in (*word.synonyms, *word.opposites):
        return 0
    # A scale called long may be of length or of time.
    adjectives = (sense for sense in language.senses(name) if sense.pos == "a")
    if len({quantity for sense in adjectives for quantity in sense.linked("Attribute")}) > 1:
        return 0
    return 1 if name in word.synonyms else -OPPOSITE_WEIGHT


def _likeness(word: Gradable, names: Sequence[str], adviser: Fitted[RatingsModel], language: Language) -> np.ndarray:
    """For scales that are not named by an adjective: 1 for the very quantity, or else a high cosine, or else 0."""
    static = [own for own in adviser.resources.embeddings.values() if not own.reads_sentences]
    cosines = np.zeros(len(names))
    if embedder := max(static, key=lambda own: own.dimensions, default=None):
        asked = unit_rows(embedder.words([word.synonyms[0], *word.quantities]))
        cosines = np.nan_to_num(unit_rows(embedder.words(names)) @ asked.T).max(axis=1)
    for place in np.flatnonzero(cosines >= LEAST_LIKENESS).tolist():
        sense = language.item(names[place]).sense
        cosines[place] *= bool(sense and sense.pos in "nv")
    return np.where(np.isin(names, word.quantities), 1.0, cosines * (cosines >= LEAST_LIKENESS))
