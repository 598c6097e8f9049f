"""Signals from a model of property norms: would people list the attribute among the word's properties?

A signal is one named input of the model that decides whether an attribute tells two words apart. A term is a content
word in its dictionary form. A property says an attribute if the attribute ends one of its phrases: "has big ears" says
ears, but not big. The group's `origin` is a fitted model of norms (`model`) with the `resources` that it predicts from.
That model has a column for each of its `properties`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence
from lexiscope.evidence.plainness import property_says
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.resources import Fitted, dataset_of
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, WordAndAttribute
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.domain import DomainZone
from lexiscope.tasks.norms.models.fused import FusedNorms

PROBABILITY_FLOOR = 1e-3  # added before the log is taken


class PredictedProperty(NamedTuple):
    """Of the properties that say an attribute, the likeliest one for a word."""

    text: str
    probability: float
    is_in_domain: bool  # the norms were collected on words of this kind; if not, it is never quoted as a reason


class PredictedProperties(SignalGroup[Fitted[FusedNorms], PredictedProperty | None]):
    """One data set's predictions, made without the word's own norms, or None if no property says the attribute."""

    kind = "norms"

    def measure(self, measured: MeasuredPairs) -> list[PredictedProperty | None]:
        pairs = measured.pairs
        model = self.origin.model
        columns_with_term = defaultdict(set)
        terms_of_properties = model.training.wording.term_lists
        for column, terms in enumerate(terms_of_properties):
            for term in terms:
                columns_with_term[term].add(column)
        attributes = {pair.attribute for pair in pairs}
        columns_saying = {attribute: self._columns_saying(attribute, columns_with_term) for attribute in attributes}

        words = dict.fromkeys(word for word, attribute in pairs if columns_saying[attribute])
        norms = self._predict(list(dict.fromkeys(word.canonical for word in words)))  # one spelling for each meaning

        def likeliest(word: Item, columns: Sequence[int]) -> PredictedProperty:
            probabilities, is_in_domain = norms[word.canonical]
            best = max(columns, key=lambda column: probabilities[column])
            return PredictedProperty(property_text(model.properties[best]), float(probabilities[best]), is_in_domain)

        return [
            likeliest(word, columns_saying[attribute]) if columns_saying[attribute] else None
            for word, attribute in pairs
        ]

    def _predict(self, words: Sequence[Item]) -> dict[Item, tuple[np.ndarray, bool]]:
        """Give each word's probabilities, and whether the norms were collected on words of its kind, or nearly so."""
        if not words:
            return {}
        model = self.origin.model
        resources = self.origin.resources
        probabilities = model.predict(words, resources)  # (words, properties)
        are_in_domain = [
            check.zone > DomainZone.OUTSIDE for check in model.check_domain(words, probabilities, resources)
        ]
        return dict(zip(words, zip(probabilities, are_in_domain, strict=True), strict=True))

    def _columns_saying(self, attribute: Item, columns_with_term: Mapping[str, set[int]]) -> list[int]:
        """Find the properties that say the attribute or, if none does, a synonym of an adjective: large for big."""
        # WordNet's satellite adjectives, such as huge, have the part of speech "a" too.
        synonyms = attribute.sense.lemmas if attribute.sense and attribute.sense.pos == "a" else []
        properties = self.origin.model.properties  # names like beh_-_lays_eggs, whose `property_text` is "lays eggs"
        for word in (attribute.word, *synonyms):
            terms = lookup_terms(word, self.language)  # "black stripes" gives black and stripe; never empty
            with_all_terms = set.intersection(*(columns_with_term.get(term, set()) for term in terms))
            columns = [
                column
                for column in sorted(with_all_terms)
                if property_says(property_text(properties[column]), terms, self.language)
            ]
            if columns:
                return columns
        return []

    def signals(self, measurements: Sequence[PredictedProperty | None]) -> Iterator[Signal]:
        probabilities = np.array([predicted.probability if predicted else np.nan for predicted in measurements])
        yield Signal(
            f"log-chance:{self.name}",
            np.log(probabilities + PROBABILITY_FLOOR),
            means="The log of the norms model's probability for the likeliest property that names the attribute.",
        )
        yield Signal(f"root-chance:{self.name}", probabilities**0.5, means="The square root of that probability.")

    def evidence(self, pair: WordAndAttribute, measurement: PredictedProperty | None) -> Evidence:
        assert measurement, "A missing prediction contributes nothing, so it is never cited."
        word = pair.word.text
        quoted = f'"{measurement.text}"'
        return {
            "word": word,
            "source": self.name,
            "text": f"the norms model gives {word} {quoted} a probability of {measurement.probability:.1%}",
            # The group's name is like norms.mcrae, whose data set is mcrae. An explanation quotes the clause.
            "clause": f"people would probably list {quoted} for {word} (predicted from {dataset_of(self.name)})",
        }
