"""The query `ratings --wide`: one row for each word, with its measures and its best known value on each scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from more_itertools import map_reduce

from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ratings.known_scale import KnownScale, KnownValue, rating_columns
from lexiscope.queries.ratings.rater import RatingRow
from lexiscope.queries.ratings.ratings import WORDS_AT_ONCE, RatingPanel, wanted_scales
from lexiscope.queries.ratings.scales import RatedScale, scales_called, usual_name
from lexiscope.queries.rows import Record, Row, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.word_measures import WORD_MEASURES


@dataclass
class WideRow(Row):
    """All that is known of one word. `Results.ratings` describes the columns."""

    word: str
    sense: str | None = None
    sentence: str | None = None
    measures: Record = field(default_factory=dict)
    ratings: dict[str, KnownValue | None] = field(default_factory=dict)  # by the name of the scale's column

    def columns(self) -> Record:
        columns: Record = {"word": self.word, "sense": self.sense, **self.measures}
        for name, known in self.ratings.items():
            columns |= rating_columns(name, known)
        return columns | {"sentence": self.sentence}


TAKEN_NAMES = {"run", *WORD_MEASURES, *(column.name for column in fields(WideRow))}


def ask_wide_ratings(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    scales: Sequence[str],
    predicted: bool = False,
) -> Iterator[WideRow]:
    """Yield a row for each word. `Results.ratings` describes the arguments."""
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    rated_scales = wanted_scales(run, choice, scales, predicted=predicted)
    known_scales = _scales_by_column(run, choice, rated_scales, scales)
    panel = RatingPanel(run, choice, rated_scales, predicted=predicted)
    measures = [measure for measure in WORD_MEASURES.values() if measure.suits(run)]

    def empty_row(question: Question, note: str | None) -> WideRow:
        row = WideRow(question.use.text, sentence=question.use.sentence, origin=run.origin, status="unknown", note=note)
        row.measures = dict.fromkeys(measure.name for measure in measures)
        row.ratings = dict.fromkeys(known_scales)
        return row

    def answer(batch: Sequence[Question]) -> Iterator[list[WideRow]]:
        written = [run.language.item(question.use.text).word for question in batch]
        measured = zip(*(measure.cells(run, written) for measure in measures), strict=True)
        for question, word, cells, long_rows in zip(batch, written, measured, panel.answer(batch), strict=True):
            row = empty_row(question, join_notes(dict.fromkeys(long_row.note for long_row in long_rows)))
            if word:
                row.measures = dict(zip(row.measures, cells, strict=True))
            row.status = long_rows[0].status
            row.sense = long_rows[0].sense
            by_scale = {(long_row.origin["dataset"], long_row.scale): long_row for long_row in long_rows}
            row.ratings = {name: _best_known(scale, by_scale) for name, scale in known_scales.items()}
            yield [row]

    yield from answer_in_batches(questions, WORDS_AT_ONCE, answer, empty_row)


def _scales_by_column(
    run: Run, choice: ModelChoice, scales: Sequence[RatedScale], names: Sequence[str]
) -> dict[str, KnownScale]:
    """Join the data sets that share a scale. One that shares only the scale's name gets a column of its own."""
    if names:
        groups = {name.lower(): scales_called(name, scales) for name in names}
    else:
        groups = map_reduce(scales, lambda scale: usual_name(scale.name).replace(" ", "_"))
    columns = {}
    for name, group in groups.items():
        joined = KnownScale(run, group, choice)
        columns[joined.unit.full_name if name in TAKEN_NAMES else name] = joined
        for other in joined.others:
            if other not in joined.human_scales:
                columns[other.full_name] = KnownScale(run, [other], choice)
    return columns


def _best_known(scale: KnownScale, rows: dict[tuple[str | None, str | None], RatingRow]) -> KnownValue | None:
    """Take people's rating from the first data set that has one, in the scale's unit, or else the prediction."""
    for rated, convert in scale.human_scales.items():
        row = rows.get((rated.dataset.name, rated.name))
        if row and row.source == "human":
            return KnownValue(float(convert(np.array(row.human))), "human", rated.dataset.name)
    row = rows.get((scale.dataset, scale.name))
    return KnownValue(row.score, "predicted", scale.dataset) if row and row.score is not None else None
