"""The query `properties`: what a thing is like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.reasons import Reason, reason_for
from lexiscope.queries.norms.word_rows import WordRow, answer_from_predictions
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.ranking import descending, row_limit
from lexiscope.queries.rows import Record, Source
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.tasks.norms.data import property_text


@dataclass
class PropertyRow(WordRow):
    """One property of a word, which people listed or probably would."""

    rank: int | None = None
    property: str | None = None  # as the data set spells it
    score: float | None = None
    human: float | None = None
    source: Source | None = None
    property_text: str | None = None  # in plain words
    opposite: bool | None = None  # whether it stands for its own negation
    reason: Reason = field(default_factory=Reason)

    def result_columns(self) -> Record:
        return {
            "rank": self.rank,
            "property": self.property,
            "score": self.score,
            "human": self.human,
            "source": self.source,
        }

    def columns(self) -> Record:
        wording = {"property_text": self.property_text, "opposite": self.opposite}
        return super().columns() | wording | self.reason._asdict()


class _Property(NamedTuple):
    """A property that may be shown for a word."""

    name: str
    column: int | None  # among the model's properties
    source: Source


def ask_properties(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    top: int,
    offensive: bool,
    predicted: bool,
) -> Iterator[PropertyRow]:
    """Yield each word's best properties. `Results.properties` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    tact = Tact(run, offensive=offensive)

    def rows_of_word(prediction: Prediction) -> list[PropertyRow]:
        ranking = _guessed(prediction) if predicted else _best_known(prediction)
        shown = (ranked for ranked in ranking if _is_tactful(ranked.name, prediction, tact))
        rows = [_row(prediction, rank, ranked) for rank, ranked in enumerate(islice(shown, limit), 1)]
        return rows or [PropertyRow(prediction)]

    def rows_of(predictions: Sequence[Prediction]) -> list[list[PropertyRow]]:
        # The evidence is stored in alphabetical order, so going through the words in that order reads it once.
        alphabetical = sorted(range(len(predictions)), key=lambda position: predictions[position].use.text.lower())
        rows_by_position = {position: rows_of_word(predictions[position]) for position in alphabetical}
        return [rows_by_position[position] for position in range(len(predictions))]

    yield from answer_from_predictions(questions, Predictors(run, choice, predicted=predicted), rows_of, PropertyRow)


def _best_known(prediction: Prediction) -> Iterator[_Property]:
    """Rank what people listed, the commonest first, and then the model's guesses that they did not deny."""
    testimony = prediction.testimony
    if testimony is None:
        return iter(())
    frequencies = prediction.listing.frequencies if prediction.listing else {}
    listed = (_Property(name, prediction.column_of(name), "human") for name in frequencies)
    unlisted = (guess for guess in _guessed(prediction) if guess.name not in frequencies)
    return chain(listed, (guess for guess in unlisted if not testimony.denial_of(property_text(guess.name))))


def _guessed(prediction: Prediction) -> Iterator[_Property]:
    """Rank the properties by the model's scores. The word itself is no guess, unless people listed it."""
    if prediction.item is None or prediction.scores is None:
        return
    names = prediction.final.model.properties
    for column in descending(prediction.scores):
        name = str(names[column])
        if name != prediction.item.lemma or prediction.human_frequency(name):
            yield _Property(name, column, "predicted")


def _is_tactful(name: str, prediction: Prediction, tact: Tact) -> bool:
    assert prediction.meant, "only a word that is known has properties"
    text = property_text(name)
    # A phrase is judged by its words, so there is no need to search the dictionary for the whole of it.
    property_item = Item(text, word=text, lemma=text) if " " in text else prediction.final.language.item(text)
    return tact.allows(property_item, prediction.meant, was_said=bool(prediction.human_frequency(name)))


def _row(prediction: Prediction, rank: int, ranked: _Property) -> PropertyRow:
    assert prediction.testimony, "only a word that is known has properties"
    is_opposite = prediction.testimony.is_opposite(ranked.name)
    text = _plain_text(ranked.name)
    row = PropertyRow(
        prediction,
        rank=rank,
        property=ranked.name,
        human=prediction.human_frequency(ranked.name),
        source=ranked.source,
        property_text=f"opposite of {text}" if is_opposite else text,
        opposite=is_opposite,
    )
    if ranked.column is not None and prediction.scores is not None:
        row.score = float(prediction.scores[ranked.column])
        row.reason = reason_for(prediction, ranked.column)
    return row


def _plain_text(name: str) -> str:
    text = re.sub(r"^eg_-_", "such as ", name)
    return property_text(text) if "_" in text else text
