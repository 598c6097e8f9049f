"""What all models of property norms share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.distance import Territory

MIN_TRAINING_CONCEPTS = 10


@dataclass
class NormsModel(Model[Norms]):
    concepts: list[Item] = learned()
    properties: np.ndarray = learned()  # only those that a training concept has
    territory: Territory | None = learned()

    def fit(self, data: Norms, resources: Resources) -> Self:
        training = data.subset(np.flatnonzero(resources.covers(data.items)))
        if len(training.items) < MIN_TRAINING_CONCEPTS:
            having = f" with a vector in {', '.join(resources.embeddings)}" if resources.embeddings else ""
            raise LexiscopeError(
                f"The norms leave {len(training.items)} training concepts{having}, and a model needs "
                f"{MIN_TRAINING_CONCEPTS}. Add concepts, or use an embedding that has these words."
            )
        self.concepts, self.properties = training.items, training.properties
        self.territory = Territory.of(training.items, resources) if resources.embeddings else None
        self.learn(training, resources)
        return self

    @abstractmethod
    def learn(self, norms: Norms, resources: Resources) -> None:
        """From concepts that all have a vector."""

    @abstractmethod
    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """A score for each item and each of `properties`."""
