"""The symmetric baseline: a line fitted to the cosine of the two items."""

from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.model import learned
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import Links, Pairs
from lexiscope.tasks.association.model import AssociationModel, extended


@dataclass
class Cosine(AssociationModel):
    vectors: np.ndarray = learned()
    line: np.ndarray = learned()

    def learn(self, pairs: Pairs, resources: Resources) -> None:
        self.vectors = unit_rows(resources.embed(pairs.items))
        cosines = PairProducts(pairs.cues, pairs.targets)(self.vectors, self.vectors)
        self.line = np.polyfit(cosines.astype(float), pairs.strengths, 1)

    def predict(self, links: Links, resources: Resources) -> np.ndarray:
        vectors = extended(self.items, self.vectors, links.items, lambda new: unit_rows(resources.embed(new)))
        return np.polyval(self.line, PairProducts(links.cues, links.targets)(vectors, vectors))
