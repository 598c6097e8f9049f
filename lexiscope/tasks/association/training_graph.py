"""The training pairs as a weighted graph of items, which the fused model keeps and extends to new items.

An item is a word or a WordNet synset. In a pair of items, the cue brings the target to mind. An item's features are
its vectors of several kinds (of its word and of its definition, in each embedding), what the knowledge sources say of
it, and traits such as its frequency. Its neighbourhood is its nearest training items, with a weight for each.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from lexiscope.core.items import Item, rows_of_same_word
from lexiscope.core.matrices import mean_row
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import AssociationPairs
from lexiscope.tasks.association.features import ItemFeatures
from lexiscope.tasks.association.model import append_new_items
from lexiscope.tasks.association.neighbors import Neighborhoods


@dataclass(frozen=True)
class TrainingGraph:
    """The training items, with the strengths between them. It is stored with the model."""

    centers: dict[str, np.ndarray]  # the mean of each kind of vector, which is subtracted from all of that kind
    features: ItemFeatures
    neighborhoods: Neighborhoods
    sums: csr_array  # (cues, targets): the z-scores of the strengths, added up where a pair is listed repeatedly
    counts: csr_array  # (cues, targets): how often each pair is listed

    @classmethod
    def of(cls, pairs: AssociationPairs, resources: Resources) -> "TrainingGraph":
        """Describe the training items, find their neighbours, and put the pairs' strengths in sparse matrices."""
        features = ItemFeatures.of(pairs.items, resources)
        centers = {kind: mean_row(vectors) for kind, vectors in features.vectors.items()}
        if not any(item.is_synset for item in pairs.items):
            # "head:" vectors are of a synset's most usual word, and for plain words would only repeat their vectors.
            # `centered` drops the kinds that have no centre.
            centers = {kind: center for kind, center in centers.items() if not kind.startswith("head:")}
        features = features.centered(centers)
        # For each item, the positions of its word's other senses, which may not be its neighbours.
        other_senses = rows_of_same_word(pairs.items, pairs.items, other_sense_only=True)

        z_scores = (pairs.strengths - pairs.strengths.mean()) / (pairs.strengths.std() or 1)
        coordinates = (pairs.cues, pairs.targets)  # positions in `pairs.items`
        shape = (len(pairs.items), len(pairs.items))
        return cls(
            centers=centers,
            features=features,
            neighborhoods=Neighborhoods.of(features, features, other_senses),
            sums=csr_array((z_scores.astype(np.float32), coordinates), shape=shape),
            counts=csr_array((np.ones(len(z_scores), np.float32), coordinates), shape=shape),
        )


class ExtendedGraph:
    """A training graph with a row added for each new item that is asked about. The training items come first.

    Attributes:
        training: The graph as it was stored.
        training_size: The number of training items.
        rows: The row of each item that was asked about.
        is_seen: For each item that was asked about, whether it is a training item.
        was_cue: For each of them, whether it is the cue of any training pair.
        features: The features of all rows.
        neighborhoods: The nearest training items of all rows.
        identity: Of shape (rows, training items), with a 1 where the row is that training item. It picks an item's
            own labels in the way that `neighborhoods.weights` averages its neighbours'.
    """

    def __init__(
        self, training: TrainingGraph, training_items: Sequence[Item], items: Sequence[Item], resources: Resources
    ) -> None:
        self.training = training
        self.training_size = len(training_items)
        self.rows, new_items = append_new_items(training_items, items)  # new: not among the training items
        self.features = training.features
        self.neighborhoods = training.neighborhoods
        if new_items:
            new_features = ItemFeatures.of(new_items, resources).centered(training.centers)
            other_senses = rows_of_same_word(new_items, training_items, other_sense_only=True)
            new_neighborhoods = Neighborhoods.of(new_features, training.features, other_senses)
            self.features = training.features.stacked(new_features)
            self.neighborhoods = training.neighborhoods.stacked(new_neighborhoods)
        self.identity = sparse.eye_array(*self.neighborhoods.weights.shape, dtype=np.float32, format="csr")
        self.is_seen = self.rows < self.training_size
        self.was_cue = (self.identity @ training.counts.sum(axis=1))[self.rows] > 0
