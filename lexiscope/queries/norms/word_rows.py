"""What the queries `properties`, `neighbors` and `matrix` share: rows about one word's predicted norms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from lexiscope.core.items import WordUse
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.questions import Question
from lexiscope.queries.rows import Record, Row

WORDS_AT_ONCE = 1000  # tables are read in parts, and a large batch reads each part once for many words


@dataclass
class WordRow(Row):
    """A row about a word's predicted norms, from which it takes its origin, status and note."""

    prediction: Prediction
    origin: dict[str, str] = field(init=False)
    has_sentence_column: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        self.origin = self.prediction.final.origin
        self.status = self.prediction.status
        self.note = self.prediction.note

    def result_columns(self) -> Record:
        """Give the columns that stand between the word and the description of its prediction."""
        return {}

    def columns(self) -> Record:
        prediction = self.prediction
        item = prediction.item or (prediction.meant if prediction.listing else None)
        sense = item.sense if item else None
        columns: Record = {"word": prediction.use.text}
        if self.has_sentence_column:
            columns["sentence"] = prediction.use.sentence
        return columns | {
            "sense": sense.name if sense else None,
            **self.result_columns(),
            "gloss": sense.gloss if sense else None,
            "concept": item.text if item else None,
            "in_training": prediction.in_training,
            **prediction.domain.as_columns(),
            **prediction.measures._asdict(),
            **{f"human_{name}": value for name, value in prediction.human_measures._asdict().items()},
        }


NormsRow = TypeVar("NormsRow", bound=WordRow)


def answer_from_predictions(
    questions: Sequence[Question],
    predictors: Predictors,
    rows_of: Callable[[Sequence[Prediction]], Iterable[list[NormsRow]]],
    empty_row: Callable[[Prediction], NormsRow],
    predict: Callable[[Sequence[WordUse]], Sequence[Prediction]] | None = None,
) -> Iterator[NormsRow]:
    """Predict the norms of the questions' words, and yield a query's rows about them.

    Args:
        questions: One for each word.
        predictors: The data sets that may answer.
        rows_of: Gives a list of rows for each prediction of a batch.
        empty_row: Gives the row of a word without scores.
        predict: Chooses the data sets in place of `predictors.predict`.
    """

    def answer(batch: Sequence[Question]) -> Iterable[list[NormsRow]]:
        return rows_of((predict or predictors.predict)([question.use for question in batch]))

    def unanswered(question: Question, note: str) -> NormsRow:
        return empty_row(Prediction(question.use, predictors.first.final, note))

    has_sentences = any(question.use.sentence for question in questions)
    for row in answer_in_batches(questions, WORDS_AT_ONCE, answer, unanswered):
        row.has_sentence_column = has_sentences
        yield row
