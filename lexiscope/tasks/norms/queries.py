"""Predicted properties, nearest human norms, and the whole matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lexiscope.core.items import Item, Use
from lexiscope.language.words import normalize
from lexiscope.query.base import Query, Record, Request, Row, with_sense
from lexiscope.query.batches import in_batches
from lexiscope.query.models import FinalModel
from lexiscope.tasks.norms.data import frequency_matrix
from lexiscope.tasks.norms.distance import Distance
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.models.fused import FusedNorms
from lexiscope.tasks.norms.reasons import Reason, reasons


class Prediction(NamedTuple):
    use: Use
    note: str | None = None
    item: Item | None = None  # as the model was asked, which for a training concept is the data set's own
    scores: np.ndarray | None = None
    in_training: bool | None = None
    was_normed: bool = False  # people were asked about this very word, with this very cue
    distance: Distance = Distance()
    shows_sentence: bool = False


class _Concepts:
    """A model's training concepts, to be found by what users type."""

    def __init__(self, concepts: Sequence[Item]) -> None:
        self._by_name = {own.key: own for own in concepts} | {normalize(own.text): own for own in concepts}
        self._by_sense = {(own.lemma, own.sense_name): own for own in reversed(concepts) if own.sense}

    def named(self, item: Item) -> Item | None:
        if item.is_chosen and not (item.cue or item.is_synset):
            return None
        return self._by_name.get(normalize(item.text)) or self._by_name.get(item.key)

    def alike(self, item: Item) -> Item | None:
        return self._by_sense.get((item.lemma, item.sense_name)) or self._by_name.get(item.sense_name or "")


def _predict(request: Request, final: FinalModel[NormsModel]) -> Iterator[list[Prediction]]:
    model, resources, concepts = final.model, final.resources, _Concepts(final.model.concepts)
    trained, shows_sentence = set(model.concepts), request.has_sentences
    for uses in in_batches(request.uses, 200):
        readings = final.read(uses)
        items = {
            own.item: concepts.named(own.item) or concepts.alike(own.item) or final.run.language.as_word(own.item)
            for own in readings
            if own.is_found
        }
        asked = list(dict.fromkeys(items.values()))
        scores, distances = {}, {}
        if asked:
            scores = dict(zip(asked, model.predict(asked, resources), strict=True))
        if asked and model.territory:
            distances = dict(zip(asked, model.territory.distances(asked, resources), strict=True))
        batch = []
        for use, (typed, _, note, is_found) in zip(uses, readings, strict=True):
            prediction = Prediction(use, note, shows_sentence=shows_sentence)
            if is_found:
                item = items[typed]
                was_normed = concepts.named(typed) is not None and not use.sentence
                prediction = prediction._replace(
                    item=item,
                    scores=scores[item],
                    in_training=item in trained,
                    was_normed=was_normed,
                    distance=distances.get(item, Distance()),
                )
            batch.append(prediction)
        yield batch


@dataclass
class WordRow(Row):
    """Its own columns stand between the word and what is said about the prediction."""

    prediction: Prediction

    def __post_init__(self) -> None:
        self.status, self.note = "ok" if self.prediction.item else "unknown", self.prediction.note

    def results(self) -> Record:
        return {name: value for name, value in super().columns().items() if name != "prediction"}

    def columns(self) -> Record:
        own = self.prediction
        sense = own.item.sense if own.item else None
        return {
            "word": own.use.text,
            **({"sentence": own.use.sentence} if own.shows_sentence else {}),
            "sense": sense and sense.name,
            **self.results(),
            "gloss": sense and sense.gloss,
            "concept": own.item and own.item.text,
            "in_training": own.in_training,
            **own.distance._asdict(),
        }


Line = TypeVar("Line", bound=WordRow)


class WordQuery(Query[Line], Generic[Line]):
    takes_sentence = True

    def heading(self, row: Line) -> list[str]:
        word, item, (nearest, distance, far) = row.prediction.use.text, row.prediction.item, row.prediction.distance
        assert item
        lines = [with_sense(word, item.sense_name) + (f": {item.sense.gloss}" if item.sense else "")]
        if row.prediction.in_training:
            lines.append(f"In the training data as {item.text}.")
        elif nearest:
            warning = " That is far from all training concepts: do not trust this prediction." if far else ""
            lines.append(f"Nearest training concept: {nearest}, at distance {distance:.2f}.{warning}")
        return lines


