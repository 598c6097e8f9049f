"""Propose a word's traits from property norms: what people listed, and what a model expects them to.

A *phrase* is a property worded so that it can follow a subject, and a *term* is a content word in its dictionary form.
Some norms keep only single words, such as "desert" for cactus, which are called *roots* here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.testimony import Statement, Testimony
from lexiscope.queries.traits.grammar import as_phrase
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.model import NormsModel

LEAST_PROBABILITY_OF_GUESS = 0.1  # that people would list it
NAMES_CACHED = 2**14
WORDINGS_PER_ROOT = 3
SHORTEST_STEM = 4  # letters
ADJECTIVE_ENDING = re.compile(r"(?:l?y|al|ic|ed|ful|ous)$")
EXAMPLE = re.compile(r"eg_(?:-_)?")  # opens a name such as eg_-_cheddar, which is an instance and no property
CUT_ENDINGS = ("al", "er", "ic", "ion", "ity")
LEAST_ZIPF_GAIN = 0.6
SALIENCE_OF_ASSOCIATION = 0.35


def listing_clause(word: Item, statement: Statement) -> str:
    """Say who listed a property for a word."""
    frequency = statement.frequency
    people = f"{frequency:.0f} people" if frequency > 1 and frequency.is_integer() else "people"
    manner = "as the opposite of" if statement.is_opposite else "for"
    return f'{people} listed "{statement.text}" {manner} {word.text} ({statement.dataset})'


def plain_text(name: str) -> str:
    """Write a property's name in plain words."""
    text = EXAMPLE.sub("such as ", name, count=1) if EXAMPLE.match(name) else name
    return property_text(text) if "_" in name else text


def stems(term: str) -> set[str]:
    """Give the roots that may stand for a term: prickly, and prick."""
    stem = ADJECTIVE_ENDING.sub("", term)
    return {term, stem, f"{stem}e"} if len(stem) >= SHORTEST_STEM else {term}


class NormsProposer:
    """Makes traits of the properties of a run's norms."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._wording = lru_cache(maxsize=NAMES_CACHED)(self._phrase_and_terms)
        self._indexes: dict[str, _RootIndex] = {}

    def _phrase_and_terms(self, name: str) -> tuple[str, tuple[str, ...]]:
        text = plain_text(name)
        is_worded = self._language.code != "en" or EXAMPLE.match(name)
        return text if is_worded else as_phrase(text), tuple(self._language.terms(text))

    def trait(self, name: str, ground: Ground, because: str) -> Trait:
        """Make a trait of a property of some norms that are in phrases."""
        return Trait(name, *self._wording(name), ground, "human" if ground is Ground.LISTED else "predicted", because)

    def listed(self, item: Item, testimony: Testimony, in_phrases: set[str]) -> Iterator[Trait]:
        """Yield what people listed for an item, in the order of its testimony. Only some data sets are `in_phrases`."""
        for statement in testimony.statements:
            because = listing_clause(item, statement)
            share = statement.frequency / max(testimony.listings[statement.dataset].frequencies.values())
            if statement.dataset in in_phrases:
                trait = self.trait(statement.name, Ground.LISTED, because)
            elif statement.is_opposite:
                continue
            else:
                trait = self._association(statement.text, because, SALIENCE_OF_ASSOCIATION * share)
            trait.frequency = statement.frequency
            trait.share = share
            yield trait

    def model_labelled(self, item: Item, norms: HumanNorms) -> Iterator[Trait]:
        """Yield the properties that a language model wrote for an item. They count as a knowledge source's facts do."""
        frequencies = norms.model_labels(item)
        for name, frequency in frequencies.items():
            trait = self.trait(
                name, Ground.GUESS, f'the norms list "{plain_text(name)}" for {item.text} ({norms.dataset})'
            )
            yield replace(trait, source="evidence", salience=frequency / max(frequencies.values()))

    def _association(self, root: str, because: str, salience: float) -> Trait:
        """Make a trait of a root that people listed."""
        phrase = f'is associated with "{self._whole_word(root)}"' if self._language.code == "en" else root
        return Trait(phrase, phrase, (self._language.term(root),), Ground.ASSOCIATED, "human", because, salience)

    def _whole_word(self, root: str) -> str:
        """Restore an ending that the norms seem to have cut off, as from medical: it makes a far commoner word."""
        if len(root) <= SHORTEST_STEM:
            return root
        zipf = self._language.stored_zipf
        commonest = max((root.removesuffix("e") + ending for ending in CUT_ENDINGS), key=zipf)
        return commonest if zipf(commonest) >= zipf(root) + LEAST_ZIPF_GAIN else root

    def guessed(self, prediction: Prediction, roots: list[str]) -> Iterator[Trait]:
        """Yield a model's likely properties, and its likeliest ways to word each of some roots."""
        model = prediction.final.model
        # Norms that do not cover a word have no guesses for it, but can still word its roots.
        scores = np.zeros(len(model.properties)) if prediction.scores is None else prediction.scores
        columns = np.flatnonzero(scores >= LEAST_PROBABILITY_OF_GUESS).tolist()
        index = self._indexes.setdefault(prediction.dataset, _RootIndex(model, self._language))
        for root in roots:
            columns += sorted(index.columns.get(root, ()), key=lambda column: -scores[column])[:WORDINGS_PER_ROOT]
        for column in dict.fromkeys(columns):
            name = str(model.properties[column])
            if not (EXAMPLE.match(name) or plain_text(name).startswith("like ")):
                because = f'people would probably list "{plain_text(name)}" (predicted from {prediction.dataset})'
                trait = self.trait(name, Ground.GUESS, because)
                trait.salience = min(max(float(scores[column]), 0), 1)
                yield trait


class _RootIndex:
    """A model's properties of one term, by the roots that may stand for it."""

    def __init__(self, model: NormsModel, language: Language) -> None:
        self._model = model
        self._language = language

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        columns = defaultdict(list)
        for column, name in enumerate(self._model.properties.tolist()):
            terms = self._language.terms(property_text(name))
            if len(terms) == 1:
                for stem in stems(terms[0]):
                    columns[stem].append(column)
        return columns
