"""What a model of ratings reads of some words. It holds no rating, so all the folds of a test share it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector, unit_rows
from lexiscope.modelling.resources import Resources

Views = dict[str, np.ndarray]  # by name, matrices with a row for each word


@dataclass(frozen=True)
class Descriptions:
    """Some words as one model sees them.

    Attributes:
        views: The matrices that the model predicts from. A row of NaN means that a view lacks the word.
        vectors: Each word's vectors in the model's embeddings, joined into one unit vector, (n_words, n_dimensions).
        has_vector: Whether any of those embeddings has the word, (n_words,). All are true if the model reads none.
    """

    views: Views
    vectors: np.ndarray
    has_vector: np.ndarray

    @classmethod
    def of(cls, items: Sequence[Item], views: Views, resources: Resources) -> "Descriptions":
        """Add the items' joined vectors to their views, with zeros where an embedding lacks an item."""
        if not resources.embeddings:
            return cls(views, np.zeros((len(items), 1), np.float32), np.ones(len(items), bool))
        by_embedding = [unit_rows(embedder.embed_items(items)) for embedder in resources.embeddings.values()]
        is_in_any = np.any([has_vector(vectors) for vectors in by_embedding], axis=0)
        for vectors in by_embedding:
            vectors[~has_vector(vectors)] = 0
        return cls(views, unit_rows(np.hstack(by_embedding)), is_in_any)

    def subset(self, rows: np.ndarray) -> "Descriptions":
        """Keep some of the words."""
        views = {name: matrix[rows] for name, matrix in self.views.items()}
        return Descriptions(views, self.vectors[rows], self.has_vector[rows])


def embedding_of(view_name: str) -> str:
    """Name the embedding of a view such as `gloss:mpnet`. It is empty for a view that reads none."""
    return view_name.partition(":")[2]
