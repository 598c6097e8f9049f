"""What an extension knows of words before anyone has rated them on the new scale.

A *view* is one description of the words, as a matrix with a row for each. A *lender* is a model of the run whose
predictions are borrowed. An item is a word resolved to its sense.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.modelling.views import Views, embedding_of
from lexiscope.tasks.ratings.extension.lenders import PropertyLender, predicted_scales
from lexiscope.tasks.ratings.hashing import hashed_vectors
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.signals import signals_of

N_ANCESTOR_COLUMNS = 1024
# How much each view counts in the likeness of two words. They were chosen on scales other than THINGS's.
VIEW_WEIGHTS = {"scales": 0.33, "properties": 0.25, "ancestors": 0.1, "category": 0.03, "frequency": 0.02, "form": 0.02}
EMBEDDINGS_WEIGHT = 0.5  # which all the views that read an embedding share
PROPERTY_PRIOR = 0.05  # against 1 for a rated scale, which a new scale is likelier to restate


@dataclass(frozen=True)
class Profiles:
    """Some words, without their ratings on the new scale.

    Attributes:
        views: By name, matrices of shape (n_words, n_dimensions). A row of NaN means that a view lacks the word.
        borrowed: The lenders' predicted z-scores, of shape (n_words, n_borrowed).
        priors: How likely a new scale is to follow each of those closely, of shape (n_borrowed,).
    """

    views: Views
    borrowed: np.ndarray
    priors: np.ndarray

    def __len__(self) -> int:
        return len(self.borrowed)

    def subset(self, rows: np.ndarray | slice) -> "Profiles":
        """Keep some of the words."""
        return Profiles({name: matrix[rows] for name, matrix in self.views.items()}, self.borrowed[rows], self.priors)

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        """Put the words of at least one part together, in order."""
        views = {name: np.vstack([part.views[name] for part in parts]) for name in parts[0].views}
        return cls(views, np.vstack([part.borrowed for part in parts]), parts[0].priors)

    def view_weights(self) -> dict[str, float]:
        """Give the weight of each view that counts. They sum to 1."""
        embedding_views = [name for name in self.views if embedding_of(name)]
        weights = {name: EMBEDDINGS_WEIGHT / len(embedding_views) for name in embedding_views}
        weights |= {name: weight for name, weight in VIEW_WEIGHTS.items() if name in self.views}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def profiles_of(
    items: Sequence[Item],
    resources: Resources,
    scale_lenders: Sequence[Fitted[RatingsModel]],
    property_lender: PropertyLender | None,
) -> Profiles:
    """Describe some items. An item's profile depends on no other item.

    Args:
        items: At least one item.
        resources: The language, the embeddings and any sources of free associations.
        scale_lenders: The run's models of ratings.
        property_lender: Its model of what is true, if it has one.
    """
    signals = {signal.name: signal.values for signal in signals_of(items, resources)}
    views = {**signals, "ancestors": _ancestor_vectors(items, resources.language)}
    borrowed = [predicted_scales(lender, items, signals, resources) for lender in scale_lenders]
    priors = [1.0] * sum(z_scores.shape[1] for z_scores in borrowed)
    if scale_lenders:
        # A data set with many scales counts for more than one with few, but not in proportion.
        views["scales"] = np.hstack([z_scores / z_scores.shape[1] ** 0.25 for z_scores in borrowed])
    if property_lender:
        views["properties"] = property_lender.z_scores(items)
        borrowed.append(views["properties"])
        priors += [PROPERTY_PRIOR] * views["properties"].shape[1]
    return Profiles(views, np.hstack([np.empty((len(items), 0)), *borrowed]), np.array(priors))


def _ancestor_vectors(items: Sequence[Item], language: Language) -> np.ndarray:
    """Encode the senses that each item is a kind of, such as bird and animal."""
    lineages = [[item.sense.name, *language.ancestors(item.sense)] if item.sense else [] for item in items]
    return hashed_vectors([dict.fromkeys(lineage, 1.0) for lineage in lineages], N_ANCESTOR_COLUMNS)
