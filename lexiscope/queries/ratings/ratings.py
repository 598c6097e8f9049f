"""The query `ratings`: how concrete, pleasant or large a word is, on every scale of the run."""

from collections.abc import Iterator, Sequence
from itertools import chain

from more_itertools import map_reduce

from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ratings.rater import Rater, RatingRow
from lexiscope.queries.ratings.scales import RatedScale, chosen_scales, scales_called
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.model import RatingsModel

WORDS_AT_ONCE = 500
MANY_SCALES = 12  # a data set with more comes after the others, which it would bury


def ask_ratings(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    scales: Sequence[str],
    predicted: bool = False,
) -> Iterator[RatingRow]:
    """Yield a row for each word, data set and scale, people's first. `Results.ratings` describes the arguments."""
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    panel = RatingPanel(run, choice, wanted_scales(run, choice, scales, predicted=predicted), predicted=predicted)
    yield from answer_in_batches(questions, WORDS_AT_ONCE, panel.answer, panel.unanswered)


class RatingPanel:
    """The answers of all the data sets that have one of some scales."""

    def __init__(self, run: Run, choice: ModelChoice, scales: Sequence[RatedScale], *, predicted: bool) -> None:
        self._language = run.language
        self._raters = _raters(run, choice, scales, predicted=predicted)
        self._dataset_names = ", ".join(dict.fromkeys(scale.dataset.name for scale in scales))

    def answer(self, questions: Sequence[Question]) -> Iterator[list[RatingRow]]:
        """Yield each word's rows, people's first. An unknown word gets one row, not one for each data set."""
        uses = [question.use for question in questions]
        readings = self._language.disambiguate(uses)
        answers = [rater.rate(uses, readings) for rater in self._raters]
        for question, reading, *rows_by_dataset in zip(questions, readings, *answers, strict=True):
            rows = list(chain.from_iterable(rows_by_dataset))
            if answered := [row for row in rows if row.status == "ok"]:
                yield sorted(answered, key=lambda row: row.source != "human")
            else:
                note = reading.note or f"'{question.use.text}' is not rated in {self._dataset_names}."
                yield [next((row for row in rows if row.note), self.unanswered(question, note))]

    def unanswered(self, question: Question, note: str) -> RatingRow:
        """Make the row of a word that cannot be rated."""
        return self._raters[0].unanswered(question.use, note)


def wanted_scales(run: Run, choice: ModelChoice, names: Sequence[str], *, predicted: bool) -> list[RatedScale]:
    """List the scales that have one of some names or, if none are given, all. Those to predict must have a model."""
    scales = chosen_scales(run, choice)
    if names:
        called = {scale for name in names for scale in scales_called(name, scales)}
        scales = [scale for scale in scales if scale in called]
    if not predicted:
        return scales
    if not any(scale.is_modelled for scale in scales):
        raise scales[0].without_model_error()
    return [scale for scale in scales if scale.is_modelled]


def _raters(run: Run, choice: ModelChoice, scales: Sequence[RatedScale], *, predicted: bool) -> list[Rater]:
    """Make a rater for each data set that has one of some scales."""
    names_by_dataset = map_reduce(scales, lambda scale: scale.dataset, lambda scale: scale.name)
    datasets = list(names_by_dataset)
    if not predicted:
        datasets.sort(key=lambda dataset: len(dataset.rating_counts) > MANY_SCALES)
    raters = []
    for dataset in datasets:
        is_modelled = not dataset.record.is_looked_up
        final = choice.final_model(run, "ratings", RatingsModel, dataset.name) if is_modelled else None
        raters.append(Rater(dataset, names_by_dataset[dataset], final, run.name, predicted=predicted))
    return raters
