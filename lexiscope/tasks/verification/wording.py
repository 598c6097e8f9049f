"""Match concepts with the wording of properties, without using any judgement.

A dictionary that mentions wood in defining "table" suggests that a table is made of wood. So does a vector for "table"
that is close to that for "made of wood". A term is a word in the one form that all its inflections share, and a view is
one description of a concept, such as its word's vector in one embedding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce
from scipy.sparse import csr_array

from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.evidence.sparse import term_matrix
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.products import InvertedIndex
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.views import embedding_of
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.verification.predicates import Predicate

COMMONEST_ZIPF = 7.0  # a term weighs by how far its frequency lies below this
RAREST_ZIPF = 2.0  # rarer terms count as this frequent


class Matches(NamedTuple):
    """How well some concepts match the wording of some properties. Each matrix is (concepts, properties)."""

    cosine: np.ndarray  # the mean over all views of embeddings
    evidence: np.ndarray  # the log of one plus the sum of all sources' strengths for the property's terms


@dataclass(frozen=True)
class Wordings:
    """Some properties as vectors and as terms. Each matrix has a row for each property."""

    vectors: dict[str, np.ndarray]  # by embedding: centred unit vectors, or zeros
    term_weights: csr_array  # which sum to 1 in each row, and favour rare terms
    term_counts: np.ndarray
    rarest_zipfs: np.ndarray  # the frequency of each property's rarest term

    @classmethod
    def of(cls, predicates: Sequence[Predicate], vectors: dict[str, np.ndarray], resources: Resources) -> "Wordings":
        language = resources.language
        bags = []
        rarest_zipfs = []
        for predicate in predicates:
            terms = lookup_terms(predicate.text, language)
            zipfs = np.clip([language.stored_zipf(term) for term in terms], RAREST_ZIPF, COMMONEST_ZIPF - 1)
            rarities = (COMMONEST_ZIPF - zipfs) ** 2
            bags.append(dict(zip(terms, (rarities / rarities.sum()).tolist(), strict=True)))
            rarest_zipfs.append(zipfs.min())
        term_counts = np.array([len(bag) for bag in bags], np.float32)
        return cls(vectors, term_matrix(bags), term_counts, np.array(rarest_zipfs, np.float32))

    def __getitem__(self, rows: np.ndarray) -> "Wordings":
        vectors = {embedding: matrix[rows] for embedding, matrix in self.vectors.items()}
        return Wordings(vectors, self.term_weights[rows], self.term_counts[rows], self.rarest_zipfs[rows])

    def matches(self, concepts: ConceptViews) -> Matches:
        """Match every concept with every property."""
        by_embedding = map_reduce(concepts.vectors, embedding_of, lambda view: np.nan_to_num(concepts.vectors[view]))
        concept_vectors = np.hstack([sum(by_embedding[name]) for name in self.vectors]) / len(concepts.vectors)
        cosine = concept_vectors @ np.hstack(list(self.vectors.values())).T
        if not concepts.term_strengths:
            return Matches(cosine, np.zeros_like(cosine))
        return Matches(cosine, np.log1p(InvertedIndex(self.term_weights).products_with(summed_strengths(concepts))))


class DescribedProperties(NamedTuple):
    """Some properties, by their wording and by how it matches each judged concept."""

    wordings: Wordings
    matches: Matches

    def at(self, columns: np.ndarray) -> "DescribedProperties":
        return DescribedProperties(self.wordings[columns], Matches(*(matrix[:, columns] for matrix in self.matches)))


@dataclass(frozen=True)
class WordingSpace:
    """The mean vector of the judged properties' wordings in each embedding, around which all wordings are placed."""

    centers: dict[str, np.ndarray]

    @classmethod
    def of(cls, predicates: Sequence[Predicate], resources: Resources) -> "WordingSpace":
        return cls({name: mean_row(matrix) for name, matrix in text_vectors(predicates, resources).items()})

    def describe(
        self, predicates: Sequence[Predicate], concepts: ConceptViews, resources: Resources
    ) -> DescribedProperties:
        """Embed and analyse some predicates, and match them with the judged concepts."""
        vectors = {
            name: np.nan_to_num(unit_rows(matrix - self.centers[name]))
            for name, matrix in text_vectors(predicates, resources).items()
        }
        wordings = Wordings.of(predicates, vectors, resources)
        return DescribedProperties(wordings, wordings.matches(concepts))


def text_vectors(predicates: Sequence[Predicate], resources: Resources) -> dict[str, np.ndarray]:
    """Embed the predicates in each embedding, as unit vectors or rows of NaN."""
    texts = [predicate.text for predicate in predicates]
    return {name: unit_rows(embedder.embed_texts(texts)) for name, embedder in resources.embeddings.items()}


def summed_strengths(concepts: ConceptViews) -> csr_array:
    """Add up how strongly all sources state each term of some concepts, in the shape (concepts, terms)."""
    first, *others = concepts.term_strengths.values()
    return sum(others, start=first)
