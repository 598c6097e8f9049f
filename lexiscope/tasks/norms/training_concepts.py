"""What the fused norms model keeps of its training concepts, to compute any word's signals from.

Its core is a kernel ridge regression. Each view of a concept (its word's vector, its definition's vector, or its terms
in a knowledge source) gives a kernel, and the regression uses a learnt weighted sum of them. A signal is one named
input of the model's networks. A term is a content word in the one form that all its inflections share. A production
frequency is the number of people who listed a property for a concept.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from lexiscope.core.items import Item
from lexiscope.core.matrices import mean_row, row_blocks
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.norms.wording import PropertyWording, WordingMatches


class ColumnTotals:
    """A sparse matrix with a row for each training concept (`values`), and the sum of each of its columns (`sums`)."""

    def __init__(self, values: csr_array) -> None:
        self.values = values
        self.sums: np.ndarray = values.sum(axis=0)


class PropertyTotals(NamedTuple):
    """What is summed over the training concepts, for each property or for each kind of property."""

    holders: ColumnTotals
    root_frequencies: ColumnTotals
    evidence: ColumnTotals
    listed_evidence: ColumnTotals  # the evidence for just the properties that people listed
    listed_cosines: ColumnTotals
    evidence_by_kind: ColumnTotals  # a property's kind is its first word, such as "has"
    listed_evidence_by_kind: ColumnTotals


@dataclass(frozen=True)
class TrainingConcepts:
    """The training concepts, their norms, and the kernel ridge regression on them.

    Every matrix of shape (n_concepts, n_properties) is sparse, so that large norms fit in memory.
    """

    items: list[Item]
    view_centers: dict[str, np.ndarray]  # the concepts' mean vector in each view of an embedding
    views: ConceptViews  # the concepts' vectors, centred on those means, and what each source says of them
    wording: PropertyWording  # each property's name, such as made_of_wood, as terms and as a vector in each embedding
    root_frequencies: csr_array  # the square roots of the production frequencies, 0 to 1, (n_concepts, n_properties)
    kernel_weights: np.ndarray  # the weight of each view's kernel, (n_views,)
    inverse_kernel: np.ndarray  # of the regularised, combined kernel, (n_concepts, n_concepts)
    evidence: csr_array  # how strongly the sources state a property's words of a concept, (n_concepts, n_properties)
    # The cosine of a concept's vector with that of the name of each property that it has, (n_concepts, n_properties).
    # It is the mean over all embeddings, and over the concept's word and its definition.
    listed_cosines: csr_array

    @classmethod
    def fit(cls, norms: Norms, resources: Resources) -> "TrainingConcepts":
        """Describe the concepts and properties, and invert the regression's kernel.

        There are no coefficients to solve for. The inverse kernel later gives each training concept a weight, and a
        prediction is the weighted sum of their root frequencies.

        Args:
            norms: The concepts (`items`), the properties' names, and the production frequencies of each pair.
            resources: The dictionary, the embeddings and the knowledge sources in which they are looked up.
        """
        uncentered = ConceptViews.of(norms.items, resources)
        centers = {view: mean_row(vectors) for view, vectors in uncentered.vectors.items()}
        views = uncentered.centered(centers)
        wording = PropertyWording.of(norms.properties, resources)

        kernel_weights, penalty = _tune_regression(views, norms)
        # The kernel K among the concepts is computed a few rows at a time, and (K + 1 + penalty · I)⁻¹ comes back.
        inverse_kernel = ridge.invert_in_blocks(
            kernel_rows=lambda rows: combine_kernels(views[rows].kernels(views), kernel_weights),
            n_training=len(norms.items),
            penalty=penalty,
        )
        evidence, listed_cosines = _match_wording(views, wording, norms.is_listed)
        return cls(
            items=norms.items,
            view_centers=centers,
            views=views,
            wording=wording,
            root_frequencies=norms.root_frequencies,
            kernel_weights=kernel_weights,
            inverse_kernel=inverse_kernel,
            evidence=evidence,
            listed_cosines=listed_cosines,
        )

    @cached_property
    def row_of(self) -> dict[Item, int]:
        """Each concept's position among the `items`."""
        return {item: row for row, item in enumerate(self.items)}

    @cached_property
    def is_listed(self) -> csr_array:
        """A matrix of shape (n_concepts, n_properties), with 1 where people listed the property for the concept."""
        return self.root_frequencies.sign()

    @cached_property
    def concepts_by_property(self) -> csr_array:
        """A matrix of shape (n_properties, n_concepts), with 1 at the concepts that have each property."""
        return self.is_listed.T.tocsr()

    @cached_property
    def totals(self) -> PropertyTotals:
        """The sums over all concepts, from which those of an item's own word are later subtracted."""
        listed_evidence = self.evidence * self.is_listed
        kinds = self.wording.first_word_ids
        is_of_kind = csr_array((np.ones(len(kinds), np.float32), (np.arange(len(kinds)), kinds)))
        return PropertyTotals(
            holders=ColumnTotals(self.is_listed),
            root_frequencies=ColumnTotals(self.root_frequencies),
            evidence=ColumnTotals(self.evidence),
            listed_evidence=ColumnTotals(listed_evidence),
            listed_cosines=ColumnTotals(self.listed_cosines),
            evidence_by_kind=ColumnTotals(self.evidence @ is_of_kind),
            listed_evidence_by_kind=ColumnTotals(listed_evidence @ is_of_kind),
        )

    @cached_property
    def property_as_concept(self) -> csr_array:
        """A matrix of shape (n_properties, n_concepts), with 1 where the property is the concept's very word.

        For example, it links the property "pets" to the concept "pet".
        """
        column_of_term = self.wording.single_word_columns  # holds only the properties whose name is a single term
        concept_terms = self.views.concept_terms  # one term for each concept
        concepts = [concept for concept, term in enumerate(concept_terms) if term in column_of_term]
        properties = [column_of_term[concept_terms[concept]] for concept in concepts]
        n_concepts, n_properties = self.root_frequencies.shape
        ones = np.ones(len(concepts), np.float32)
        return csr_array((ones, (properties, concepts)), shape=(n_properties, n_concepts))

    @property
    def cells_per_item(self) -> int:
        """The larger of n_concepts and n_properties: the width of the matrices that hold a row for each word."""
        return max(self.root_frequencies.shape)

    def holders_of(self, column: int) -> np.ndarray:
        """Return the rows of the concepts that have the property at a column."""
        start, end = self.concepts_by_property.indptr[column : column + 2]
        return self.concepts_by_property.indices[start:end]

    def held_out_weights(self, rows: np.ndarray, left_out: Sequence[Sequence[int]]) -> np.ndarray:
        """Give what `ridge.prediction_weights` would for some training concepts, without multiplying by their kernel.

        With A for the inverse kernel, a model that lacks a set S of concepts predicts them by -A[S, S]⁻¹ A[S, :].

        Args:
            rows: The concepts to predict.
            left_out: For each, the set S, which includes the concept itself.

        Returns:
            Shape (n_rows, n_concepts).
        """
        weights = np.empty((len(rows), len(self.items)), np.float32)
        for concept_weights, row, others in zip(weights, rows.tolist(), map(list, left_out), strict=True):
            inverse_rows = self.inverse_kernel[others]
            concept_weights[:] = -np.linalg.inv(inverse_rows[:, others])[others.index(row)] @ inverse_rows
            concept_weights[others] = 0
        return weights

    @cached_property
    def mean_cosines(self) -> np.ndarray:
        """The concepts' mean cosine with each property's text, of shape (n_properties,)."""
        return self.weighted_cosines(np.full((1, len(self.items)), 1 / len(self.items), np.float32))[0]

    def weighted_cosines(self, weights: np.ndarray) -> np.ndarray:
        """Sum the training concepts' mean cosines with each property's text, without forming that dense matrix.

        Args:
            weights: Shape (n_sums, n_concepts).

        Returns:
            Shape (n_sums, n_properties).
        """
        by_embedding = [
            weights @ self._word_and_gloss_vectors[embedding] @ text_vectors.T
            for embedding, text_vectors in self.wording.text_vectors.items()
        ]
        return np.mean(by_embedding, axis=0)

    @cached_property
    def _word_and_gloss_vectors(self) -> dict[str, np.ndarray]:
        """By embedding, the mean of each concept's word and definition vectors, (n_concepts, n_dimensions)."""
        return {embedding: self.views.mean_of_word_and_gloss(embedding) for embedding in self.wording.text_vectors}


