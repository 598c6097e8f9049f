"""Shortlist the items that may be an item's strongest associates, since scoring them all is slow.

An item is a word or a WordNet synset, and a term is a content word in its dictionary form. The graph has a row for each
training item, and then one for each new item. Its matrices:

    features.naming_terms: (rows, terms). The terms that name the item: its word and, for a synset, its synonyms.
    features.strengths[source]: (rows, terms). How firmly a knowledge source states each term of the item.
    neighborhoods.weights: (rows, training items). Weights that add up to 1 over the item's nearest training items.
    identity: (rows, training items). A 1 where the row is that training item.
    training.sums, training.counts: (training items, training items). The sum and the number of the strengths of
        association, as z-scores, from the row's item as the cue to the column's as the target.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.matrices import row_blocks
from lexiscope.modelling.products import InvertedIndex, row_products
from lexiscope.tasks.association.model import Direction
from lexiscope.tasks.association.neighbors import highest_columns
from lexiscope.tasks.association.training_graph import ExtendedGraph

# A rough score is the mean cosine of the two words, plus these multiples of other evidence.
KNOWLEDGE_WEIGHT = 0.15
SAME_DIRECTION_WEIGHT = 0.5
OPPOSITE_DIRECTION_WEIGHT = 0.2
WEAKEST_STRENGTH = 0.5  # z-scores are shifted to start here, so that any listed pair counts for something
BLOCK_ENLARGEMENT = 4  # a block of items has this many times the usual number of cells


class Shortlister:
    """Gives the rough scores of some candidates as the partners of other items, in one direction.

    Args:
        graph: The training graph, extended to the candidates and to the items that will be asked about.
        embeddings: The names of the embeddings.
        direction: Forward, the candidates are targets. Backward, they are cues.
        candidates: Their rows in the graph.
    """

    def __init__(
        self, graph: ExtendedGraph, embeddings: Sequence[str], direction: Direction, candidates: np.ndarray
    ) -> None:
        self._graph = graph
        self._embeddings = embeddings
        self._candidates = candidates
        self._candidates_names = InvertedIndex(graph.features.naming_terms[candidates])
        self._candidates_terms = InvertedIndex(self._stated_terms(candidates))

        training = graph.training
        strengths = training.sums + training.counts * (WEAKEST_STRENGTH - training.sums.min())
        if direction == "backward":
            strengths = strengths.T.tocsr()
        itself = graph.identity[candidates]
        # A candidate also counts for its neighbours' labels if it is a cue, or if it has none of its own.
        borrows = (candidates >= graph.training_size) | (direction == "backward")
        self._stand_ins = itself + graph.neighborhoods.weights[candidates] * borrows[:, None]
        self._weighted_strengths = [(SAME_DIRECTION_WEIGHT, strengths), (OPPOSITE_DIRECTION_WEIGHT, strengths.T)]

    def best(self, rows: np.ndarray, length: int) -> np.ndarray:
        """Give the positions among the candidates of each row's best, in the shape (rows, length)."""
        blocks = row_blocks(len(rows), len(self._candidates) // BLOCK_ENLARGEMENT)
        return np.vstack([highest_columns(self._rough_scores(rows[block]), length) for block in blocks])

    def _rough_scores(self, rows: np.ndarray) -> np.ndarray:
        """Add up the words' cosine, the sources' mentions and the training strengths, as (rows, candidates)."""
        scores = self._mean_cosines(rows)
        names_candidate = self._candidates_names.products_with(self._stated_terms(rows))
        named_by_candidate = self._candidates_terms.products_with(self._graph.features.naming_terms[rows])
        scores += KNOWLEDGE_WEIGHT * np.sqrt(names_candidate + named_by_candidate)
        self_and_neighbors = self._graph.identity[rows] + self._graph.neighborhoods.weights[rows]
        for weight, strengths in self._weighted_strengths:
            scores += weight * np.sqrt(row_products(self_and_neighbors @ strengths, self._stand_ins))
        return scores

    def _mean_cosines(self, rows: np.ndarray) -> np.ndarray:
        """Average the words' cosines over the embeddings. A word without a vector has 0."""
        total = np.zeros((len(rows), len(self._candidates)), np.float32)
        for name in self._embeddings:
            vectors = self._graph.features.vectors[f"word:{name}"]  # of unit length, or NaN
            cosines = (vectors[rows] @ vectors.T)[:, self._candidates]
            cosines[np.isnan(cosines)] = 0
            total += cosines
        return total / len(self._embeddings)

    def _stated_terms(self, rows: np.ndarray) -> csr_array:
        """Give the terms that name some items, or that any source states of them."""
        features = self._graph.features
        return sum((terms[rows] for terms in features.strengths.values()), start=features.naming_terms[rows])
