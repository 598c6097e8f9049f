"""Kernel ridge regression on every view of a word in `signals.py`, each weighted by how well it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.landmarks import KernelRidge, megabytes_for
from lexiscope.modelling.model import Count, learned
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import check_signals
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.signals import signals_of

MEGABYTES_PER_WORD = 0.02  # its vectors
ABLATION_MEGABYTES = 700  # how much higher the ablations peak on the Glasgow norms


@dataclass
class FusedRatings(RatingsModel):
    embeddings = "all"

    landmarks: Count = 5000

    regression: KernelRidge = learned()

    @property
    def knowledge(self) -> tuple[str, ...]:
        return ()

    def megabytes(self, items: int, columns: int) -> float:
        return ABLATION_MEGABYTES + megabytes_for(items, self.landmarks) + MEGABYTES_PER_WORD * items

    def learn(self, items: Sequence[Item], targets: np.ndarray, resources: Resources) -> None:
        self.regression = KernelRidge.fit(
            {signal.name: signal.values for signal in signals_of(items, resources)},  # unnamed, so it can be freed
            targets,
            self.landmarks,
            len(self.scales),
        )

    def estimate(self, items: Sequence[Item], resources: Resources) -> np.ndarray:
        signals = list(signals_of(items, resources))
        check_signals(list(self.regression.centers), signals)
        return self.regression.predict({signal.name: signal.values for signal in signals})
