"""The query `verify`: whether a property is true of a word, and why."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from lexiscope.core.items import Item
from lexiscope.language.words import WORD_PATTERN
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.final_model import ResolvedUse
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import CARRIED_SENSE_COLUMNS, SENSE_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.verification.verifier import PAIRS_AT_ONCE, Verdict, Verifier
from lexiscope.queries.vocabulary import MOST_CHARACTERS
from lexiscope.sources.tables.word_lists import ListColumns
from lexiscope.tasks.verification.model import Answer
from lexiscope.tasks.verification.predicates import AUXILIARIES, with_pronoun

COLUMNS = ListColumns(required=["word", "property"], by_header=SENSE_COLUMNS, also_carried=CARRIED_SENSE_COLUMNS)
DECIMALS = 4
NO_PROPERTY = re.compile(rf"(?:{AUXILIARIES}) not")  # as "cannot" is parsed


@dataclass
class VerifyRow(Row):
    """Whether a property is true of a word."""

    word: str
    sense: str | None
    property: str
    score: float | None = None
    answer: Answer | None = None
    source: Source | None = None
    human: float | None = None
    explanation: str | None = None


def ask_verify(
    run: Run, given: QueryInput, choice: ModelChoice, *, sentence: str | None, pos: str | None, predicted: bool
) -> Iterator[VerifyRow]:
    """Yield a row for each pair of a word and a property. `Results.verify` describes the arguments."""
    questions = read_questions(given, COLUMNS, run.language.code, sentence, pos)
    verifier = Verifier.of(run, choice, predicted=predicted)
    yield from answer_in_batches(questions, PAIRS_AT_ONCE, partial(_verify, verifier), partial(_unanswered, verifier))


def _unanswered(verifier: Verifier, question: Question, note: str | None) -> VerifyRow:
    word, wording = _word_and_wording(question)
    return VerifyRow(word, None, wording, origin=verifier.final.origin, status="unknown", note=note)


def _word_and_wording(question: Question) -> tuple[str, str]:
    word, wording, *_ = (*question.words, "")
    return word, wording


def _verify(verifier: Verifier, batch: Sequence[Question]) -> list[list[VerifyRow]]:
    rows = []
    answerable: list[tuple[VerifyRow, Item, str]] = []
    faults = faults_of_wordings(verifier, [_word_and_wording(question)[1] for question in batch])
    for question, resolved in zip(batch, resolve_as_things(verifier, batch), strict=True):
        row = _unanswered(verifier, question, resolved.note)
        rows.append([row])
        row.note = join_notes([row.note, faults.get(row.property)])
        if resolved.is_answerable:
            row.sense = resolved.item.sense_name
            if row.property not in faults:
                answerable.append((row, resolved.item, with_pronoun(row.property, resolved.item)))

    verdicts = verifier.verdicts([(item, wording) for _, item, wording in answerable])
    for (row, _, _), verdict in zip(answerable, verdicts, strict=True):
        _fill_in(row, verdict, verifier)
    return rows


def resolve_as_things(verifier: Verifier, batch: Sequence[Question]) -> list[ResolvedUse]:
    """Resolve the words. One such as fly, which is a verb when it stands alone, is taken as the thing."""
    resolved = verifier.final.resolve([question.use for question in batch])
    doubtful = [
        position
        for position, (question, word) in enumerate(zip(batch, resolved, strict=True))
        if word.is_answerable and not word.item.is_chosen and not verifier.speaks_for(word.item)
    ]
    as_nouns = verifier.final.resolve([batch[position].use._replace(pos="n") for position in doubtful])
    for position, noun in zip(doubtful, as_nouns, strict=True):
        if noun.is_answerable and verifier.speaks_for(noun.item):
            resolved[position] = noun
    return resolved


def faults_of_wordings(verifier: Verifier, wordings: Sequence[str]) -> dict[str, str]:
    """Give a note for each wording that is empty, far too long, or has a word that the run does not know."""
    faults = {}
    words_of = {}
    for wording in dict.fromkeys(wordings):
        if len(wording) > MOST_CHARACTERS:
            faults[wording] = f"The property is longer than {MOST_CHARACTERS} characters. Give one short phrase."
        elif not WORD_PATTERN.search(wording) or NO_PROPERTY.fullmatch(verifier.parse(wording).text):
            faults[wording] = 'The property is empty. Give one such as "can fly".'
        elif not verifier.is_judged(wording):
            words = verifier.final.language.content_words(verifier.parse(wording).text)
            words_of[wording] = [word for word in words if word.isalpha()]
    notes = verifier.final.vocabulary.unknown(sorted({word for words in words_of.values() for word in words}))
    for wording, words in words_of.items():
        if note := join_notes(notes.get(word) for word in words):
            faults[wording] = note
    return faults


def _fill_in(row: VerifyRow, verdict: Verdict, verifier: Verifier) -> None:
    """Answer a row. Of a word that the judgements cannot speak for, only what people said is given."""
    is_inside = verifier.speaks_for(verdict.item)
    row.human = None if verdict.human is None else round(verdict.human, DECIMALS)
    if not is_inside and verdict.source != "human":
        row.status = "outside"
        row.note = join_notes([row.note, f"The run's judgements are of other kinds of word than '{row.word}'."])
        return
    if verdict.item.sense is None and verdict.source != "human" and verifier.final.language.code == "en":
        caution = f"The dictionary lacks '{row.word}', so it is taken to be a thing. Give --definition to be surer."
        row.note = join_notes([row.note, caution])
    row.status = "ok"
    row.score = round(verdict.probability, DECIMALS) if is_inside else None
    row.answer = verdict.answer
    row.source = verdict.source
    row.explanation = " ".join([f"{verdict.answer.capitalize()}.", *verifier.reasons(verdict)])
