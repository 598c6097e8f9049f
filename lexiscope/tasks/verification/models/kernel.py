"""Two-step kernel ridge regression on one embedding (Stock et al. 2018).

The first step predicts a word's truth on each judged property from the judged concepts that are near it. The second
carries that over to a new property, from the judged properties whose wording is near its wording.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.modelling.model import learned
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.verification.concepts import ConceptRegression
from lexiscope.tasks.verification.model import Pairs, Prediction, VerificationModel
from lexiscope.tasks.verification.transfer import Transfer, TransferData
from lexiscope.tasks.verification.wording import WordingSpace
from lexiscope.vectors.senses import sense_vectors

# The regression's values stray outside 0 to 1, and are squeezed back in a way that keeps their order.
SHARPNESS = 6.0


@dataclass
class TwoStepKernel(VerificationModel):
    """A model that reads only the vectors of words and wordings. Its scores are not calibrated."""

    regression: ConceptRegression = learned()
    wording_space: WordingSpace = learned()
    transfer: Transfer = learned()

    def learn(self, resources: Resources) -> None:
        judged = self.judged
        self.regression, concepts = ConceptRegression.fit(judged, _word_view(judged.items, resources))
        self.wording_space = WordingSpace.of(judged.predicates, resources)
        properties = self.wording_space.describe(judged.predicates, self.regression.views, resources)
        self.transfer = Transfer.fit(TransferData.of(judged, concepts, properties))

    def predict_affirmative(self, pairs: Pairs, resources: Resources, *, use_other_judgements: bool) -> Prediction:
        judged = self.judged
        words = self.regression.predict(judged, pairs.items, _word_view(pairs.items, resources))
        predicates = judged.in_judged_wording(pairs.predicates)
        estimates = self.transfer.estimates(self.wording_space.describe(predicates, self.regression.views, resources))
        profiles = words.profiles
        if use_other_judgements:
            profiles = judged.with_judgements(profiles, pairs.items, resources.language)
        products = PairProducts(pairs.rows, pairs.columns)
        carried_over = products(self.transfer.factors(profiles), estimates.loadings)
        carried_over += estimates.means[pairs.columns]

        same_property = judged.same_property(predicates)
        cells = (pairs.columns, pairs.rows)
        relevance = (same_property @ words.relevance.T)[cells]
        weighted_sums = (same_property @ words.profiles.T)[cells]
        truth = np.where(relevance > 0, weighted_sums / relevance.clip(1e-9), carried_over)
        return Prediction(0.5 + 0.5 * np.tanh(SHARPNESS / 2 * (truth - 0.5)))


def _word_view(items: Sequence[Item], resources: Resources) -> ConceptViews:
    vectors = {
        f"word:{name}": sense_vectors(embedder, items, resources.language)
        for name, embedder in resources.embeddings.items()
    }
    return ConceptViews([item.lemma for item in items], vectors, term_vectors={}, term_strengths={})
