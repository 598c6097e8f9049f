"""The baseline: yes when the attribute is nearer to the pivot than to the comparison, by a fitted margin."""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.attributes.answer import Answer, macro_f1
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.vectors.embedders import unit_rows


def _cosines(triples: Sequence[Triple], context: Context) -> np.ndarray:
    pivots, comparisons, attributes = (
        unit_rows(context.vectors(context.keys([t[part] for t in triples]))) for part in range(3)
    )
    return np.stack([(pivots * attributes).sum(axis=1), (comparisons * attributes).sum(axis=1)], axis=1)


def fit(data: Triples, context: Context) -> Arrays:
    differences = _cosines(data.triples, context) @ [1, -1]
    margins = np.quantile(differences, np.linspace(0.05, 0.95, 91))
    return {"margin": np.array(margins[macro_f1(data.labels, differences > margins[:, None]).argmax()])}


def predict(model: Arrays, triples: Sequence[Triple], context: Context) -> list[Answer]:
    if not triples:
        return []
    margin, (name,) = float(model["margin"]), context.embeddings
    answers = []
    for triple, cosines in zip(triples, _cosines(triples, context).tolist(), strict=True):
        score = cosines[0] - cosines[1] - margin
        evidence = [
            {"word": word, "source": name, "text": f"cosine {cosine:.2f} with {triple.attribute}"}
            for word, cosine in zip(triple, cosines, strict=False)
        ]
        text = (
            f"{'Yes' if score > 0 else 'No'}, by similarity alone: {triple.attribute} has cosine {cosines[0]:.2f} with "
            f"{triple.pivot} and {cosines[1]:.2f} with {triple.comparison} [{name}]; yes needs a gap of {margin:.2f}."
        )
        answers.append(Answer(score > 0, score, text, evidence))
    return answers
