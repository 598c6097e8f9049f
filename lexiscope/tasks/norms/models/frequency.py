"""The baseline: every concept gets the properties that most concepts have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.model import NormsModel


@dataclass
class Frequency(NormsModel):
    embeddings = "none"

    share: np.ndarray = learned()

    def learn(self, norms: Norms, resources: Resources) -> None:
        self.share = norms.holds.sum(axis=0).astype(float) / len(norms.items)

    def predict(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        return np.tile(self.share, (len(items), 1))
