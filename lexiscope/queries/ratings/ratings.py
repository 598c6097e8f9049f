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
    wanted_scales = _wanted_scales(run, choice, scales, predicted=predicted)
    raters = _raters(run, choice, wanted_scales, predicted=predicted)
    dataset_names = ", ".join(dict.fromkeys(scale.dataset.name for scale in wanted_scales))

    def answer(batch: Sequence[Question]) -> Iterator[list[RatingRow]]:
        uses = [question.use for question in batch]
        readings = run.language.disambiguate(uses)
        answers = [rater.rate(uses, readings) for rater in raters]
        for use, reading, *rows_by_dataset in zip(uses, readings, *answers, strict=True):
            rows = list(chain.from_iterable(rows_by_dataset))
            if answered := [row for row in rows if row.status == "ok"]:
                yield sorted(answered, key=lambda row: row.source != "human")
            else:
                # An unknown word gets one row, not one for each data set.
                unrated = raters[0].unanswered(use, reading.note or f"'{use.text}' is not rated in {dataset_names}.")
                yield [next((row for row in rows if row.note), unrated)]

    def unanswered(question: Question, note: str) -> RatingRow:
        return raters[0].unanswered(question.use, note)

    yield from answer_in_batches(questions, WORDS_AT_ONCE, answer, unanswered)


def _wanted_scales(run: Run, choice: ModelChoice, names: Sequence[str], *, predicted: bool) -> list[RatedScale]:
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
