"""Answer many questions a batch at a time, so that rows stream and one question cannot spoil the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from more_itertools import sliced

from lexiscope.core.progress import report_count
from lexiscope.errors import EncoderUnavailableError
from lexiscope.queries.questions import Question
from lexiscope.queries.rows import QueryRow

Member = TypeVar("Member")
Result = TypeVar("Result")


def answer_in_batches(
    questions: Sequence[Question],
    batch_size: int,
    answer: Callable[[Sequence[Question]], Iterable[list[QueryRow]]],
    unanswered: Callable[[Question, str], QueryRow],
) -> Iterator[QueryRow]:
    """Yield the rows of each question in turn, with the user's columns, and report the progress.

    Args:
        questions: All that the user asked.
        batch_size: How many questions are answered at once.
        answer: Gives a list of rows for each question of a batch.
        unanswered: Gives the row of a question that cannot be answered, from the note that says why.
    """

    def single_row(question: Question, error: EncoderUnavailableError) -> list[QueryRow]:
        return [unanswered(question, missing_encoder_note(question.words, error))]

    done = 0
    for batch in sliced(questions, batch_size):
        answers = despite_missing_encoder(batch, answer, single_row)
        for question, rows in zip(batch, answers, strict=True):
            for row in rows:
                row.carried = question.carried
                yield row
        done += len(batch)
        if len(questions) > batch_size:
            report_count(done, len(questions))


def despite_missing_encoder(
    batch: Sequence[Member],
    work: Callable[[Sequence[Member]], Iterable[Result]],
    stand_in: Callable[[Member, EncoderUnavailableError], Result],
) -> list[Result]:
    """Give one result for each member of a batch, even if some need an encoder that cannot be loaded.

    Which texts a model will have encoded is not known in advance, so a batch that fails is halved until the members
    at fault stand alone.

    Args:
        batch: The questions or words to work on.
        work: Gives one result for each member of a batch.
        stand_in: Gives the result of a member that needs the encoder, from the error that says so.
    """
    if not batch:
        return []
    try:
        return list(work(batch))
    except EncoderUnavailableError as error:
        if len(batch) == 1:
            return [stand_in(batch[0], error)]
    middle = len(batch) // 2
    first_half = despite_missing_encoder(batch[:middle], work, stand_in)
    second_half = despite_missing_encoder(batch[middle:], work, stand_in)
    return first_half + second_half


def missing_encoder_note(words: Sequence[str], error: EncoderUnavailableError) -> str:
    """Name the words that went unanswered, since the terminal shows a note without its row, and say briefly why."""
    quoted_words = ", ".join(f"'{word}'" for word in words)
    summary = str(error).partition("\n")[0]
    return f"No answer for {quoted_words}. {summary}"