@dataclass
class PropertyRow(WordRow):
    rank: int | None = None
    property: str | None = None
    score: float | None = None
    human: float | None = None
    reason: Reason = field(default_factory=Reason)

    def results(self) -> Record:
        return {"rank": self.rank, "property": self.property, "score": self.score, "human": self.human}

    def columns(self) -> Record:
        return super().columns() | self.reason._asdict()


class Properties(WordQuery[PropertyRow]):
    """What is a thing like? The likeliest properties of each word."""

    name = "properties"
    shown = ("rank", "property", "score", "human", "supported_by")

    def answer(self, request: Request) -> Iterator[PropertyRow]:
        final = request.final_model("norms", NormsModel)
        names = final.model.properties.tolist()
        for batch in _predict(request, final):
            ranked = {
                own.item: np.argsort(-own.scores, kind="stable")[: request.top]
                for own in batch
                if own.item and own.scores is not None
            }
            listed = final.rows_with("concept", [item.text for item in ranked]).to_pylist()
            human = {(row["concept"], row["property"]): row["frequency"] for row in listed}
            why = {}
            if ranked and isinstance(final.model, FusedNorms):
                found = reasons(final.model, list(ranked), list(ranked.values()), final.resources)
                why = dict(zip(ranked, found, strict=True))
            for own in batch:
                if own.item is None or own.scores is None:
                    yield PropertyRow(own, origin=final.origin)
                    continue
                for place, column in enumerate(ranked[own.item]):
                    frequency = human.get((own.item.text, names[column]), 0.0) if own.was_normed else None
                    reason = why[own.item][place] if why else Reason()
                    score = float(own.scores[column])
                    yield PropertyRow(
                        own, place + 1, names[column], score, final.human(frequency), reason, origin=final.origin
                    )


@dataclass
class NeighborRow(WordRow):
    rank: int | None = None
    neighbor: str | None = None
    similarity: float | None = None


class Neighbors(WordQuery[NeighborRow]):
    """Whose human norms are nearest to a word's predicted ones?"""

    name = "neighbors"
    shown = ("rank", "neighbor", "similarity")

    def answer(self, request: Request) -> Iterator[NeighborRow]:
        final = request.final_model("norms", NormsModel)
        concepts, properties, frequencies = frequency_matrix(final.table)
        lengths = np.maximum(np.sqrt((frequencies * frequencies).sum(axis=1)), 1e-9)
        gold = frequencies[:, np.searchsorted(properties, final.model.properties)]
        for own in (own for batch in _predict(request, final) for own in batch):
            if own.scores is None:
                yield NeighborRow(own, origin=final.origin)
                continue
            cosines = gold @ own.scores / lengths / np.linalg.norm(own.scores)
            for rank, row in enumerate(np.argsort(-cosines, kind="stable")[: request.top], 1):
                yield NeighborRow(own, rank, str(concepts[row]), float(cosines[row]), origin=final.origin)


@dataclass
class MatrixRow(WordRow):
    properties: list[str]

    def results(self) -> Record:
        return {}

    def record(self) -> Record:
        about, scores = super().record(), self.prediction.scores
        names = [f"property:{name}" if name in about else name for name in self.properties]
        if scores is None:
            return about | dict.fromkeys(names)
        return about | dict(zip(names, scores.astype(float).round(5).tolist(), strict=True))


class Matrix(Query[MatrixRow]):
    """Every property's score for each word, as CSV unless told otherwise."""

    name = "matrix"
    takes_sentence = True
    takes_top = False
    prefers_csv = True

    def answer(self, request: Request) -> Iterator[MatrixRow]:
        final = request.final_model("norms", NormsModel)
        properties = final.model.properties.tolist()
        return (MatrixRow(own, properties, origin=final.origin) for batch in _predict(request, final) for own in batch)
