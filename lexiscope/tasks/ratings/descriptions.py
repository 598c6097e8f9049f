"""What a model of ratings reads of some words. It holds no rating, so all the folds of a test share it."""

from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.modelling.views import Views


@dataclass(frozen=True)
class Descriptions:
    """Some words as one model sees them.

    Attributes:
        items: The words, each resolved to its sense.
        views: The matrices that the model predicts from. A row of NaN means that a view lacks the word.
        has_vector: Whether any of the model's embeddings has the word, (n_words,). All are true if it reads none.
    """

    items: list[Item]
    views: Views
    has_vector: np.ndarray

    def subset(self, rows: np.ndarray) -> "Descriptions":
        """Keep some of the words."""
        views = {name: matrix[rows] for name, matrix in self.views.items()}
        return Descriptions(take(self.items, rows), views, self.has_vector[rows])
