"""The baseline: yes when the attribute is nearer to the pivot than to the comparison, by a fitted margin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.matrices import unit_rows
from lexiscope.evidence.citations import Evidence
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.model import Answer, AttributeModel, macro_f1_of


@dataclass
class CosineGap(AttributeModel):
    margin: float = learned()

    def learn(self, data: Triples, resources: Resources) -> None:
        differences = _cosines(data.triples, resources) @ [1, -1]
        margins = np.quantile(differences, np.linspace(0.05, 0.95, 91))
        self.margin = float(margins[macro_f1_of(data.labels, differences > margins[:, None]).argmax()])

    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Answer]:
        (name,) = resources.embeddings
        cosines = _cosines(triples, resources).tolist()
        return [self._answer(triple, name, *own) for triple, own in zip(triples, cosines, strict=True)]

    def _answer(self, triple: Triple, embedding: str, of_pivot: float, of_comparison: float) -> Answer:
        pivot, comparison, attribute = triple.texts
        score = of_pivot - of_comparison - self.margin
        evidence: list[Evidence] = [
            {"word": word, "source": embedding, "text": f"cosine {cosine:.2f} with {attribute}"}
            for word, cosine in ((pivot, of_pivot), (comparison, of_comparison))
        ]
        text = (
            f"{'Yes' if score > 0 else 'No'}, by similarity alone: {attribute} has cosine {of_pivot:.2f} with "
            f"{pivot} and {of_comparison:.2f} with {comparison} [{embedding}]; yes needs a gap of {self.margin:.2f}."
        )
        return Answer(score > 0, score, [text], evidence)


def _cosines(triples: Sequence[Triple], resources: Resources) -> np.ndarray:
    pivots, comparisons, attributes = (
        unit_rows(resources.embed([item.canonical for item in part])) for part in zip(*triples, strict=True)
    )
    return np.stack([(pivots * attributes).sum(axis=1), (comparisons * attributes).sum(axis=1)], axis=1)
