"""Items as the fused model sees them: vectors, evidence, a few traits and neighbours. No label is used here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from lexiscope.core.items import PHYSICAL, Item
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Language
from lexiscope.evidence.sparse import source_matrices, term_matrix
from lexiscope.language.words import normalize, terms_of_word
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.meanings import meanings

NEIGHBORS = 25
SHARPNESS = 10
TRAITS = {
    "frequency": "How common the word is.",
    "senses": "How many senses it has.",
    "sense-count": "How often it was tagged in this sense.",
    "sense-share": "The share of its uses that have this sense.",
    "letters": "How long it is.",
    "inflected": "Whether it is an inflected form.",
    "physical": "Whether it names a physical thing.",
    "noun": "Whether it is a noun.",
    "verb": "Whether it is a verb.",
    "adjective": "Whether it is an adjective.",
}


@dataclass(frozen=True)
class ItemViews:
    """Each matrix has a row for each item."""

    vectors: dict[str, np.ndarray]  # `word:NAME`, `head:NAME` and `gloss:NAME`, for each embedding
    terms: dict[str, csr_array]  # by source: its terms for the item, the rare ones weighing most
    strengths: dict[str, csr_array]  # by source: how strongly it states each term
    own_terms: csr_array  # the item's own words and synonyms
    opposites: csr_array
    categories: csr_array
    traits: np.ndarray

    @classmethod
    def of(cls, items: Sequence[Item], resources: Resources) -> "ItemViews":
        language = resources.language
        heads = [_head(item, language) for item in items]
        views = cls(
            vectors={},
            terms={},
            strengths={},
            own_terms=term_matrix(_own_terms(head, language) for head in heads),
            opposites=term_matrix(map(_opposites, heads)),
            categories=term_matrix({head.sense.category: 1.0} if head.sense else {} for head in heads),
            traits=np.array([_traits(head, language) for head in heads], np.float32),
        )
        for name, embedder in resources.embeddings.items():
            views.vectors[f"word:{name}"] = meanings(embedder, items, resources.language)
            views.vectors[f"head:{name}"] = unit_rows(embedder.words([head.word for head in heads]))
            views.vectors[f"gloss:{name}"] = unit_rows(embedder.glosses(items))
        for name, source in resources.sources.items():
            views.terms[name], views.strengths[name] = source_matrices(source, heads)
        return views

    def centered(self, centers: dict[str, np.ndarray]) -> "ItemViews":
        """Only the vectors that have a centre are kept."""
        return replace(self, vectors={name: unit_rows(self.vectors[name] - own) for name, own in centers.items()})

    def stacked(self, below: "ItemViews") -> "ItemViews":
        return ItemViews(
            {name: np.vstack([own, below.vectors[name]]) for name, own in self.vectors.items()},
            {name: _stacked(own, below.terms[name]) for name, own in self.terms.items()},
            {name: _stacked(own, below.strengths[name]) for name, own in self.strengths.items()},
            _stacked(self.own_terms, below.own_terms),
            _stacked(self.opposites, below.opposites),
            _stacked(self.categories, below.categories),
            np.vstack([self.traits, below.traits]),
        )


@dataclass(frozen=True)
class Neighborhoods:
    """Each item's nearest training items, apart from itself and its word's other senses."""

    weights: csr_array  # item by training item; a row adds up to 1
    closeness: np.ndarray  # the mean and the highest cosine

    @classmethod
    def of(cls, views: ItemViews, known: ItemViews, other_senses: Sequence[Sequence[int]]) -> "Neighborhoods":
        joined, others = (np.nan_to_num(np.hstack(list(own.vectors.values()))) for own in (views, known))
        count = min(NEIGHBORS, len(others) - 1)
        nearest, closeness = np.empty((len(joined), count), np.int32), np.empty((len(joined), count), np.float32)
        for start in range(0, len(joined), 1024):
            block = slice(start, start + 1024)
            cosines = joined[block] @ others.T / len(known.vectors)
            if views is known:
                np.fill_diagonal(cosines[:, start:], -1)
            for own, rows in zip(cosines, other_senses[block], strict=True):
                own[list(rows)] = -1
            nearest[block] = np.argpartition(-cosines, count, axis=1)[:, :count]
            closeness[block] = np.take_along_axis(cosines, nearest[block], axis=1)
        weights = np.exp(SHARPNESS * closeness)
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(len(joined) + 1, dtype=np.int32) * count
        matrix = csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(joined), len(others)))
        return cls(matrix, np.stack([closeness.mean(axis=1), closeness.max(axis=1)], axis=1))

    def stacked(self, below: "Neighborhoods") -> "Neighborhoods":
        return Neighborhoods(_stacked(self.weights, below.weights), np.vstack([self.closeness, below.closeness]))


def _stacked(top: csr_array, bottom: csr_array) -> csr_array:
    return sparse.vstack([top, bottom], format="csr")


def _sense_count(word: str, item: Item, language: Language) -> int:
    """How often a word was tagged in the item's sense."""
    tagged = (pair for entry in language.entries(word) for pair in zip(entry.synsets, entry.counts, strict=True))
    return sum(count for sense, count in tagged if sense == item.sense_name)


def _head(item: Item, language: Language) -> Item:
    """A synset under its most usual word: depository_financial_institution.n.01 is "bank"."""
    if not (item.is_synset and item.sense):
        return item
    words = map(normalize, item.sense.lemmas)
    word = max(words, key=lambda word: np.log1p(_sense_count(word, item, language)) + language.zipf(word) / 2)
    return replace(item, word=word, lemma=word)


def _traits(head: Item, language: Language) -> list[float]:
    entries, pos = language.entries(head.lemma), head.sense.pos if head.sense else None
    in_sense, in_all = _sense_count(head.lemma, head, language), sum(sum(entry.counts) for entry in entries)
    values = {
        "frequency": language.zipf(head.lemma),
        "senses": np.log1p(sum(len(entry.synsets) for entry in entries)),
        "sense-count": np.log1p(in_sense),
        "sense-share": (in_sense + 0.5) / (in_all + 1),
        "letters": np.log1p(len(head.word)),
        "inflected": head.word != head.lemma,
        "physical": bool(head.sense and head.sense.category in PHYSICAL),
        "noun": pos == "n",
        "verb": pos == "v",
        "adjective": pos == "a",
    }
    return [values[trait] for trait in TRAITS]


def _own_terms(head: Item, language: Language) -> dict[str, float]:
    synonyms = head.sense.lemmas if head.sense and head.is_synset else []
    terms = {language.term(word.lower()): 0.4 for word in synonyms if word.isalpha()}
    own = terms_of_word(head.word, language)
    return terms | dict.fromkeys(own, 1 / len(own))


def _opposites(head: Item) -> dict[str, float]:
    links = zip(head.sense.link_relations, head.sense.link_targets, strict=True) if head.sense else ()
    return {name.rsplit(".", 2)[0]: 1.0 for relation, name in links if relation == "Antonym"}
