"""The query `explain`: whether an attribute tells two concepts apart, and why.

A question is a *triple*: the *pivot*, which may have the *attribute*, and the *comparison*, which may lack it. Each
word is resolved to an *item*, which has its sense.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from lexiscope.core.items import WordUse
from lexiscope.evidence.citations import Evidence
from lexiscope.queries.attributes.answer import Answer
from lexiscope.queries.attributes.labels import human_labels
from lexiscope.queries.attributes.people_first import PeopleFirst
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import QueryInput, Question, read_questions
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.sources.tables.word_lists import ListColumns
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel

COLUMNS = ListColumns(required=["pivot", "comparison", "attribute"])
TRIPLES_AT_ONCE = 2000
TRIPLES_AT_ONCE_WITHOUT_VECTORS = 100_000


@dataclass
class ExplainRow(Row):
    """Whether the pivot has the attribute, unlike the comparison."""

    pivot: str
    comparison: str
    attribute: str
    discriminative: bool | None = None
    score: float | None = None
    explanation: str | None = None
    evidence: list[Evidence] | None = None
    human: bool | None = None
    source: Source | None = None
    pivot_sense: str | None = None
    comparison_sense: str | None = None


def ask_explain(run: Run, given: QueryInput, choice: ModelChoice, *, predicted: bool) -> Iterator[ExplainRow]:
    """Yield a row for each triple. `Results.explain` describes the arguments."""
    questions = read_questions(given, COLUMNS, run.language.code)
    final = choice.final_model(run, "attributes", AttributeModel)
    people = None if predicted else PeopleFirst(run, final)
    batch_size = TRIPLES_AT_ONCE if final.resources.embeddings else TRIPLES_AT_ONCE_WITHOUT_VECTORS
    yield from answer_in_batches(questions, batch_size, partial(_explain, final, people), partial(_unanswered, final))


def _unanswered(final: FinalModel[AttributeModel], question: Question, note: str | None) -> ExplainRow:
    pivot, comparison, attribute = question.words
    return ExplainRow(pivot, comparison, attribute, origin=final.origin, status="unknown", note=note)


def _explain(
    final: FinalModel[AttributeModel], people: PeopleFirst | None, batch: Sequence[Question]
) -> Iterator[list[ExplainRow]]:
    words = list(dict.fromkeys(word for question in batch for word in question.words))
    resolved_uses = dict(zip(words, final.resolve([WordUse(word) for word in words]), strict=True))
    senses = {word: resolved.item.sense_name for word, resolved in resolved_uses.items() if resolved.is_answerable}
    triples = {question.words: Triple(*(resolved_uses[word].item for word in question.words)) for question in batch}
    labels = human_labels(final, triples.values())
    answerable = {words: triple for words, triple in triples.items() if senses.keys() >= set(words)}
    in_order = final.model.predict(list(answerable.values()), final.resources) if answerable else []
    verdicts = dict(zip(answerable, in_order, strict=True))
    for question in batch:
        triple = triples[question.words]
        row = _unanswered(final, question, join_notes(resolved_uses[word].note for word in question.words))
        row.human = labels.get(triple)
        row.pivot_sense = senses.get(row.pivot)
        row.comparison_sense = senses.get(row.comparison)
        if verdict := verdicts.get(question.words):
            answer = people.answer(triple, verdict, row.human) if people else Answer.of_model(verdict)
            row.status = "ok"
            row.discriminative = answer.discriminative
            row.source = answer.source
            row.score = verdict.score
            row.explanation = answer.explanation
            row.evidence = [*answer.evidence, *verdict.evidence]
        yield [row]
