"""The query `matrix`: every property's score, in one row for each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.word_rows import WordRow, answer_from_predictions
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

DECIMALS = 5
LEAST_CHECKED_SCORE = 0.005  # a lower score is as good as 0, whatever people denied


@dataclass
class MatrixRow(WordRow):
    """A word's score for each of `properties`."""

    properties: list[str]
    scores: np.ndarray | None = None

    def result_columns(self) -> Record:
        return {"source": self.prediction.source if self.status == "ok" else None}

    def answer_record(self) -> Record:
        """Put the scores last. A property with the name of another column gets `property:` before it."""
        record = super().answer_record()
        names = [f"property:{name}" if name in record else name for name in self.properties]
        if self.scores is None:
            return record | dict.fromkeys(names)
        return record | dict(zip(names, self.scores.astype(float).round(DECIMALS).tolist(), strict=True))


def ask_matrix(
    run: Run, given: QueryInput, choice: ModelChoice, *, sentence: str | None, pos: str | None, predicted: bool
) -> Iterator[MatrixRow]:
    """Yield a row for each word. `Results.matrix` describes the arguments."""
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    # One data set answers, so that all rows have the same columns.
    predictors = Predictors(run, choice, choice.datasets(run, "norms")[:1], predicted=predicted)
    properties = predictors.first.final.model.properties.tolist()

    def row_of(prediction: Prediction) -> MatrixRow:
        scores = prediction.scores if predicted else _best_known(prediction, properties)
        return MatrixRow(prediction, properties, scores)

    def rows_of(predictions: Sequence[Prediction]) -> list[list[MatrixRow]]:
        return [[row_of(prediction)] for prediction in predictions]

    yield from answer_from_predictions(questions, predictors, rows_of, row_of)


def _best_known(prediction: Prediction, properties: Sequence[str]) -> np.ndarray | None:
    """Give 1 for what people listed, 0 for what they denied and for opposites, and otherwise the model's score."""
    testimony = prediction.testimony
    if prediction.status != "ok" or testimony is None:
        return None
    scores = np.zeros(len(properties)) if prediction.scores is None else prediction.scores.copy()
    if prediction.listing:
        scores[np.isin(properties, list(prediction.listing.frequencies))] = 1
    for column in np.flatnonzero(scores >= LEAST_CHECKED_SCORE).tolist():
        if testimony.rules_out(properties[column]):
            scores[column] = 0
    return scores
