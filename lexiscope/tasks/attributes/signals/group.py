"""A group of signals with one origin, such as a knowledge source. An explanation reports it as one contribution.

A signal is one named input of the model that decides whether an attribute tells two words apart. A measurement is what
an origin says of one word and one attribute, and a group's signals are computed from it.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import Evidence
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.data import Triple

Origin = TypeVar("Origin")
Measurement = TypeVar("Measurement")


class WordAndAttribute(NamedTuple):
    """Half of a triple: its pivot or its comparison, with its attribute."""

    word: Item
    attribute: Item


class SignalGroup(ABC, Generic[Origin, Measurement]):
    """A way to measure how a word is related to an attribute, and to turn that into signals and into evidence.

    Attributes:
        kind: What its pieces of evidence are called.
        is_factual: Whether it cites a definition, an edge or an image, as opposed to giving a number.
        trust: The factor by which its weights may exceed other groups' for the same penalty.
        name: The name of its origin.
        origin: The source, embedder or model that it consults.
    """

    kind: str
    is_factual = False
    trust = 1.0

    def __init__(self, name: str, origin: Origin, language: Language) -> None:
        self.name = name
        self.origin = origin
        self.language = language

    @property
    def key(self) -> Hashable:
        """What the group has in common with any other that would measure the same."""
        return self.kind, self.name, self.origin

    @abstractmethod
    def measure(self, measured: "MeasuredPairs") -> list[Measurement]:
        """Consult the origin on each of the pairs."""

    @abstractmethod
    def signals(self, measurements: Sequence[Measurement]) -> Iterator[Signal]:
        """Turn the measurements into signals, each with a value for every pair."""

    @abstractmethod
    def evidence(self, pair: WordAndAttribute, measurement: Measurement) -> Evidence:
        """Describe one measurement for the user."""


class MeasuredPairs:
    """Some distinct pairs, with what each group has measured of them. No group measures until it is asked to.

    Attributes:
        pairs: The pairs. A pair's position is its row.
    """

    def __init__(self, pairs: Sequence[WordAndAttribute]) -> None:
        # Indexes are in alphabetical order, so going through the words in that order reads each part of one once.
        self.pairs = sorted(dict.fromkeys(pairs), key=lambda pair: pair.word.lemma)
        self._row_of = {pair: row for row, pair in enumerate(self.pairs)}
        self._measurements: dict[Hashable, list] = {}
        self._signals: dict[Hashable, list[Signal]] = {}

    @classmethod
    def holding(cls, pairs: Sequence[WordAndAttribute], resources: Resources) -> tuple["MeasuredPairs", list[int]]:
        """Give the pairs that were last measured with the resources, or else new ones, and the rows of those wanted.

        Every fold and ablation of a test asks about some of the same pairs, which are therefore measured once.
        """
        latest = resources.memo.get(cls)
        if isinstance(latest, cls):
            with suppress(KeyError):
                return latest, latest._rows_of(pairs)
        new = resources.memo[cls] = cls(pairs)
        return new, new._rows_of(pairs)

    def measurements(self, group: SignalGroup[Origin, Measurement]) -> list[Measurement]:
        """Give a group's measurement of each pair."""
        if group.key not in self._measurements:
            self._measurements[group.key] = group.measure(self)
        return self._measurements[group.key]

    def signals(self, group: SignalGroup) -> list[Signal]:
        """Give a group's signals, each with a value for every pair."""
        if group.key not in self._signals:
            self._signals[group.key] = list(group.signals(self.measurements(group)))
        return self._signals[group.key]

    def _rows_of(self, pairs: Sequence[WordAndAttribute]) -> list[int]:
        return [self._row_of[pair] for pair in pairs]


def halves_of(triples: Sequence[Triple]) -> list[WordAndAttribute]:
    """List each pivot with its attribute, and after them each comparison with its attribute."""
    pivots = [WordAndAttribute(triple.pivot, triple.attribute) for triple in triples]
    return pivots + [WordAndAttribute(triple.comparison, triple.attribute) for triple in triples]
