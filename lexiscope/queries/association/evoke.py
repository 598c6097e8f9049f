"""The query `evoke`: what a word brings to mind, and what brings it to mind."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from lexiscope.core.items import WordUse
from lexiscope.queries.association.associates import Associates, EvokeRow, Probe
from lexiscope.queries.association.datasets import first_dataset, is_synset_name
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import CARRIED_SENSE_COLUMNS, SENSE_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.run import Run
from lexiscope.sources.tables.word_lists import ListColumns
from lexiscope.tasks.association.model import AssociationModel

COLUMNS = ListColumns(
    required=["cue"], optional=["target"], by_header=SENSE_COLUMNS, also_carried=CARRIED_SENSE_COLUMNS
)
CUES_AT_ONCE = 500
PAIRS_AT_ONCE = 2000


def ask_evoke(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    top: int,
    offensive: bool,
    predicted: bool,
) -> Iterator[EvokeRow]:
    """Yield each cue's strongest associates, or its link with its target. `Results.evoke` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, COLUMNS, run.language.code, sentence, pos)

    @cache
    def associates(*, of_synsets: bool) -> Associates:
        dataset = first_dataset(run, of_synsets=of_synsets)
        final = choice.final_model(run, "association", AssociationModel, dataset)
        return Associates(run, final, offensive=offensive, predicted=predicted)

    def answer(batch: Sequence[Question]) -> Iterator[list[EvokeRow]]:
        for are_synsets, probes in groupby(map(_probe, batch), key=lambda probe: is_synset_name(probe.cue.text)):
            yield from associates(of_synsets=are_synsets).answer(list(probes), limit)

    def unanswered(question: Question, note: str) -> EvokeRow:
        return associates(of_synsets=is_synset_name(question.use.text)).unanswered(_probe(question), note)

    has_lone_cue = any(len(question.words) == 1 for question in questions)
    yield from answer_in_batches(questions, CUES_AT_ONCE if has_lone_cue else PAIRS_AT_ONCE, answer, unanswered)


def _probe(question: Question) -> Probe:
    if len(question.words) == 1:
        return Probe(question.use)
    return Probe(question.use, WordUse(question.words[1]))
