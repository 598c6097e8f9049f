"""What an extension knows of words before anyone has rated them on the new scale.

A *view* is one description of the words, as a matrix with a row for each. A *borrowed* scale is one that a model of the
run predicts. An item is a word resolved to its sense.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.tasks.ratings.descriptions import Views, embedding_of
from lexiscope.tasks.ratings.hashing import hashed_vectors
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.models.fused import FusedRatings
from lexiscope.tasks.ratings.signals import signals_of

BORROWED = "borrowed"
ANCESTORS = "ancestors"
N_ANCESTOR_COLUMNS = 1024
# How much each view counts in the likeness of two words. They were chosen on 41 scales of eight data sets.
VIEW_WEIGHTS = {BORROWED: 0.33, ANCESTORS: 0.1, "form": 0.04, "category": 0.03}
EMBEDDINGS_WEIGHT = 0.5  # which all the views that read an embedding share


@dataclass(frozen=True)
class Profiles:
    """Some words, without their ratings on the new scale.

    Attributes:
        views: By name, matrices of shape (n_words, n_dimensions). A row of NaN means that a view lacks the word.
        borrowed: The predicted z-scores on the borrowed scales, each made without the word's own ratings, of shape
            (n_words, n_borrowed_scales).
    """

    views: Views
    borrowed: np.ndarray

    def __len__(self) -> int:
        return len(self.borrowed)

    def subset(self, rows: np.ndarray | slice) -> "Profiles":
        """Keep some of the words."""
        return Profiles({name: matrix[rows] for name, matrix in self.views.items()}, self.borrowed[rows])

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        """Put the words of at least one part together, in order."""
        views = {name: np.vstack([part.views[name] for part in parts]) for name in parts[0].views}
        return cls(views, np.vstack([part.borrowed for part in parts]))

    def view_weights(self) -> dict[str, float]:
        """Give the weight of each view that counts. They sum to 1."""
        embedding_views = [name for name in self.views if embedding_of(name)]
        weights = {name: EMBEDDINGS_WEIGHT / len(embedding_views) for name in embedding_views}
        weights |= {name: weight for name, weight in VIEW_WEIGHTS.items() if name in self.views}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def profiles_of(items: Sequence[Item], resources: Resources, lenders: Sequence[Fitted[RatingsModel]]) -> Profiles:
    """Describe some items. An item's profile depends on no other item.

    Args:
        items: At least one item.
        resources: The language and the embeddings.
        lenders: The models whose scales are borrowed.
    """
    signals = {signal.name: signal.values for signal in signals_of(items, resources)}
    z_scores = [_held_out_z_scores(lender, items, signals, resources) for lender in lenders]
    no_scales = np.empty((len(items), 0))
    views = {**signals, ANCESTORS: _ancestor_vectors(items, resources.language)}
    if lenders:
        # A data set with many scales counts for more than one with few, but not in proportion.
        views[BORROWED] = np.hstack([scales / scales.shape[1] ** 0.25 for scales in z_scores])
    return Profiles(views, np.hstack([no_scales, *z_scores]))


def _held_out_z_scores(
    lender: Fitted[RatingsModel], items: Sequence[Item], signals: Views, resources: Resources
) -> np.ndarray:
    """Predict a lender's scales, from the signals at hand if it reads just those. A word that it lacks gets 0."""
    reads_signals = isinstance(lender.model, FusedRatings) and lender.resources.embeddings == resources.embeddings
    views = signals if reads_signals else lender.model.views_of(items, lender.resources)
    return np.nan_to_num(lender.model.held_out_z_scores(items, lender.resources, views))


def _ancestor_vectors(items: Sequence[Item], language: Language) -> np.ndarray:
    """Encode the senses that each item is a kind of, such as bird and animal."""
    lineages = [[item.sense.name, *language.ancestors(item.sense)] if item.sense else [] for item in items]
    return hashed_vectors([dict.fromkeys(lineage, 1.0) for lineage in lineages], N_ANCESTOR_COLUMNS)
