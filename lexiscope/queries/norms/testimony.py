"""What people listed for a word in its sense, in all of a run's norms, and what they thereby denied of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.plainness import property_says
from lexiscope.language.lemmas import NEGATED_PHRASE
from lexiscope.language.words import lookup_terms
from lexiscope.queries.norms.denials import Denials
from lexiscope.queries.norms.human_norms import HumanNorms, Listing
from lexiscope.queries.norms.opposites import Opposites
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.data import property_text


class Statement(NamedTuple):
    """One property that people listed for a concept."""

    dataset: str
    name: str  # as the data set spells it
    text: str  # in plain words
    frequency: float  # how many people listed it
    is_opposite: bool  # it is a single word that stands for its own negation, as "danger" does for safe


class Verdict(NamedTuple):
    """Whether a concept has an attribute, according to people."""

    holds: bool
    statement: Statement  # that says or denies it


class Testimony:
    """All that people said of an item, which is a word in one sense.

    Attributes:
        listings: By the name of each data set that has the item, what people listed there. It may be empty.
    """

    def __init__(self, item: Item, listings: Mapping[str, Listing], language: Language) -> None:
        self.listings = listings
        self._language = language
        self._opposites = Opposites(item, language)

    @classmethod
    def of(cls, item: Item, run: Run) -> "Testimony":
        """Look an item up in each of a run's norms."""
        listings = {dataset: HumanNorms.of(run, dataset).listing(item) for dataset in run.dataset_names("norms")}
        return cls(item, {dataset: listing for dataset, listing in listings.items() if listing}, run.language)

    @cached_property
    def statements(self) -> list[Statement]:
        """The listed properties of each data set in turn, the commonest first."""
        return [
            Statement(dataset, name, property_text(name), frequency, self.is_opposite(name))
            for dataset, listing in self.listings.items()
            for name, frequency in listing.frequencies.items()
        ]

    def is_opposite(self, name: str) -> bool:
        """Say whether a property of one word stands for its negation.

        The dictionary may show that. So may other norms, where people listed "fly" in one and "cannot fly" in another.
        """
        if not name.isalpha():
            return False
        is_listed = any(name in listing.frequencies for listing in self.listings.values())
        return name in self._opposites or (is_listed and self._negations.denial_of(name) is not None)

    def denial_of(self, text: str) -> Statement | None:
        """Find the listed property that denies one in plain words, as "cannot fly" denies "flies"."""
        if listed := self._by_text.get(text):  # where people disagreed, what some of them listed stands
            return listed if listed.is_opposite else None
        denial = self._denials.denial_of(text) if self.listings else None
        return self._by_text[denial] if denial else None

    def rules_out(self, name: str) -> bool:
        """Say whether the item lacks a property, since people denied it or it stands for its own negation."""
        return self.is_opposite(name) or (bool(self.listings) and self.denial_of(property_text(name)) is not None)

    def verdict(self, attribute: str) -> Verdict | None:
        """Say whether people affirmed or denied an attribute such as "hump", or give None if they did neither."""
        terms = lookup_terms(attribute, self._language)
        saying = [statement for statement in self.statements if property_says(statement.text, terms, self._language)]
        if affirming := _first_affirming(saying):
            return Verdict(holds=True, statement=affirming)
        denial = self._by_text.get(self._denials.denial_of(attribute) or "") or next(iter(saying), None)
        return Verdict(holds=False, statement=denial) if denial else None

    @cached_property
    def _by_text(self) -> dict[str, Statement]:
        return {statement.text: statement for statement in reversed(self.statements)}

    @cached_property
    def _negations(self) -> Denials:
        texts = [property_text(name) for listing in self.listings.values() for name in listing.frequencies]
        return Denials(list(filter(NEGATED_PHRASE.search, texts)), self._language)

    @cached_property
    def _denials(self) -> Denials:
        return Denials([statement.text for statement in self.statements if not statement.is_opposite], self._language)


def _first_affirming(statements: Sequence[Statement]) -> Statement | None:
    return next((statement for statement in statements if not statement.is_opposite), None)
