"""Predicted properties, nearest human norms, and the whole matrix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lexiscope.core.items import Item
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
    word: str  # as typed
    item: Item | None = None  # as the model was asked, which for a training concept is the data set's spelling
    scores: np.ndarray | None = None
    in_training: bool | None = None
    distance: Distance = Distance()
    note: str | None = None


def _items_for(words: Sequence[str], final: FinalModel[NormsModel]) -> dict[str, Item]:
    language, concepts = final.run.language, final.model.concepts
    known = {own.key: own for own in concepts} | {normalize(own.text): own for own in concepts}
    by_lemma = defaultdict(list)
    for key, concept in known.items():
        by_lemma[key.partition(" (")[0]].append(concept)

    def item_for(word: str) -> Item:
        item = language.item(word)
        if listed := known.get(normalize(word)) or known.get(item.key) or known.get(item.sense_name or ""):
            return listed
        if item.sense is None:
            return language.item(item.key)
        options = list(by_lemma[item.lemma])
        if item.is_synset:
            # A vector knows a sense only through a cue, so a synset borrows its hypernym's name as one.
            above = language.synset(item.sense.hypernyms[0]).lemmas if item.sense.hypernyms else []
            options += map(language.item, [item.lemma, *(f"{item.lemma} ({normalize(cue)})" for cue in above)])
        return next((option for option in options if option.sense == item.sense), language.item(item.key))

    return {word: item_for(word) for word in words}


def _predict(words: Sequence[str], final: FinalModel[NormsModel]) -> Iterator[list[Prediction]]:
    model, resources = final.model, final.resources
    trained = set(model.concepts)
    for batch in in_batches(words, 200):
        items = _items_for(batch, final)
        notes = final.obstacles(items)
        asked = list(dict.fromkeys(item for word, item in items.items() if word not in notes))
        scores, distances = {}, {}
        if asked:
            scores = dict(zip(asked, model.predict(asked, resources), strict=True))
        if asked and model.territory:
            distances = dict(zip(asked, model.territory.distances(asked, resources), strict=True))
        yield [
            Prediction(word, note=notes[word])
            if word in notes
            else Prediction(word, item, scores[item], item in trained, distances.get(item, Distance()))
            for word, item in zip(batch, map(items.__getitem__, batch), strict=True)
        ]


@dataclass
class WordRow(Row):
    """Its own columns stand between the word and what is said about the prediction."""

    prediction: Prediction

    def __post_init__(self) -> None:
        if self.prediction.note:
            self.status, self.note = "unknown", self.prediction.note

    def results(self) -> Record:
        return {name: value for name, value in super().columns().items() if name != "prediction"}

    def columns(self) -> Record:
        own = self.prediction
        sense = own.item.sense if own.item else None
        return {
            "word": own.word,
            "sense": sense and sense.name,
            **self.results(),
            "gloss": sense and sense.gloss,
            "concept": own.item and own.item.text,
            "in_training": own.in_training,
            **own.distance._asdict(),
        }


Line = TypeVar("Line", bound=WordRow)


class WordQuery(Query[Line], Generic[Line]):
    def heading(self, row: Line) -> list[str]:
        word, item, _, in_training, (nearest, distance, far), _ = row.prediction
        assert item
        lines = [with_sense(word, item.sense_name) + (f": {item.sense.gloss}" if item.sense else "")]
        if in_training:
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
        for batch in _predict(request.words, final):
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
                    frequency = human.get((own.item.text, names[column]), 0.0) if own.in_training else None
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
        gold = frequencies / np.linalg.norm(frequencies, axis=1, keepdims=True)
        gold = gold[:, np.searchsorted(properties, final.model.properties)]
        for own in (own for batch in _predict(request.words, final) for own in batch):
            if own.scores is None:
                yield NeighborRow(own, origin=final.origin)
                continue
            cosines = gold @ own.scores / np.linalg.norm(own.scores)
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
    takes_top = False
    prefers_csv = True

    def answer(self, request: Request) -> Iterator[MatrixRow]:
        final = request.final_model("norms", NormsModel)
        properties = final.model.properties.tolist()
        return (
            MatrixRow(own, properties, origin=final.origin) for batch in _predict(request.words, final) for own in batch
        )
