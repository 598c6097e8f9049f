"""The query `senses`: which senses a word has, and which is meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexiscope.core.items import Disambiguation
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Row
from lexiscope.queries.run import Run

WORDS_AT_ONCE = 500


@dataclass
class SenseRow(Row):
    """One sense of a word, with the probability that it is the one meant."""

    word: str
    sentence: str | None
    rank: int | None = None
    sense: str | None = None
    gloss: str | None = None
    probability: float | None = None


def ask_senses(
    run: Run, given: QueryInput, *, sentence: str | None, pos: str | None, top: int | None
) -> Iterator[SenseRow]:
    """Yield each word's senses, the likeliest first. `Results.senses` describes the arguments."""
    limit = row_limit(top)
    english = run.english()

    def unanswered(question: Question, note: str) -> SenseRow:
        return SenseRow(question.use.text, question.use.sentence, origin=run.origin, status="unknown", note=note)

    def rows_of(question: Question, disambiguation: Disambiguation) -> list[SenseRow]:
        use = question.use
        if not disambiguation.senses:
            return [unanswered(question, disambiguation.note or f"WordNet has no sense of '{use.text}'.")]
        return [
            SenseRow(
                use.text,
                use.sentence,
                rank,
                sense.name,
                sense.gloss,
                probability,
                origin=run.origin,
                note=disambiguation.note,
            )
            for rank, (sense, probability) in enumerate(disambiguation.senses[:limit], 1)
        ]

    def answer(batch: Sequence[Question]) -> Iterator[list[SenseRow]]:
        unknown_notes = run.vocabulary.unknown_uses([question.use for question in batch])
        known_uses = [question.use for question in batch if question.use not in unknown_notes]
        disambiguations = dict(zip(known_uses, english.weigh_senses(known_uses), strict=True))
        for question in batch:
            if question.use in disambiguations:
                yield rows_of(question, disambiguations[question.use])
            else:
                yield [unanswered(question, unknown_notes[question.use])]

    questions = read_questions(given, WORD_COLUMNS, english.code, sentence, pos)
    yield from answer_in_batches(questions, WORDS_AT_ONCE, answer, unanswered)
