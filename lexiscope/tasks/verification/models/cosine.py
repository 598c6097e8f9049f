"""The simplest model on one embedding: a property is true of the words that its wording is close to."""

from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import sigmoid, unit_rows
from lexiscope.modelling.model import learned
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.verification.model import Pairs, Prediction, VerificationModel
from lexiscope.tasks.verification.wording import text_vectors

EXAMPLES = 20_000


@dataclass
class WordingCosine(VerificationModel):
    """A logistic regression on the cosine of a word's vector and that of the property's wording."""

    slope: float = learned()
    intercept: float = learned()

    def learn(self, resources: Resources) -> None:
        from sklearn.linear_model import LogisticRegression

        examples = self.judged.examples(EXAMPLES)
        cosines = _cosines(Pairs(self.judged.items, self.judged.predicates, examples.rows, examples.columns), resources)
        regression = LogisticRegression().fit(cosines[:, None], examples.is_true, examples.weights)
        self.slope = regression.coef_.item()
        self.intercept = regression.intercept_.item()

    def predict_affirmative(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool) -> Prediction:
        return Prediction(sigmoid(self.slope * _cosines(pairs, resources) + self.intercept))


def _cosines(pairs: Pairs, resources: Resources) -> np.ndarray:
    """Give each pair's cosine, or 0 for a wording that has no vector."""
    (wording_vectors,) = text_vectors(pairs.predicates, resources).values()
    word_vectors = unit_rows(resources.embed(pairs.items))
    return np.nan_to_num(PairProducts(pairs.rows, pairs.columns)(word_vectors, wording_vectors))
