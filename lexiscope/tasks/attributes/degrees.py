"""Find the scales of ratings that measure an attribute such as big, and in which direction they do.

A scale may be named after the attribute or its opposite (large, small), or after a quantity (size, harm). The direction
comes from the dictionary where it can (heavy is "of great weight"), and else from the ratings that are predicted for
the attribute and its opposite. A scale whose ratings contradict the dictionary is not used: Binder's temperature is
high for hot and cold things alike.

A `GradableAdjective` has `synonyms` (itself first), `opposites`, the `quantities` that it is a degree of (weight, for
heavy), and a `direction`: 1 if its definition says much of those, -1 if little, and otherwise 0. A `Fitted` is a model
of ratings with the resources, such as embeddings, that it predicts from.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Language
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Fitted
from lexiscope.tasks.attributes.gradable import GradableAdjective, as_gradable_adjective
from lexiscope.tasks.ratings.model import RatingsModel

MOST_SCALES = 3
OPPOSITE_WEIGHT = 0.7  # of a scale that is named after the attribute's opposite, beside 1 for its own name
LEAST_COSINE = 0.57  # of a scale's name with the attribute, or with the quantity that it is a degree of
# These are gaps between the predicted ratings of the attribute and of its opposite, in standard deviations.
GAP_THAT_SHOWS_DIRECTION = 1.2
GAP_THAT_CONTRADICTS = -0.75  # opposites have like vectors, so a smaller gap of either sign is noise


class MeasuringScale(NamedTuple):
    """A scale that measures an attribute."""

    model_name: str  # of the model of ratings that predicts the scale
    column: int  # its position among that model's scales
    weight: float  # negative where the attribute is the scale's low end
    is_exact: bool  # it is named after a synonym or opposite, or after a quantity that it clearly measures


def scales_measuring(
    attribute: Item, rating_models: Mapping[str, Fitted[RatingsModel]], language: Language
) -> list[MeasuringScale]:
    """Give the best scales first, with weights whose sizes add up to 1. Most attributes have none."""
    adjective = as_gradable_adjective(attribute, language)
    if adjective is None:
        return []
    scales = []
    for name, fitted in rating_models.items():
        weights, is_exact = _scale_weights(adjective, fitted, language)
        for column in np.flatnonzero(weights).tolist():
            scales.append(MeasuringScale(name, column, float(weights[column]), bool(is_exact[column])))
    best = sorted(scales, key=lambda scale: -abs(scale.weight))[:MOST_SCALES]
    total_weight = sum(abs(scale.weight) for scale in best)
    return [scale._replace(weight=scale.weight / total_weight) for scale in best]


def _scale_weights(
    adjective: GradableAdjective, fitted: Fitted[RatingsModel], language: Language
) -> tuple[np.ndarray, np.ndarray]:
    """Give each of a model's scales a signed weight, or 0 if it does not measure the adjective, and `is_exact`."""
    scale_names = list(map(normalize, fitted.model.scales))
    by_dictionary = np.array([_dictionary_weight(name, adjective, language) for name in scale_names])
    similarities = _name_similarities(adjective, scale_names, fitted, language)
    names_quantity = np.isin(scale_names, adjective.quantities)
    names_pole = (by_dictionary != 0) & ~names_quantity
    if not (by_dictionary.any() or similarities.any()):
        return by_dictionary, names_pole
    poles = adjective.poles(language)
    if not poles or not fitted.resources.covers(poles).all():  # a pole without a vector cannot be rated
        return by_dictionary, names_pole

    # Each has the shape (scales,), and is predicted by a fit that never saw that word's ratings.
    adjective_z_scores, opposite_z_scores = fitted.model.held_out_z_scores(poles, fitted.resources)
    gaps = adjective_z_scores - opposite_z_scores
    is_borne_out = np.sign(by_dictionary) * gaps > GAP_THAT_CONTRADICTS
    shows_direction = np.abs(gaps) >= GAP_THAT_SHOWS_DIRECTION
    weights = np.where(by_dictionary, by_dictionary * is_borne_out, similarities * np.sign(gaps) * shows_direction)
    # A scale that is named after a quantity may be high at both its ends, as Binder's weight is for a feather.
    return weights, names_pole | (names_quantity & shows_direction & (not adjective.is_ambiguous))


def _dictionary_weight(scale_name: str, adjective: GradableAdjective, language: Language) -> float:
    """Weigh a scale that is named after the adjective's quantity, a synonym or an opposite. Any other gets 0."""
    if scale_name in adjective.quantities:
        return adjective.direction
    if scale_name not in (*adjective.synonyms, *adjective.opposites):
        return 0
    adjective_senses = [sense for sense in language.senses(scale_name) if sense.pos == "a"]
    # WordNet's relation Attribute leads from an adjective to the noun that it is a degree of.
    quantities = {quantity for sense in adjective_senses for quantity in sense.linked("Attribute")}
    if len(quantities) > 1:  # a scale called long may be of length or of time
        return 0
    return 1 if scale_name in adjective.synonyms else -OPPOSITE_WEIGHT


def _name_similarities(
    adjective: GradableAdjective, scale_names: Sequence[str], fitted: Fitted[RatingsModel], language: Language
) -> np.ndarray:
    """Score each scale's name: 1 for the adjective's very quantity, its cosine for a close noun or verb, or else 0."""
    cosines = np.zeros(len(scale_names))
    # A static embedding, such as GloVe, has one vector for each word, whatever its sentence.
    static_embedders = [embedder for embedder in fitted.resources.embeddings.values() if not embedder.reads_sentences]
    if static_embedders:
        widest = max(static_embedders, key=lambda embedder: embedder.dimensions)
        meaning_vectors = unit_rows(widest.embed_words([adjective.synonyms[0], *adjective.quantities]))
        cosines = np.nan_to_num(unit_rows(widest.embed_words(scale_names)) @ meaning_vectors.T).max(axis=1)
    is_close = [
        cosine >= LEAST_COSINE and _is_noun_or_verb(name, language)
        for name, cosine in zip(scale_names, cosines, strict=True)
    ]
    return np.where(np.isin(scale_names, adjective.quantities), 1.0, cosines * np.array(is_close))


def _is_noun_or_verb(word: str, language: Language) -> bool:
    sense = language.item(word).sense
    return sense is not None and sense.pos in "nv"
