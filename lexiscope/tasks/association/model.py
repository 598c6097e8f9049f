"""What all models of association share. Such a model says how strongly a cue brings a target to mind.

An item is a word or a WordNet synset. A response is produced if at least one person gave it to the cue. Pairs
have a list of `items`, and their `cues` and `targets` are positions in that list, each of shape (pairs,).
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import AssociationPairs, UnlabelledPairs

MIN_TRAINING_PAIRS = 20

# Forward, an item is the cue and brings its partner to mind. Backward, the partner brings it to mind.
Direction = Literal["forward", "backward"]
DIRECTIONS: tuple[Direction, ...] = ("forward", "backward")


@dataclass
class AssociationModel(Model[AssociationPairs]):
    """A model of association. A subclass writes `learn` and `predict`."""

    allows_half_precision = True

    items: list[Item] = learned()  # the cues and targets of the training pairs

    def fit(self, data: AssociationPairs, resources: Resources) -> Self:
        """Learn from the pairs whose cue and target both have a vector."""
        training = usable_pairs(data, resources)
        self.items = training.items
        self.learn(training, resources)
        return self

    @abstractmethod
    def learn(self, pairs: AssociationPairs, resources: Resources) -> None:
        """Set the learned fields.

        Args:
            pairs: The training pairs. Their items are `self.items`, and each has a vector.
            resources: The embeddings and knowledge sources that the model may consult.
        """

    @abstractmethod
    def predict(self, pairs: UnlabelledPairs, resources: Resources) -> np.ndarray:
        """Predict how strongly each cue evokes its target.

        Some data sets list only the responses that people produced. A prediction is then the strength that the
        pair has if it is produced at all.

        Args:
            pairs: The cues and targets, which need not be among the training items.
            resources: Those that the model was fitted with.

        Returns:
            The strengths in the data set's unit, of shape (pairs,).
        """

    def scorer(self, items: Sequence[Item], resources: Resources) -> "PairScorer":
        """Prepare to score any pairs among some items, for a query or a ranking."""
        return PairScorer(self, items, resources)

    def predict_ablated(
        self, training: AssociationPairs, test: UnlabelledPairs, resources: Resources, left_out: Sequence[str]
    ) -> Iterator[np.ndarray]:
        """Fit a copy without each of some knowledge sources in turn, and yield what it predicts for the test pairs."""
        for source in left_out:
            remaining = resources.without(source)
            yield replace(self).fit(training, remaining).predict(test, remaining)

    def alternative_scores(self, pairs: UnlabelledPairs, resources: Resources) -> dict[str, np.ndarray]:
        """Give further scores from the same fit, by the name under which each is reported."""
        return {}

    @property
    def measure(self) -> str:
        """The column of the data set that the model learns."""
        return "strength"


class PairScorer:
    """Scores pairs among one list of items. Every array of cues, targets or candidates has positions in that list."""

    def __init__(self, model: AssociationModel, items: Sequence[Item], resources: Resources) -> None:
        """Take a fitted model, the items, and the resources that the model was fitted with."""
        self._model = model
        self._items = items
        self._resources = resources

    def strengths(self, cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Give each pair's strength, as `AssociationModel.predict` does."""
        return self._model.predict(UnlabelledPairs(self._items, cues, targets), self._resources)

    def expected_strengths(self, cues: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Give the strengths by which partners are ranked, which allow that a pair may not be produced at all."""
        return self.strengths(cues, targets)

    def shortlists(self, asked: np.ndarray, direction: Direction, candidates: np.ndarray, count: int) -> np.ndarray:
        """Narrow down where to look for each item's `count` strongest partners. By default, that is everywhere.

        Returns:
            Some of the candidates for each item that is asked about, of shape (asked, shortlisted).
        """
        return np.broadcast_to(candidates, (len(asked), len(candidates)))


def usable_pairs(data: AssociationPairs, resources: Resources) -> AssociationPairs:
    """Keep the pairs whose cue and target both have a vector, and only the items of those pairs."""
    has_vector = resources.covers(data.items)
    usable_rows = np.flatnonzero(has_vector[data.cues] & has_vector[data.targets])
    if len(usable_rows) < MIN_TRAINING_PAIRS:
        with_vectors = f" with vectors in {', '.join(resources.embeddings)}" if resources.embeddings else ""
        raise LexiscopeError(
            f"The association data leave {len(usable_rows)} training pairs{with_vectors}, and a model needs "
            f"{MIN_TRAINING_PAIRS}. Add pairs, or use an embedding that has these words."
        )
    return data.subset(usable_rows)


def append_new_items(known: Sequence[Item], items: Sequence[Item]) -> tuple[np.ndarray, list[Item]]:
    """Place `items` in a list that has the known items first, and after them the others, each once.

    Returns:
        Each item's position in that list, and the items that had to be appended.
    """
    position_of = {item: position for position, item in enumerate(known)}
    positions = np.array([position_of.setdefault(item, len(position_of)) for item in items], int)
    return positions, list(position_of)[len(known) :]


def stored_or_new_vectors(
    known: Sequence[Item], stored: np.ndarray, items: Sequence[Item], embed_new: Callable[[list[Item]], np.ndarray]
) -> np.ndarray:
    """Give a row for each item: from `stored`, which has one for each known item, or else from `embed_new`."""
    positions, new_items = append_new_items(known, items)
    vectors = np.concatenate([stored, embed_new(new_items)]) if new_items else stored
    return vectors[positions]
