"""Check many properties of many words at once, against people's judgements and the run's model of truth.

An *item* is a word resolved to its sense, and a *wording* is a property in plain words.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from math import isnan
from typing import NamedTuple

import numpy as np
from more_itertools import flatten, split_into

from lexiscope.core.items import Item
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.run import Run
from lexiscope.queries.verification.verifier import ROUGHLY_TRANSLATED, TASK, Verifier
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE, MOST_TRUTH_OF_FALSE
from lexiscope.tasks.verification.model import MOST_PROBABILITY_OF_NO, Pairs
from lexiscope.tasks.verification.predicates import PRONOUNS, Predicate

MOST_BASE_RATE = 0.18  # a judged property that is true of more things than this says little of any
# Raters' questions with alternatives, comparisons or occasions ("is eaten in summer") read badly as properties.
AWKWARD = re.compile(r"[/(]|\b(?:it|than|some|when)\b|^is \w+ (?:in|during) ")


class Truth(NamedTuple):
    """What is known of whether one property is true of one item."""

    probability: float  # the model's
    judgement: float | None  # people's, from 0 to 1

    @property
    def is_peoples(self) -> bool:
        """Whether people judged it, and clearly."""
        return self.judgement is not None and not MOST_TRUTH_OF_FALSE < self.judgement < LEAST_TRUTH_OF_TRUE

    @property
    def best(self) -> float:
        """People's judgement where it is clear. One that is not pulls the model's probability halfway to itself."""
        if self.judgement is None:
            return self.probability
        return round(self.judgement) if self.is_peoples else (self.judgement + self.probability) / 2


class TruthChecker:
    """Asks a run's verifier about lists of properties. With `predicted`, it ignores what people said of the items."""

    def __init__(self, run: Run, *, predicted: bool) -> None:
        self.verifier = Verifier.of(run, ModelChoice(), predicted=predicted)
        self._predicted = predicted
        self._language = run.language
        self._judged = self.verifier.final.model.judged
        self._records = {record.name: record for record in run.manifest.datasets if record.role == TASK}
        self._is_peoples = np.array(
            [not self._records[each.dataset].model_labelled for each in self._judged.properties]
        )

    @classmethod
    def of(cls, run: Run, *, predicted: bool) -> "TruthChecker | None":
        """Open a run's checker, if it has a model of truth."""
        return cls(run, predicted=predicted) if Verifier.is_in(run) else None

    @cached_property
    def telling_properties(self) -> dict[str, float]:
        """The judged properties that are well worded and true of few things, as phrases with their base rates."""
        by_key: dict[str, tuple[str, float]] = {}
        for judged, base_rate in zip(self._judged.properties, self._judged.base_rates.tolist(), strict=True):
            phrase = judged.predicate.phrase
            is_plain = phrase.split()[0] not in PRONOUNS and not AWKWARD.search(phrase)
            is_quotable = self._records[judged.dataset].format != ROUGHLY_TRANSLATED
            if is_plain and is_quotable and base_rate <= MOST_BASE_RATE and self.verifier.is_judged(phrase):
                by_key.setdefault(judged.predicate.key, (phrase, base_rate))
        return dict(by_key.values())

    def base_rate(self, wording: str) -> float | None:
        """Give the share of all judged things that have a property, if people judged it."""
        columns = self._judged.columns_by_key.get(self.verifier.parse(wording).key)
        return None if columns is None else float(self._shares_of_all_things[columns].max())

    @cached_property
    def _shares_of_all_things(self) -> np.ndarray:
        """Each judged property's base rate. One that was only asked of animals is taken to be false of the rest."""
        is_judged = ~np.isnan(self._judged.truth)
        datasets = np.array([judged.dataset for judged in self._judged.properties])
        sizes = {name: is_judged[:, datasets == name].any(axis=1).sum() for name in set(datasets)}
        return np.nansum(self._judged.truth, axis=0) / [sizes[name] for name in datasets]

    def is_quick(self, wording: str, *, is_stored: bool) -> bool:
        """Tell whether a property can be checked without an encoder, given whether its own vector `is_stored`."""
        return self.verifier.is_judged(wording) or (is_stored and self.verifier.parse(wording).text == wording)

    def is_doubtful(self, wording: str, truth: Truth) -> bool:
        """Tell whether a guess is probably false. Of a property that nobody judged, the model must be sure of that."""
        return truth.best < 0.5 if self.verifier.is_judged(wording) else truth.best <= MOST_PROBABILITY_OF_NO

    def datasets_judging(self, item: Item, wording: str) -> str:
        """Name the data sets in which people judged a property of an item."""
        said = self.verifier.said(item, wording)
        return ", ".join(said.judgements if said else ())

    def check(self, items: Sequence[Item], wordings: Sequence[Iterable[str]]) -> list[dict[str, Truth]]:
        """Check each item's wordings. An item that the judgements cannot speak for gets no results."""
        if not items:
            return []
        items = [item.canonical for item in items]
        are_covered = self.verifier.final.resources.covers(items)
        asked = [
            list(dict.fromkeys(of_item)) if is_covered and self.verifier.speaks_for(item) else []
            for item, is_covered, of_item in zip(items, are_covered, wordings, strict=True)
        ]
        column_of = {wording: column for column, wording in enumerate(dict.fromkeys(flatten(asked)))}
        if not column_of:
            return [{} for _ in items]
        counts = [len(of_item) for of_item in asked if of_item]
        pairs = Pairs(
            items=list(compress(items, asked)),
            predicates=list(map(self.verifier.parse, column_of)),
            rows=np.repeat(np.arange(len(counts)), counts),
            columns=np.array([column_of[wording] for wording in flatten(asked)]),
        )
        final = self.verifier.final
        predicted = final.model.predict(pairs, final.resources, use_other_judgements=not self._predicted)
        judgements = self._judgements(pairs.items, pairs.predicates)[pairs.rows, pairs.columns]
        known_judgements = (None if isnan(judgement) else judgement for judgement in judgements.tolist())
        truths = map(Truth, predicted.probabilities.tolist(), known_judgements)
        by_item = split_into(truths, map(len, asked))
        return [dict(zip(of_item, its_truths, strict=True)) for of_item, its_truths in zip(asked, by_item, strict=True)]

    def _judgements(self, items: Sequence[Item], predicates: Sequence[Predicate]) -> np.ndarray:
        """Give people's mean judgement of each item and predicate as it is worded, or NaN, in (items, predicates)."""
        means = np.full((len(items), len(predicates)), np.nan)
        same_property = self._judged.same_property(predicates)
        for item_means, item in zip(means, items, strict=True):
            if not self._predicted and (rows := self._judged.rows_meant_by(item, self._language)):
                truth = np.where(self._is_peoples, self._judged.truth[rows], np.nan)
                counts = same_property @ (~np.isnan(truth)).sum(axis=0)
                np.divide(same_property @ np.nansum(truth, axis=0), counts, out=item_means, where=counts > 0)
        return np.where([predicate.is_negated for predicate in predicates], 1 - means, means)
