"""Match concepts with the wording of properties, without using any norms.

A dictionary that mentions wood in defining "table" suggests the property made_of_wood. So does a vector for "table"
that is close to that for "made of wood". A term is a word in the one form that all its inflections share.

`ConceptViews` describes concepts, with a row for each: `concept_terms` has the one term that names it, `vectors` has
its unit vectors by view (`word:EMBEDDING`, and `gloss:EMBEDDING` for its definition), and `term_strengths` has, by
knowledge source, how strongly that says each term of it, in a sparse matrix of shape (n_concepts, n_terms).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.core.protocols import Embedder
from lexiscope.evidence.sparse import term_matrix
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.products import InvertedIndex
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.views import ConceptViews

MIN_PREFIX_LENGTH = 3  # in letters, for two words to count as starting alike


@dataclass(frozen=True)
class PropertyWording:
    """The properties' names, as terms and as vectors. Each list and matrix has a row for each property."""

    term_lists: list[list[str]]  # the terms of its content words
    term_weights: csr_array  # the same terms, with weights that sum to 1, (n_properties, n_terms)
    first_word_ids: np.ndarray  # a number shared by properties with the same first word, such as "has", (n_properties,)
    text_vectors: dict[str, np.ndarray]  # by embedding: the name's centred unit vector, (n_properties, n_dimensions)

    @classmethod
    def of(cls, properties: np.ndarray, resources: Resources) -> "PropertyWording":
        """Analyse and embed the properties' names, such as made_of_wood."""
        phrases = [property_text(name) for name in properties]  # "flies" for beh_-_flies, "is red" for is_red
        # The terms of each phrase's content words. A phrase of stop words alone stands as its own single term.
        term_lists = [lookup_terms(phrase, resources.language) for phrase in phrases]
        first_words = [phrase.partition(" ")[0] for phrase in phrases]
        _, first_word_ids = np.unique(first_words, return_inverse=True)
        return cls(
            term_lists=term_lists,
            term_weights=_weigh_by_rarity(term_lists),
            first_word_ids=first_word_ids,
            text_vectors={
                name: _centered_vectors(embedder, phrases) for name, embedder in resources.embeddings.items()
            },
        )

    @cached_property
    def term_index(self) -> InvertedIndex:
        """The `term_weights`, stored so that the properties with a term are found without reading the others."""
        return InvertedIndex(self.term_weights)

    @cached_property
    def term_counts(self) -> np.ndarray:
        """The number of terms in each property, of shape (n_properties,)."""
        return np.array([len(terms) for terms in self.term_lists], np.float32)

    @cached_property
    def single_word_columns(self) -> dict[str, int]:
        """The column of each property that is a single word, as in Buchanan's norms, by that word's term."""
        return {terms[0]: column for column, terms in enumerate(self.term_lists) if len(terms) == 1}

    @cached_property
    def terms_by_prefix(self) -> dict[str, list[tuple[int, str]]]:
        """Every term of every property, as the property's column and the term, by the term's first letters."""
        by_prefix = defaultdict(list)
        for column, terms in enumerate(self.term_lists):
            for term in terms:
                by_prefix[term[:MIN_PREFIX_LENGTH]].append((column, term))
        return by_prefix


@dataclass(frozen=True)
class WordingMatches:
    """How well some concepts match each property's wording. Each matrix has the shape (n_concepts, n_properties)."""

    evidence: dict[str, np.ndarray]  # by source: how strongly it states the property's terms of the concept
    cosines: dict[str, np.ndarray]  # by view of an embedding: the concept's cosine with the property's name

    @classmethod
    def between(cls, concepts: ConceptViews, wording: PropertyWording) -> "WordingMatches":
        """Match every concept with every property."""
        # This is `strengths @ term_weights.T`: the weighted mean strength of each property's terms.
        evidence = {
            source: wording.term_index.products_with(strengths) for source, strengths in concepts.term_strengths.items()
        }
        cosines = {}
        for embedded_text in ("word", "gloss"):
            for embedding, property_vectors in wording.text_vectors.items():
                view = f"{embedded_text}:{embedding}"
                cosines[view] = np.nan_to_num(concepts.vectors[view]) @ property_vectors.T
        return cls(evidence, cosines)

    @cached_property
    def pooled_evidence(self) -> np.ndarray:
        """The log of one plus the sum of all sources' evidence, which is all zeros if there is no source."""
        return np.log1p(sum(self.evidence.values(), start=np.zeros_like(self.mean_cosine)))

    @cached_property
    def mean_cosine(self) -> np.ndarray:
        """The mean of the cosines over the words and glosses of all embeddings."""
        return reduce(np.add, self.cosines.values()) / len(self.cosines)


class SharedPrefixes(NamedTuple):
    """The length of the prefix that a concept shares with a term of a property, as "bake" does with "bakery".

    Both matrices have the shape (n_concepts, n_properties), and are 0 where the first letters differ.
    """

    share_of_concept: np.ndarray
    share_of_property_term: np.ndarray


def shared_prefixes(concepts: ConceptViews, wording: PropertyWording) -> SharedPrefixes:
    """Find the properties with a term that starts like each concept's. Of several such terms, the last counts."""
    shape = (len(concepts.concept_terms), len(wording.term_lists))
    shared = SharedPrefixes(np.zeros(shape, np.float32), np.zeros(shape, np.float32))
    for row, concept_term in enumerate(concepts.concept_terms):
        for column, property_term in wording.terms_by_prefix.get(concept_term[:MIN_PREFIX_LENGTH], ()):
            prefix_length = _common_prefix_length(concept_term, property_term)
            shared.share_of_concept[row, column] = prefix_length / len(concept_term)
            shared.share_of_property_term[row, column] = prefix_length / len(property_term)
    return shared


def _common_prefix_length(first: str, second: str) -> int:
    for position, (first_letter, second_letter) in enumerate(zip(first, second, strict=False)):
        if first_letter != second_letter:
            return position
    return min(len(first), len(second))


def _weigh_by_rarity(term_lists: Sequence[Sequence[str]]) -> csr_array:
    """Weigh each property's terms by 1 / √(the number of properties with the term), scaled to sum to 1.

    The rarer term carries a property's meaning: "wood" in made_of_wood.
    """
    counts = Counter(term for terms in term_lists for term in terms)
    bags = []
    for terms in term_lists:
        rarities = {term: counts[term] ** -0.5 for term in terms}
        total = sum(rarities.values())
        bags.append({term: rarity / total for term, rarity in rarities.items()})
    return term_matrix(bags)  # (n_properties, n_terms), with the same columns as the sources' term strengths


def _centered_vectors(embedder: Embedder, phrases: Sequence[str]) -> np.ndarray:
    """Embed phrases as unit vectors around their mean, with zeros for one that has no vector."""
    vectors = unit_rows(embedder.embed_texts(phrases))
    return np.nan_to_num(unit_rows(vectors - mean_row(vectors)))
