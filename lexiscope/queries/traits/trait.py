"""A trait, which is a property that is taken to be true of one word, and the grounds that it may rest on.

A *phrase* is a property worded so that it can follow a subject, and a *term* is a content word in its dictionary form.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from lexiscope.evidence.citations import Evidence
from lexiscope.queries.rows import Source

RELATION = re.compile(r" (?:used|like|in|on|by|for|with|to|no|not) ")


class Ground(Enum):
    """Where a trait comes from."""

    LISTED = auto()  # people listed it, or its main word
    ASSOCIATED = auto()  # people listed a single word, and nothing shows how it applies
    DEFINITION = auto()
    FACT = auto()  # an edge of a knowledge source
    GUESS = auto()  # of a model of norms
    JUDGED_PROPERTY = auto()  # people judged it true of this word, or else the model of truth expects them to


@dataclass(slots=True)
class Trait:
    """A property of one word.

    Attributes:
        name: As its norms spell it, or else the phrase.
        phrase: In plain words.
        terms: The phrase's terms, in order.
        ground: Where it comes from.
        source: Whether that is people, a model or a knowledge source.
        because: A clause that says so.
        salience: How much it is worth telling, from 0 to 1.
        frequency: How many people listed it.
        share: That as a share of the word's commonest property's frequency.
        truth: The probability that it is true, where the model of truth was asked.
        evidence: The definition or edge that it was taken from.
    """

    name: str
    phrase: str
    terms: tuple[str, ...]
    ground: Ground
    source: Source
    because: str
    salience: float = 1.0
    frequency: float = 0.0
    share: float = 0.0
    truth: float | None = None
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def is_simple(self) -> bool:
        """Whether it says that the word is or has just one term."""
        return len(self.terms) == 1 and self.phrase.startswith(("is ", "has ")) and not RELATION.search(self.phrase)

    @property
    def is_kind(self) -> bool:
        """Whether it names a kind of thing that the word belongs to."""
        return self.phrase.startswith(("is a ", "is an "))

    @property
    def is_quality(self) -> bool:
        """Whether it is just an adjective, as "is red" is."""
        return self.phrase.startswith("is ") and self.phrase.count(" ") == 1

    @property
    def is_purpose(self) -> bool:
        """Whether it says what the word is for, or how it is used."""
        return self.phrase.startswith(("is used ", "is designed ", "is for "))

    @property
    def is_meaning(self) -> bool:
        """Whether it quotes a whole definition."""
        return self.phrase.startswith('means "')

    def implies(self, other: "Trait") -> bool:
        """Tell whether this says all that another trait does, as "has a long neck" says "has a neck"."""
        if not other.terms or self.phrase == other.phrase:
            return self.phrase == other.phrase
        if other.ground is Ground.ASSOCIATED:
            return other.terms[-1] in self.terms
        has_same_verb = self.phrase.partition(" ")[0] == other.phrase.partition(" ")[0]
        return self.terms == other.terms or (
            has_same_verb and self.terms[-1:] == other.terms[-1:] and set(other.terms) <= set(self.terms)
        )
