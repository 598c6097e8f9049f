"""Signals from a model of truth: would people judge the attribute true of the word?

A signal is one named input of the model that decides whether an attribute tells two words apart. An attribute is a bare
word, which the model of truth reads as a predicate: "legs" as "has legs". That reading may not be the one that is
meant, so the judged predicates that say the attribute are asked about too, such as "lives in water" for "water".
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import nan
from typing import NamedTuple

import numpy as np
from more_itertools import split_into

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence
from lexiscope.evidence.plainness import property_says
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.resources import Fitted
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, WordAndAttribute
from lexiscope.tasks.verification.model import Pairs, VerificationModel
from lexiscope.tasks.verification.predicates import Predicate, parse_predicate

SMOOTHING = 0.01  # added to a probability and to its complement before the log of their ratio is taken
MOST_RELATED = 8  # predicates for one attribute; the shortest are taken


class PredictedTruth(NamedTuple):
    """How likely an attribute is to be true of a word."""

    phrase: str  # the attribute as it was read
    probability: float
    is_judged: bool  # people judged it for other words, so the probability is far more accurate
    of_related: float  # the highest probability of the judged predicates that say the attribute, or NaN


class PredictedTruths(SignalGroup[Fitted[VerificationModel], PredictedTruth | None]):
    """Predictions made without the word's own judgements, or None for a word unlike those that people judged."""

    kind = "truth"
    trust = 0.5  # the judgements restate many of the triples that it learns from, which makes them seem too good

    def measure(self, measured: MeasuredPairs) -> list[PredictedTruth | None]:
        model = self.origin.model
        words = dict.fromkeys(word for word, _ in measured.pairs)
        row_of = {word: row for row, word in enumerate(word for word in words if model.speaks_for(word, self.language))}
        pairs = [pair for pair in measured.pairs if pair.word in row_of]
        if not pairs:
            return [None] * len(measured.pairs)
        readings = {attribute: self._readings(attribute) for attribute in {pair.attribute: None for pair in pairs}}
        column_of: dict[Predicate, int] = {}
        columns = [column_of.setdefault(each, len(column_of)) for pair in pairs for each in readings[pair.attribute]]
        counts = [len(readings[pair.attribute]) for pair in pairs]
        rows = np.repeat([row_of[pair.word] for pair in pairs], counts)
        asked = Pairs([word.canonical for word in row_of], list(column_of), rows, np.array(columns))
        probabilities = model.predict(asked, self.origin.resources).probabilities.tolist()

        truths = {}
        for pair, (probability, *of_related) in zip(pairs, split_into(probabilities, counts), strict=True):
            reading = readings[pair.attribute][0]
            is_judged = reading.key in model.judged.columns_by_key and not reading.is_negated
            truths[pair] = PredictedTruth(reading.phrase, probability, is_judged, max(of_related, default=nan))
        return list(map(truths.get, measured.pairs))

    def _readings(self, attribute: Item) -> list[Predicate]:
        """List the attribute's own reading, and then the judged predicates that say it."""
        terms = lookup_terms(attribute.word, self.language)
        saying = [
            each for each in self._judged_by_term.get(terms[0], ()) if property_says(each.text, terms, self.language)
        ]
        reading = parse_predicate(attribute.word, self.language, self.origin.model.judged.columns_by_key)
        return [reading, *sorted(saying, key=lambda predicate: len(predicate.text))[:MOST_RELATED]]

    @cached_property
    def _judged_by_term(self) -> dict[str, list[Predicate]]:
        judged = self.origin.model.judged
        by_term = defaultdict(list)
        for first_column, *_ in judged.columns_by_key.values():
            predicate = replace(judged.predicates[first_column], is_negated=False)
            for term in self.language.terms(predicate.text):
                by_term[term].append(predicate)
        return by_term

    def signals(self, measurements: Sequence[PredictedTruth | None]) -> Iterator[Signal]:
        values = np.array([truth[1:] if truth else (nan, False, nan) for truth in measurements], float)
        probabilities, is_judged, of_related = values.T
        of_judged = np.where(is_judged, probabilities, nan)
        of_new = np.where(is_judged, nan, probabilities)
        yield Signal("truth", of_judged, means="The probability that it is true, if people judged it for other words.")
        yield Signal("truth-odds", _log_odds(of_judged), means="The log-odds of that.")
        yield Signal("new-truth", of_new, means="That probability for an attribute that nobody judged.")
        yield Signal("new-truth-odds", _log_odds(of_new), means="The log-odds of that.")
        yield Signal(
            "related-truth", of_related, means="That of the likeliest judged property that names the attribute."
        )
        yield Signal("related-truth-odds", _log_odds(of_related), means="The log-odds of that.")

    def evidence(self, pair: WordAndAttribute, measurement: PredictedTruth | None) -> Evidence:
        assert measurement, "A missing prediction contributes nothing, so it is never cited."
        word = pair.word.text
        quoted = f'"{measurement.phrase}"'
        return {
            "word": word,
            "source": self.name,
            "text": f"the model of truth gives {word} {quoted} a probability of {measurement.probability:.1%}",
            "clause": f"people would probably judge {quoted} true of {word}",
        }


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    return np.log((probabilities + SMOOTHING) / (1 - probabilities + SMOOTHING))
