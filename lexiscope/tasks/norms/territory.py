"""Which words a data set's norms can speak for. McRae's are of things, and say nothing of truth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, same_word, take
from lexiscope.core.matrices import unit_rows
from lexiscope.language.common import frequent_words
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.meanings import meanings

EVERYDAY_WORDS, FEWEST_EVERYDAY_WORDS = 1500, 100
PENALTY = 3.0
BROAD_SHARE = 1 / 3  # of everyday words pass for training concepts, in a data set of all kinds of word
USUAL_CATEGORY = 0.02  # a share of the training concepts
# docs/methods.md sets these against held-out precision.
UNUSUAL_CATEGORY_COST = 0.6
INSIDE_FROM, EDGE_FROM = 0.6, 0.15
USUAL_CONFIDENCE, LEAST_CONFIDENCE = 0.5, 0.12
CONFIDENCE_RANKS = 5


class Standing(IntEnum):
    OUTSIDE = 0
    EDGE = 1  # answered, unless another data set has it inside
    INSIDE = 2


class Place(NamedTuple):
    standing: Standing = Standing.INSIDE
    nearest: str | None = None
    distance: float | None = None

    def columns(self) -> dict[str, object]:
        far = None if self.nearest is None else self.standing == Standing.OUTSIDE
        return {"nearest": self.nearest, "distance": self.distance, "far": far}


@dataclass(frozen=True)
class Typicality:
    """A linear regression that gives 1 for the median training concept, and 0 for the median everyday word."""

    weights: np.ndarray
    offset: float
    categories: list[str]  # WordNet's, that are usual among the concepts

    @classmethod
    def of(cls, concepts: Sequence[Item], resources: Resources) -> "Typicality | None":
        """None for concepts of all kinds, which cannot be told from everyday words."""
        words = frequent_words(resources.language)
        everyday = list(map(resources.language.item, words[:: len(words) // EVERYDAY_WORDS + 1]))
        everyday = take(everyday, np.flatnonzero(resources.covers(everyday)))
        if len(everyday) < FEWEST_EVERYDAY_WORDS:
            return None
        sample = take(concepts, ridge.tuning_sample(len(concepts)))
        vectors = _words_and_glosses([*sample, *everyday], resources).astype(float)
        is_concept, inverse = np.arange(len(vectors)) < len(sample), ridge.invert(vectors @ vectors.T, PENALTY)
        held_out = ridge.weights_leaving_out(inverse) @ is_concept
        ours, others = held_out[is_concept], held_out[~is_concept]
        if (others > np.quantile(ours, 0.1)).mean() > BROAD_SHARE:
            return None
        pull, zero, unit = inverse @ is_concept, np.median(others), np.median(ours) - np.median(others)
        counts = Counter(own.sense.category for own in concepts if own.sense)
        usual = sorted(name for name, count in counts.items() if count >= USUAL_CATEGORY * len(concepts))
        return cls(pull @ vectors / unit, float((pull.sum() - zero) / unit), usual)

    def __call__(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        is_unusual = np.array([item.sense is not None and item.sense.category not in self.categories for item in items])
        return _words_and_glosses(items, resources) @ self.weights + self.offset - UNUSUAL_CATEGORY_COST * is_unusual


@dataclass(frozen=True)
class Territory:
    concepts: list[Item]
    anchors: np.ndarray
    typicality: Typicality | None

    @classmethod
    def of(cls, concepts: Sequence[Item], resources: Resources) -> "Territory":
        return cls(list(concepts), _words(concepts, resources), Typicality.of(concepts, resources))

    def places(self, items: Sequence[Item], resources: Resources, chances: np.ndarray | None = None) -> list[Place]:
        """`chances` are the items' predicted probabilities, from a model that gives some."""
        found, trained = [], set(self.concepts)
        standings, other_senses = (
            self._standings(items, resources, chances),
            same_word(items, self.concepts, other_sense_only=True),
        )
        for item, standing, cosines, others in zip(
            items, standings, _words(items, resources) @ self.anchors.T, other_senses, strict=True
        ):
            cosines[others] = -1
            nearest, distance = self.concepts[cosines.argmax()].text, round(max(float(1 - cosines.max()), 0.0), 4)
            found.append(Place(Standing.INSIDE if item in trained else standing, nearest, distance))
        return found

    def _standings(self, items: Sequence[Item], resources: Resources, chances: np.ndarray | None) -> list[Standing]:
        confidence = np.full(len(items), USUAL_CONFIDENCE)
        if chances is not None:
            confidence = np.sort(chances, axis=1)[:, -CONFIDENCE_RANKS:].mean(axis=1)
        if self.typicality is None:
            return [Standing.INSIDE if own >= LEAST_CONFIDENCE else Standing.OUTSIDE for own in confidence]
        fit = self.typicality(items, resources) + confidence - USUAL_CONFIDENCE
        return list(map(Standing, np.digitize(fit, [EDGE_FROM, INSIDE_FROM]).tolist()))


def _words(items: Sequence[Item], resources: Resources) -> np.ndarray:
    parts = [meanings(embedder, items, resources.language) for embedder in resources.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(parts)))


def _words_and_glosses(items: Sequence[Item], resources: Resources) -> np.ndarray:
    glosses = np.hstack([unit_rows(embedder.glosses(items)) for embedder in resources.embeddings.values()])
    return unit_rows(np.hstack([_words(items, resources), unit_rows(np.nan_to_num(glosses))]))
