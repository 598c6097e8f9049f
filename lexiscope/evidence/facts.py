"""A fact of the evidence index, and how strongly it supports a term for a concept.

A term is one content word, in its dictionary form. The edge (zebra, HasA, black stripes) makes two facts about the
concept zebra: one with the term black, and one with the term stripe.
"""

import math
from typing import NamedTuple

import numpy as np

MAX_DEPTH = 4  # a concept inherits the facts of its supertypes, up to this many steps above it
INHERITED = "inherits"  # the relation of an attribute that an object takes from a related one in a scene

# A fact counts for less when it is inherited, of another sense, a part of a phrase, or read from its object.
DISCOUNT_PER_SUPERTYPE = 0.7
OTHER_SENSE_DISCOUNT = 0.5
PART_OF_PHRASE_DISCOUNT = 0.6
BACKWARD_DISCOUNT = 0.7
RELATED_TO_DISCOUNT = 0.3  # in choosing what to cite, since a named relation says more


class Fact(NamedTuple):
    """One row of the index. `subject`, `relation` and `value` are the edge or gloss as its source has it."""

    concept: str
    sense: str | None  # of the concept, where the source tells senses apart
    term: str
    subject: str
    relation: str  # for a definition, the term's role in it
    value: str
    phrase: str | None  # the part of a gloss that holds the term, or the related object of an inherited attribute
    weight: float  # as the source gives it, such as a number of images
    backward: bool  # the concept is the edge's value, and the term comes from its subject
    whole: bool  # the term is all that its end of the edge says
    images: list[int] | None  # the ids of a few that show the fact


class Support(NamedTuple):
    """A fact as it bears on one concept, in one sense."""

    fact: Fact
    strength: float  # its `fact_strengths` times its `sense_discount`, times the probability that it is of that sense
    depth: int  # how many supertypes lie between the concept and the fact
    is_meant_sense: bool  # it is of the sense that is meant, or of a supertype of that sense


def fact_strengths(weights: np.ndarray, whole: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Give the log of each fact's weight, less its discounts. The arguments hold those fields of `Fact`."""
    discounts = np.where(whole, 1, PART_OF_PHRASE_DISCOUNT) * np.where(backward, BACKWARD_DISCOUNT, 1)
    return (np.log2(1 + weights) * discounts).astype(np.float32)


def sense_discount(depth: int, is_meant_sense: bool) -> float:
    """Give the factor for the facts of a supertype or of another sense. The arguments are fields of `Support`."""
    return DISCOUNT_PER_SUPERTYPE**depth * (1 if is_meant_sense else OTHER_SENSE_DISCOUNT)


def combined_strength(supports: list[Support]) -> float:
    """Add up the facts' strengths, such that further facts add less and less."""
    return math.log1p(sum(support.strength for support in supports))


def strongest(supports: list[Support]) -> Support:
    """Choose the fact to cite: the strongest, after a discount for the vague relation RelatedTo."""

    def merit(support: Support) -> float:
        is_vague = support.fact.relation == "RelatedTo"
        return support.strength * RELATED_TO_DISCOUNT if is_vague else support.strength

    return max(supports, key=merit)
