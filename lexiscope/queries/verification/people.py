"""What people said of whether a property is true of a word: in judgements of that, and in the properties they listed.

An item is a word resolved to its sense. A predicate is a property as parsed from its wording, and all wordings of one
property share a key. Everything here is about a predicate's affirmative.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexiscope.core.protocols import Language
from lexiscope.evidence.plainness import property_says
from lexiscope.queries.norms.testimony import Statement, Testimony
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE, MOST_TRUTH_OF_FALSE
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.predicates import Predicate


class Said(NamedTuple):
    """All that people said of one word and one property."""

    judgements: dict[str, float]  # by data set, from 0 for false to 1 for true
    affirmation: Statement | None  # a listed property that says it
    denial: Statement | None  # one that rules it out

    @property
    def truth(self) -> float | None:
        """The mean of the judgements, or else 1 if people listed the property and 0 if they denied it."""
        if self.judgements:
            return sum(self.judgements.values()) / len(self.judgements)
        return 1.0 if self.affirmation else 0.0 if self.denial else None

    @property
    def judged_sign(self) -> int:
        """By the judgements alone: 1 for true, -1 for false, and 0 if there are none or they leave it open."""
        if not self.judgements or self.truth is None:
            return 0
        return (self.truth >= LEAST_TRUTH_OF_TRUE) - (self.truth <= MOST_TRUTH_OF_FALSE)

    @property
    def sign(self) -> int:
        """By all that people said: 1 for true, -1 for false, and 0 if they contradict each other or leave it open."""
        listed_sign = 1 if self.affirmation else -1 if self.denial else 0
        return int(np.sign(self.judged_sign + listed_sign))


@dataclass(frozen=True)
class WordOpinions:
    """What people said of one item.

    Attributes:
        judged: The run's judgements.
        rows: Those of their concepts that are the item.
        datasets: Those of their data sets that may be quoted as people's.
        testimony: What people listed for the item in the run's norms.
        parse: Parses a property's wording.
        language: The run's language.
    """

    judged: JudgedGrid
    rows: list[int]
    datasets: Container[str]
    testimony: Testimony
    parse: Callable[[str], Predicate]
    language: Language

    def on(self, predicate: Predicate) -> Said | None:
        """Gather what people said of a property, or give None if they said nothing."""
        said = Said(self._judgements_of(predicate), *self._listed_for_and_against(predicate))
        return said if any(said) else None

    def _judgements_of(self, predicate: Predicate) -> dict[str, float]:
        by_dataset: dict[str, list[float]] = {}
        for column in self.judged.columns_by_key.get(predicate.key, ()):
            dataset = self.judged.properties[column].dataset
            for truth in self.judged.truth[self.rows, column].tolist():
                if dataset in self.datasets and not np.isnan(truth):
                    by_dataset.setdefault(dataset, []).append(truth)
        return {dataset: sum(values) / len(values) for dataset, values in by_dataset.items()}

    def _listed_for_and_against(self, predicate: Predicate) -> tuple[Statement | None, Statement | None]:
        if not self.testimony.listings:
            return None, None
        if statement := self._phrases_by_key.get(predicate.key):
            return (None, statement) if self.parse(statement.text).is_negated else (statement, None)
        if statement := self._more_specific(predicate) or self._single_words.get(self.language.term(predicate.text)):
            return statement, None
        denial = self.testimony.denial_of(predicate.phrase)
        return None, denial if denial and denial in self._phrases_by_key.values() else None

    def _more_specific(self, predicate: Predicate) -> Statement | None:
        """Find a listed part that is one of the kind asked about, as "has a long neck" is for "has a neck"."""
        if not predicate.key.startswith("has "):
            return None
        terms = self.language.terms(predicate.text)
        for key, statement in self._phrases_by_key.items():
            if key.startswith("has ") and terms and property_says(statement.text, terms, self.language):
                return statement
        return None

    @cached_property
    def _phrases_by_key(self) -> dict[str, Statement]:
        """The listed properties of the norms that are in phrases. The commonest stands for each key."""
        in_phrases = {
            dataset
            for dataset, listing in self.testimony.listings.items()
            if not all(name.isalpha() for name in listing.frequencies)
        }
        statements = [statement for statement in self.testimony.statements if statement.dataset in in_phrases]
        return {self.parse(statement.text).key: statement for statement in reversed(statements)}

    @cached_property
    def _single_words(self) -> dict[str, Statement]:
        """The listed words, by their terms. They do not say how they apply, so they answer only for the bare word."""
        return {
            self.language.term(statement.text): statement
            for statement in self.testimony.statements
            if statement.name.isalpha() and not statement.is_opposite
        }
