"""Predicted properties, nearest human norms, and the whole matrix."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.query.base import Query, Record, Request, Row, with_sense
from lexiscope.query.models import FinalModel
from lexiscope.tasks.norms.data import frequency_matrix, property_text
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.models.fused import FusedNorms
from lexiscope.tasks.norms.predictions import Prediction, predictions
from lexiscope.tasks.norms.reasons import Reason, reasons


@dataclass
class WordRow(Row):
    """Its own columns stand between the word and what is said about the prediction."""

    prediction: Prediction

    def __post_init__(self) -> None:
        own, self.note = self.prediction, self.prediction.note
        self.status = "unknown" if own.item is None else "outside" if own.scores is None else "ok"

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
            **own.place.columns(),
        }


Line = TypeVar("Line", bound=WordRow)


class WordQuery(Query[Line], Generic[Line]):
    takes_sentence = True

    def heading(self, row: Line) -> list[str]:
        own, item = row.prediction, row.prediction.item
        assert item
        dataset, (_, nearest, distance) = own.final.record.dataset, own.place
        lines = [with_sense(own.use.text, item.sense_name) + (f": {item.sense.gloss}" if item.sense else "")]
        if own.in_training:
            lines.append(f"From the norms of {dataset}, which have it as {item.text}.")
        elif nearest:
            lines.append(
                f"From the norms of {dataset}, whose nearest concept is {nearest}, at distance {distance:.2f}."
            )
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
    takes_offensive = True
    shown = ("rank", "property", "score", "human", "supported_by")

    def answer(self, request: Request) -> Iterator[PropertyRow]:
        for batch in predictions(request):
            lines: dict[tuple[str, Item], list[Ranked]] = {}
            for dataset, final in {own.final.record.dataset: own.final for own in batch}.items():
                scores = {
                    own.item: own.scores for own in batch if own.final is final and own.item and own.scores is not None
                }
                lines |= {(dataset, item): own for item, own in _ranked(final, scores, request)}
            for own in batch:
                if own.item is None or own.scores is None:
                    yield PropertyRow(own, origin=own.final.origin)
                    continue
                for rank, (name, score, frequency, reason) in enumerate(lines[own.final.record.dataset, own.item], 1):
                    human = own.final.human(frequency) if own.was_normed else None
                    yield PropertyRow(own, rank, name, score, human, reason, origin=own.final.origin)


class Ranked(NamedTuple):
    property: str
    score: float
    frequency: float
    reason: Reason


def _ranked(
    final: FinalModel[NormsModel], scores: Mapping[Item, np.ndarray], request: Request
) -> Iterator[tuple[Item, list[Ranked]]]:
    items, model = list(scores), final.model
    listed = final.rows_with("concept", [item.text for item in items]).to_pylist()
    human = {(row["concept"], row["property"]): row["frequency"] for row in listed}
    language = final.run.language

    def is_welcome(item: Item, name: str) -> bool:
        answer = language.item(property_text(name))
        return request.offensive or not language.is_unwelcome(answer, item, was_said=(item.text, name) in human)

    def best_columns(item: Item) -> np.ndarray:
        welcome = (
            own for own in np.argsort(-scores[item], kind="stable") if is_welcome(item, str(model.properties[own]))
        )
        return np.fromiter(islice(welcome, request.top), int)

    columns = list(map(best_columns, items))
    why = [[Reason()] * len(own) for own in columns]
    if items and isinstance(model, FusedNorms):
        why = reasons(model, items, columns, final.resources)
    for item, best, own in zip(items, columns, why, strict=True):
        figures = zip(model.properties[best].tolist(), scores[item][best].tolist(), own, strict=True)
        yield item, [Ranked(name, score, human.get((item.text, name), 0.0), reason) for name, score, reason in figures]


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
        norms: dict[str, tuple[np.ndarray, csr_array]] = {}
        for own in chain.from_iterable(predictions(request)):
            final = own.final
            if own.scores is None:
                yield NeighborRow(own, origin=final.origin)
                continue
            if final.record.dataset not in norms:
                norms[final.record.dataset] = _unit_norms(final)
            concepts, human = norms[final.record.dataset]
            cosines = human @ own.scores / np.linalg.norm(own.scores)
            for rank, row in enumerate(np.argsort(-cosines, kind="stable")[: request.top], 1):
                yield NeighborRow(own, rank, str(concepts[row]), float(cosines[row]), origin=final.origin)


def _unit_norms(final: FinalModel[NormsModel]) -> tuple[np.ndarray, csr_array]:
    """The data set's concepts, and their norms of unit length in the model's columns."""
    concepts, properties, frequencies = frequency_matrix(final.table)
    frequencies.data /= np.repeat(np.sqrt((frequencies * frequencies).sum(axis=1)), np.diff(frequencies.indptr))
    return concepts, frequencies[:, np.searchsorted(properties, final.model.properties)]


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
        return (
            MatrixRow(own, properties, origin=final.origin)
            for own in chain.from_iterable(predictions(request, from_one_dataset=True))
        )
