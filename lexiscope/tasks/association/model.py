"""What all models of association share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import Links, Pairs

MIN_TRAINING_PAIRS = 20


@dataclass
class AssociationModel(Model[Pairs]):
    has_coarse_tables = True

    items: list[Item] = learned()

    def fit(self, data: Pairs, resources: Resources) -> Self:
        covered = resources.covers(data.items)
        rows = np.flatnonzero(covered[data.cues] & covered[data.targets])
        if len(rows) < MIN_TRAINING_PAIRS:
            having = f" with vectors in {', '.join(resources.embeddings)}" if resources.embeddings else ""
            raise LexiscopeError(
                f"The association data leave {len(rows)} training pairs{having}, and a model needs "
                f"{MIN_TRAINING_PAIRS}. Add pairs, or use an embedding that has these words."
            )
        training = data.subset(rows)
        self.items = training.items
        self.learn(training, resources)
        return self

    @abstractmethod
    def learn(self, pairs: Pairs, resources: Resources) -> None:
        """From pairs whose two ends have a vector."""

    @abstractmethod
    def predict(self, links: Links, resources: Resources) -> np.ndarray:
        """Each link's strength. On data that lists only produced responses, its strength if it is produced."""

    def expect(self, links: Links, resources: Resources) -> np.ndarray:
        """The strength of any link, produced or not, by which targets are ranked."""
        return self.predict(links, resources)

    def shortlists(self, items: Sequence[Item], count: int, resources: Resources) -> dict[str, list[np.ndarray]]:
        """By direction and item, the rows of the training items among which its `count` strongest partners are."""
        return {direction: [np.arange(len(self.items))] * len(items) for direction in ("forward", "backward")}

    def other_readings(self, links: Links, resources: Resources) -> dict[str, np.ndarray]:
        """Further scores from the same fit, which are reported as variants."""
        return {}

    @property
    def measure(self) -> str:
        """The column of the data that it learns."""
        return "strength"


def positions(known: Sequence[Item], items: Sequence[Item]) -> tuple[np.ndarray, list[Item]]:
    """Each item's row once the new ones are appended to the known, and those new ones."""
    row_of = {item: row for row, item in enumerate(known)}
    rows = np.array([row_of.setdefault(item, len(row_of)) for item in items], int)
    return rows, list(row_of)[len(known) :]


def extended(
    known: Sequence[Item], stored: np.ndarray, items: Sequence[Item], make: Callable[[list[Item]], np.ndarray]
) -> np.ndarray:
    """The stored row of each item that the model was trained on, and a newly made one for any other."""
    rows, new = positions(known, items)
    return (np.concatenate([stored, make(new)]) if new else stored)[rows]
