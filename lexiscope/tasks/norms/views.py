"""Describe concepts in every embedding and knowledge source, without using any norms.

As in multi-view learning, each description of a concept is called a view. An embedding gives two: `word:NAME`, the
vector of the word in its sense, and `gloss:NAME`, that of its definition. A knowledge source gives one: `terms:NAME`,
the bag of terms that it says of the concept. A term is a word in the one form that all its inflections share.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, take
from lexiscope.core.matrices import has_vector, unit_rows
from lexiscope.core.protocols import Language
from lexiscope.evidence.sparse import source_matrices
from lexiscope.modelling.products import InvertedIndex
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.senses import sense_vectors

GAMMA = 0.7  # of the Gaussian kernel on vectors


@dataclass(frozen=True)
class ConceptViews:
    """Some concepts in every view. Each list and matrix has a row for each concept."""

    concept_terms: list[str]  # the one term that stands for the concept in its sense
    vectors: dict[str, np.ndarray]  # by view of an embedding: unit vectors, or NaN, (n_concepts, n_dimensions)
    term_vectors: dict[str, csr_array]  # by source: unit vectors in which rare terms weigh most, (n_concepts, n_terms)
    term_strengths: dict[str, csr_array]  # by source: how strongly it states each term, (n_concepts, n_terms)

    @classmethod
    def of(cls, items: Sequence[Item], resources: Resources) -> "ConceptViews":
        """Look the items up in every embedding and knowledge source."""
        concept_terms = [_term_for_sense(item, resources.language) for item in items]
        vectors = {}
        for embedding, embedder in resources.embeddings.items():
            # Both are (n_items, n_dimensions), with a row of NaN where the embedding has no vector.
            vectors[f"word:{embedding}"] = sense_vectors(embedder, items, resources.language)
            vectors[f"gloss:{embedding}"] = unit_rows(embedder.embed_glosses(items))
        term_vectors = {}
        term_strengths = {}
        for name, source in resources.sources.items():
            term_vectors[name], term_strengths[name] = source_matrices(source, items)
        return cls(concept_terms, vectors, term_vectors, term_strengths)

    def __getitem__(self, rows: np.ndarray | slice) -> "ConceptViews":
        """Select some of the concepts."""
        row_numbers = np.arange(len(self.concept_terms))[rows]
        return ConceptViews(
            concept_terms=take(self.concept_terms, row_numbers),
            vectors={view: matrix[rows] for view, matrix in self.vectors.items()},
            term_vectors={source: matrix[rows] for source, matrix in self.term_vectors.items()},
            term_strengths={source: matrix[rows] for source, matrix in self.term_strengths.items()},
        )

    def centered(self, centers: dict[str, np.ndarray]) -> "ConceptViews":
        """Subtract each view's centre from its vectors, and scale them to length 1 again."""
        vectors = {view: unit_rows(matrix - centers[view]) for view, matrix in self.vectors.items()}
        return replace(self, vectors=vectors)

    def mean_of_word_and_gloss(self, embedding: str) -> np.ndarray:
        """Average each concept's two vectors in an embedding. A missing vector counts as zeros."""
        words = np.nan_to_num(self.vectors[f"word:{embedding}"])
        glosses = np.nan_to_num(self.vectors[f"gloss:{embedding}"])
        return (words + glosses) / 2

    def kernels(self, training: "ConceptViews", gamma: float = GAMMA) -> dict[str, np.ndarray]:
        """Compare these concepts with the training concepts: by a Gaussian kernel on vectors, a linear one on terms.

        Returns:
            For each view, a matrix of shape (n_concepts, n_training_concepts).
        """
        kernel_by_view = {}
        for view, vectors in self.vectors.items():
            kernel_by_view[view] = _gaussian_kernel(vectors, training.vectors[view], gamma)
        for source, term_vectors in self.term_vectors.items():
            kernel_by_view[f"terms:{source}"] = training._term_indexes[source].products_with(term_vectors)
        return kernel_by_view

    @cached_property
    def _term_indexes(self) -> dict[str, InvertedIndex]:
        """The `term_vectors`, stored so that the concepts with a term are found without reading the others."""
        return {source: InvertedIndex(term_vectors) for source, term_vectors in self.term_vectors.items()}


def _gaussian_kernel(vectors: np.ndarray, training_vectors: np.ndarray, gamma: float) -> np.ndarray:
    """Give exp(gamma · (cosine - 1)) for two sets of unit vectors. A concept without a vector is like no other."""
    kernel = (gamma * vectors) @ training_vectors.T
    kernel -= gamma
    np.exp(kernel, out=kernel)
    kernel[~has_vector(vectors)] = 0
    kernel[:, ~has_vector(training_vectors)] = 0
    return kernel


def _term_for_sense(item: Item, language: Language) -> str:
    """Choose the term that stands for a concept.

    What people say of a bare word may be about another sense. So a cued word goes by its compound ("blackboard" for
    "board (black)") or else by its hint: the cue in the brackets, or a synonym or hypernym that stands in for one. A
    word with neither goes by its dictionary form, the lemma.
    """
    return language.term(item.compound or item.hint or item.lemma)