def combine_kernels(kernel_by_view: dict[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Return the weighted sum of kernels of one shape. The weights, of shape (n_views,), are in the kernels' order."""
    first, *others = kernel_by_view.values()
    combined = float(weights[0]) * first
    for weight, kernel in zip(weights[1:].tolist(), others, strict=True):
        combined += weight * kernel
    return combined


def _tune_regression(views: ConceptViews, norms: Norms) -> ridge.KernelCombination:
    """Choose the weight of each view's kernel, and the penalty, by leave-one-out error on a sample of the concepts."""
    rows = ridge.tuning_sample(len(norms.items))
    sample = views[rows]
    kernel_by_view = sample.kernels(sample)  # each of shape (n_sampled, n_sampled)
    targets = norms.subset(rows).root_frequencies.toarray()
    return ridge.learn_kernel_combination(np.array(list(kernel_by_view.values())), targets)


def _match_wording(views: ConceptViews, wording: PropertyWording, is_listed: csr_array) -> tuple[csr_array, csr_array]:
    """Return the concepts' evidence for all properties, and their mean cosines with those that people listed.

    Both have the shape of `is_listed`, (n_concepts, n_properties). The evidence is log(1 + the sum over the sources),
    and the cosines are as `TrainingConcepts.listed_cosines` describes.
    """
    evidence = []
    listed_cosines = []
    for rows in row_blocks(*is_listed.shape):
        matches = WordingMatches.between(views[rows], wording)
        evidence.append(csr_array(matches.pooled_evidence))
        listed_cosines.append(csr_array(is_listed[rows] * matches.mean_cosine))
    return vstack(evidence, "csr"), vstack(listed_cosines, "csr")
