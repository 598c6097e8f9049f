"""The query `neighbors`: whose human norms are nearest to a word's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.word_rows import WordRow, answer_from_predictions
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.ranking import descending, row_limit
from lexiscope.queries.rows import Record, Source
from lexiscope.queries.run import Run


@dataclass
class NeighborRow(WordRow):
    """One normed concept, and the cosine of its human norms with a word's human or predicted ones."""

    rank: int | None = None
    neighbor: str | None = None
    similarity: float | None = None
    source: Source | None = None

    def result_columns(self) -> Record:
        return {"rank": self.rank, "neighbor": self.neighbor, "similarity": self.similarity, "source": self.source}


def ask_neighbors(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    top: int,
    predicted: bool,
) -> Iterator[NeighborRow]:
    """Yield each word's nearest concepts. `Results.neighbors` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)

    def rows_of(predictions: Sequence[Prediction]) -> Iterator[list[NeighborRow]]:
        for prediction in predictions:
            yield _nearest_concepts(prediction, HumanNorms.of(run, prediction.dataset), limit)

    yield from answer_from_predictions(questions, Predictors(run, choice, predicted=predicted), rows_of, NeighborRow)


def _nearest_concepts(prediction: Prediction, norms: HumanNorms, limit: int) -> list[NeighborRow]:
    """Rank the concepts by what people listed for the word, or else by its predicted norms."""
    listing = prediction.listing if prediction.source == "human" else None
    if listing:
        frequencies = listing.frequencies
        cosines = norms.cosines(norms.columns_of(list(frequencies)), np.array(list(frequencies.values())))
    elif prediction.scores is not None:
        cosines = norms.cosines(norms.columns_of(prediction.final.model.properties), prediction.scores)
    else:
        return [NeighborRow(prediction)]
    # By people's norms, the word itself would always be the nearest.
    others = (row for row in descending(cosines) if not listing or norms.concepts[row] != listing.concept)
    return [
        NeighborRow(prediction, rank, norms.concepts[row], float(cosines[row]), prediction.source)
        for rank, row in enumerate(islice(others, limit), 1)
    ]
