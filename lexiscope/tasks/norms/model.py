"""What all models of property norms share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Model, learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.territory import Place, Territory

MIN_TRAINING_CONCEPTS = 10


@dataclass
class NormsModel(Model[Norms]):
    gives_probabilities: ClassVar[bool] = False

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
        self.territory = None
        self.learn(training, resources)
        return self

    def prepare_for_queries(self, resources: Resources) -> None:
        self.territory = Territory.of(self.concepts, resources) if resources.embeddings else None

    def places(self, items: Sequence[Item], scores: np.ndarray, resources: Resources) -> list[Place]:
        if self.territory is None:
            return [Place()] * len(items)
        return self.territory.places(items, resources, scores if self.gives_probabilities else None)

    @abstractmethod
    def learn(self, norms: Norms, resources: Resources) -> None:
        """From concepts that all have a vector."""

    @abstractmethod
    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        """A score for each item and each of `properties`."""
