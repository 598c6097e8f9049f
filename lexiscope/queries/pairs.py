"""The query `pairs`: one row for each pair of words, with what every task and embedding says of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lexiscope.core.items import WordUse
from lexiscope.queries.association.associates import Associates, Probe, word_associates
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.predictions import Prediction, calibration_of
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.questions import PAIR_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.rows import Record, Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.models.fused import predicted_norms
from lexiscope.vectors.senses import sense_vectors

PAIRS_AT_ONCE = 200


@dataclass
class PairRow(Row):
    """The measures of one pair. Overlap is the cosine of two concepts' property norms.

    `overlap`, `forward` and `backward` are people's where there are any, and each one's `_source` says whether it is.
    """

    first: str
    second: str
    overlap: float | None = None
    human_overlap: float | None = None
    forward: float | None = None
    backward: float | None = None
    human_forward: float | None = None
    human_backward: float | None = None
    overlap_source: Source | None = None
    forward_source: Source | None = None
    backward_source: Source | None = None
    cosines: Mapping[str, float | None] = field(default_factory=dict)  # by embedding
    first_sense: str | None = None
    second_sense: str | None = None
    first_length: int | None = None
    second_length: int | None = None
    first_frequency: float | None = None
    second_frequency: float | None = None
    norms: str | None = None  # the data set that gave the overlap
    association: str | None = None  # the data set that gave `forward` and `backward`

    def columns(self) -> Record:
        """Give the fields in order, with a column for each embedding in place of `cosines`."""
        columns: Record = {}
        for name, value in super().columns().items():
            if name == "cosines":
                columns |= {f"cosine_{embedding}": cosine for embedding, cosine in self.cosines.items()}
            else:
                columns[name] = value
        return columns

    def add_note(self, note: str | None) -> None:
        """Add a note, unless another task has said the same."""
        if note and note not in (self.note or ""):
            self.note = join_notes([self.note, note])


def ask_pairs(run: Run, given: QueryInput, choice: ModelChoice, *, predicted: bool) -> Iterator[PairRow]:
    """Yield a row for each pair. `Results.pairs` describes the arguments."""
    questions = read_questions(given, PAIR_COLUMNS, run.language.code)
    predictors = None
    if run.dataset_names("norms"):
        predictors = Predictors(run, choice.for_task(run, "norms"), predicted=predicted, with_frequencies=True)
    associates = word_associates(run, choice.for_task(run, "association")) if run.dataset_names("association") else None

    def unanswered(question: Question, note: str) -> PairRow:
        row = _empty_row(run, question)
        row.status = "unknown"
        row.note = note
        return row

    def answer(batch: Sequence[Question]) -> list[list[PairRow]]:
        unknown_notes = run.vocabulary.unknown([word for question in batch for word in question.words])
        rows = []
        for question in batch:
            note = join_notes(map(unknown_notes.get, question.words))
            rows.append(unanswered(question, note) if note else _empty_row(run, question))
        known_rows = [row for row in rows if row.status == "ok"]
        if known_rows:
            _add_word_measures(known_rows, run)
        if known_rows and predictors:
            _add_overlaps(known_rows, predictors)
        if known_rows and associates:
            _add_association(known_rows, associates, predicted=predicted)
        return [[row] for row in rows]

    yield from answer_in_batches(questions, PAIRS_AT_ONCE, answer, unanswered)


def _empty_row(run: Run, question: Question) -> PairRow:
    first, second = question.words
    return PairRow(first, second, cosines=dict.fromkeys(run.resources.embeddings), origin=run.origin)


def _add_word_measures(rows: Sequence[PairRow], run: Run) -> None:
    """Fill in all that needs no model: the cosines, senses, lengths and frequencies."""
    language = run.language
    items = {word: language.item(word) for row in rows for word in (row.first, row.second)}
    plain_items = [language.as_word(item) for item in items.values()]
    unit_vectors = {
        name: dict(zip(items, sense_vectors(embedder, plain_items, language), strict=True))
        for name, embedder in run.resources.embeddings.items()
    }
    for row in rows:
        cosines = {name: float(vectors[row.first] @ vectors[row.second]) for name, vectors in unit_vectors.items()}
        row.cosines = {name: None if np.isnan(cosine) else cosine for name, cosine in cosines.items()}
        first = items[row.first]
        second = items[row.second]
        row.first_sense = first.sense_name
        row.second_sense = second.sense_name
        row.first_length = len(first.word)
        row.second_length = len(second.word)
        row.first_frequency = run.frequency(first.word)
        row.second_frequency = run.frequency(second.word)


def _add_overlaps(rows: Sequence[PairRow], predictors: Predictors) -> None:
    """Fill in the overlap, from a data set that has or covers both words."""
    predictions = predictors.predict_groups([[WordUse(row.first), WordUse(row.second)] for row in rows])
    for row, (first, second) in zip(rows, predictions, strict=True):
        row.add_note(first.note)
        row.add_note(second.note)
        if first.status != "ok" or second.status != "ok":
            continue
        row.norms = first.dataset
        if first.listing and second.listing:
            row.human_overlap = first.listing.overlap(second.listing)
        if first.source == second.source == "human":
            row.overlap = row.human_overlap
            row.overlap_source = "human"
        elif first.scores is not None and second.scores is not None:
            _add_predicted_overlap(row, first, second)


def _add_predicted_overlap(row: PairRow, first: Prediction, second: Prediction) -> None:
    calibration = calibration_of(first.final.model)
    if not (calibration and first.details and second.details):
        row.add_note("Overlap is predicted by the model `fused` alone.")
        return
    is_one_concept = first.item == second.item
    row.overlap = 1.0 if is_one_concept else calibration.overlap(predicted_norms([first.details, second.details]))
    row.overlap_source = "predicted"


def _add_association(rows: Sequence[PairRow], associates: Associates, *, predicted: bool) -> None:
    """Fill in how strongly each word brings the other to mind."""
    answers = associates.answer([Probe(WordUse(row.first), WordUse(row.second)) for row in rows])
    for row, directions in zip(rows, answers, strict=True):
        row.add_note(directions[0].note)
        if directions[0].status != "ok":
            continue
        forward, backward = directions
        row.forward, row.forward_source = _best_known(forward.score, forward.human, predicted=predicted)
        row.human_forward = forward.human
        row.backward, row.backward_source = _best_known(backward.score, backward.human, predicted=predicted)
        row.human_backward = backward.human
        row.association = forward.origin["dataset"]


def _best_known(score: float | None, human: float | None, *, predicted: bool) -> tuple[float | None, Source]:
    """Give people's value unless there is none or it is not wanted, and otherwise the model's, with its source."""
    return (score, "predicted") if predicted or human is None else (human, "human")
