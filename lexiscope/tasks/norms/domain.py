"""Tell which words a model of norms can speak for: its applicability domain (Netzeva et al. 2005).

McRae's norms are of concrete things, so a model of them gives confident nonsense for "truth". A word is judged by how
typical it is of the training concepts, and by how sure the model is of its best properties. docs/methods.md explains
the thresholds, and benchmarks/coverage.py sets them against held-out precision.

An item is a word resolved to its WordNet sense, if it has one, and a gloss is that sense's definition.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, rows_of_same_word, take
from lexiscope.core.matrices import unit_rows
from lexiscope.language.common import frequent_words
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.senses import sense_vectors

# The regression that tells the training concepts from everyday words.
MAX_EVERYDAY_WORDS = 1500
MIN_EVERYDAY_WORDS = 100
RIDGE_PENALTY = 3.0
# Norms are of all kinds of word if too many everyday words outscore the least typical tenth of their concepts.
ATYPICAL_QUANTILE = 0.1
MAX_CONFUSED_SHARE = 1 / 3

MIN_CATEGORY_SHARE = 0.02  # of the training concepts, for a WordNet category to be usual among them
UNUSUAL_CATEGORY_COST = 0.6  # taken from the typicality of a word in any other category

# A model's confidence in a word is the mean probability of the word's best properties.
N_BEST_PROPERTIES = 5
NEUTRAL_CONFIDENCE = 0.5
MIN_CONFIDENCE = 0.12  # for norms of all kinds of word, where confidence alone decides

# A word's domain score is its typicality, plus the amount by which the confidence exceeds the neutral one.
MIN_SCORE_FOR_EDGE = 0.15
MIN_SCORE_FOR_INSIDE = 0.6

DISTANCE_DECIMALS = 4


class DomainZone(IntEnum):
    """Where a word lies with respect to the applicability domain. Higher is better."""

    OUTSIDE = 0
    EDGE = 1  # the word is answered, unless another data set has it inside
    INSIDE = 2


class DomainCheck(NamedTuple):
    """The result of checking one word against the applicability domain."""

    zone: DomainZone = DomainZone.INSIDE
    nearest: str | None = None  # the nearest training concept, or None if the model has no domain
    distance: float | None = None  # one minus the cosine with it

    def as_columns(self) -> dict[str, object]:
        """Return the result as columns of a query's or an export's row."""
        is_outside = None if self.nearest is None else self.zone == DomainZone.OUTSIDE
        return {"nearest": self.nearest, "distance": self.distance, "far": is_outside}


@dataclass(frozen=True)
class Typicality:
    """A linear score of a word's vectors: 1 for the median training concept, and 0 for the median everyday word."""

    weights: np.ndarray  # on the word's and the gloss's vectors in all embeddings, (n_dimensions,)
    intercept: float
    usual_categories: list[str]  # the WordNet categories that are usual among the training concepts

    @classmethod
    def fit(cls, concepts: Sequence[Item], resources: Resources) -> "Typicality | None":
        """Fit a ridge regression that tells the concepts (1) from everyday words (0).

        Returns:
            None if the concepts cannot be told from everyday words, or if too few of those have a vector.
        """
        everyday_words = _sample_everyday_words(resources)
        if len(everyday_words) < MIN_EVERYDAY_WORDS:
            return None
        sample_rows = ridge.tuning_sample(len(concepts))  # all rows, or a fixed random sample if there are many
        sampled_concepts = take(concepts, sample_rows)
        vectors = _word_and_gloss_vectors([*sampled_concepts, *everyday_words], resources)
        is_concept = np.arange(len(vectors)) < len(sampled_concepts)
        # This is (K + 1 + penalty · I)⁻¹, where the 1 that is added to every cell of K fits the intercept.
        inverse_kernel = ridge.invert_kernel(vectors @ vectors.T, RIDGE_PENALTY)

        # Each word is scored as by a regression that was fitted on all the other words.
        held_out_scores = ridge.leave_one_out_weights(inverse_kernel) @ is_concept
        concept_scores = held_out_scores[is_concept]
        everyday_scores = held_out_scores[~is_concept]
        confused_share = (everyday_scores > np.quantile(concept_scores, ATYPICAL_QUANTILE)).mean()
        if confused_share > MAX_CONFUSED_SHARE:
            return None

        # With a linear kernel, the dual coefficients give the weights and the intercept. Rescale those to the medians.
        dual_coefficients = inverse_kernel @ is_concept
        everyday_median = np.median(everyday_scores)
        gap_between_medians = np.median(concept_scores) - everyday_median
        weights = dual_coefficients @ vectors / gap_between_medians
        intercept = float((dual_coefficients.sum() - everyday_median) / gap_between_medians)
        return cls(weights, intercept, _usual_categories(concepts))

    def score(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """Return each item's typicality, less a cost if its WordNet category is unusual, in the shape (n_items,)."""
        is_unusual = np.array(
            [item.sense is not None and item.sense.category not in self.usual_categories for item in items]
        )
        by_vectors = _word_and_gloss_vectors(items, resources) @ self.weights + self.intercept
        return by_vectors - UNUSUAL_CATEGORY_COST * is_unusual


@dataclass(frozen=True)
class ApplicabilityDomain:
    """The applicability domain of a model: the words that are enough like its training concepts."""

    concepts: list[Item]
    concept_vectors: np.ndarray  # the concepts' unit vectors, joined over all embeddings, (n_concepts, n_dimensions)
    typicality: Typicality | None  # None for norms of all kinds of word

    @classmethod
    def fit(cls, concepts: Sequence[Item], resources: Resources) -> "ApplicabilityDomain":
        """Fit the domain to the training concepts."""
        return cls(list(concepts), _word_vectors(concepts, resources), Typicality.fit(concepts, resources))

    def check(
        self, items: Sequence[Item], resources: Resources, probabilities: np.ndarray | None = None
    ) -> list[DomainCheck]:
        """Check each item against the domain, and find its nearest training concept.

        A training concept is always inside. Another sense of the item's word never counts as its nearest concept.

        Args:
            items: The words to check.
            resources: The same as the domain was fitted with.
            probabilities: The model's predictions, of shape (n_items, n_properties), if they are probabilities.
        """
        zones = self._zones(items, resources, probabilities)
        training_concepts = set(self.concepts)
        cosines = _word_vectors(items, resources) @ self.concept_vectors.T
        # `other_senses` are the positions of the concepts with the item's word but not its meaning.
        for row, other_senses in enumerate(rows_of_same_word(items, self.concepts, other_sense_only=True)):
            cosines[row, other_senses] = -1  # the lowest cosine

        checks = []
        for item, zone, item_cosines in zip(items, zones, cosines, strict=True):
            if item in training_concepts:
                zone = DomainZone.INSIDE
            nearest = self.concepts[item_cosines.argmax()]
            distance = max(float(1 - item_cosines.max()), 0.0)
            checks.append(DomainCheck(zone, nearest.text, round(distance, DISTANCE_DECIMALS)))
        return checks

    def _zones(self, items: Sequence[Item], resources: Resources, probabilities: np.ndarray | None) -> list[DomainZone]:
        """Judge each item to be outside the domain, on its edge or inside it."""
        if probabilities is None:
            confidences = np.full(len(items), NEUTRAL_CONFIDENCE)
        else:
            confidences = np.sort(probabilities, axis=1)[:, -N_BEST_PROPERTIES:].mean(axis=1)
        if self.typicality is None:
            return [
                DomainZone.INSIDE if confidence >= MIN_CONFIDENCE else DomainZone.OUTSIDE for confidence in confidences
            ]
        domain_scores = self.typicality.score(items, resources) + confidences - NEUTRAL_CONFIDENCE
        thresholds_reached = np.digitize(domain_scores, [MIN_SCORE_FOR_EDGE, MIN_SCORE_FOR_INSIDE])
        return [DomainZone(count) for count in thresholds_reached.tolist()]


def _sample_everyday_words(resources: Resources) -> list[Item]:
    """Take evenly spaced words from the language's frequent ones, and keep those that have a vector."""
    words = frequent_words(resources.language)
    stride = len(words) // MAX_EVERYDAY_WORDS + 1
    sample = [resources.language.item(word) for word in words[::stride]]
    has_vector = resources.covers(sample)
    return take(sample, np.flatnonzero(has_vector))


def _usual_categories(concepts: Sequence[Item]) -> list[str]:
    """List the WordNet categories, such as noun.animal, that more than a few of the concepts have."""
    counts = Counter(concept.sense.category for concept in concepts if concept.sense)
    return sorted(category for category, count in counts.items() if count >= MIN_CATEGORY_SHARE * len(concepts))


def _word_vectors(items: Sequence[Item], resources: Resources) -> np.ndarray:
    """Join each item's vectors in all embeddings into one unit vector, with zeros where an embedding lacks it."""
    # Each is (n_items, n_dimensions): unit vectors for the senses that are meant, with NaN for an unknown word.
    by_embedding = [sense_vectors(embedder, items, resources.language) for embedder in resources.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(by_embedding)))


def _word_and_gloss_vectors(items: Sequence[Item], resources: Resources) -> np.ndarray:
    """Join each item's word vectors and its definition's vectors, with equal weight, into one unit vector."""
    by_embedding = [unit_rows(embedder.embed_glosses(items)) for embedder in resources.embeddings.values()]
    gloss_vectors = unit_rows(np.nan_to_num(np.hstack(by_embedding)))
    return unit_rows(np.hstack([_word_vectors(items, resources), gloss_vectors]))
