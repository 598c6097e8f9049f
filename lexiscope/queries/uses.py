"""The query `uses`: how alike a word's meaning is in two sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexiscope.core.items import WordUse
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.questions import QueryInput, Question, read_questions
from lexiscope.queries.rows import Row, join_notes
from lexiscope.queries.run import Run
from lexiscope.sources.tables.word_lists import ListColumns

COLUMNS = ListColumns(required=["word", "first", "second"])
SENTENCE_PAIRS_AT_ONCE = 250


@dataclass
class UsesRow(Row):
    """A word in two sentences, `first` and `second`, with its sense in each."""

    word: str
    first: str
    second: str
    similarity: float | None = None
    first_sense: str | None = None
    second_sense: str | None = None


def ask_uses(run: Run, given: QueryInput) -> Iterator[UsesRow]:
    """Yield a row for each word and its two sentences. `Results.uses` describes the arguments."""
    english = run.english()

    def unanswered(question: Question, note: str) -> UsesRow:
        word, first, second = question.words
        return UsesRow(word, first, second, origin=run.origin, status="unknown", note=note)

    def answer(batch: Sequence[Question]) -> Iterator[list[UsesRow]]:
        uses = [WordUse(question.words[0], sentence) for question in batch for sentence in question.words[1:]]
        usages = english.weigh_senses(uses)
        pairs = list(zip(usages[::2], usages[1::2], strict=True))
        comparable = {row: pair for row, pair in enumerate(pairs) if all(usage.senses for usage in pair)}
        similarities = dict(zip(comparable, english.usages.similarities(list(comparable.values())), strict=True))
        for row, (question, (in_first, in_second)) in enumerate(zip(batch, pairs, strict=True)):
            word, first, second = question.words
            note = join_notes(dict.fromkeys([in_first.note, in_second.note]))
            if row in similarities:
                senses = (in_first.item.sense_name, in_second.item.sense_name)
                yield [UsesRow(word, first, second, similarities[row], *senses, origin=run.origin, note=note)]
            else:
                yield [unanswered(question, note or f"WordNet has no sense of '{word}'.")]

    questions = read_questions(given, COLUMNS, english.code)
    yield from answer_in_batches(questions, SENTENCE_PAIRS_AT_ONCE, answer, unanswered)
