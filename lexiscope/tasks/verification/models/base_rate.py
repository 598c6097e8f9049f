"""The baseline, which knows nothing of the word."""

from dataclasses import dataclass

import numpy as np

from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.verification.model import Pairs, Prediction, VerificationModel


@dataclass
class BaseRate(VerificationModel):
    """A model that gives a judged property its mean judgement, and any other property the mean of those means."""

    embeddings = NO_EMBEDDING

    def learn(self, resources: Resources) -> None:
        """Do nothing, since the judgements are all that it needs."""

    def predict_affirmative(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool) -> Prediction:
        base_rates = self.judged.base_rates
        same_property = self.judged.same_property(pairs.predicates)
        counts = same_property.sum(axis=1)
        probabilities = np.where(counts, same_property @ base_rates / counts.clip(1), base_rates.mean())
        return Prediction(probabilities[pairs.columns])
