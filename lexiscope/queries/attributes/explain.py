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
from lexiscope.queries.attributes.comparable_senses import SenseMatcher
from lexiscope.queries.attributes.labels import human_labels
from lexiscope.queries.attributes.people_first import PeopleFirst
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.final_model import FinalModel, ResolvedUse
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
    explain = partial(_explain, final, people, SenseMatcher.of(run))
    yield from answer_in_batches(questions, batch_size, explain, partial(_unanswered, final))


def _unanswered(final: FinalModel[AttributeModel], question: Question, note: str | None) -> ExplainRow:
    pivot, comparison, attribute = question.words
    return ExplainRow(pivot, comparison, attribute, origin=final.origin, status="unknown", note=note)


def _explain(
    final: FinalModel[AttributeModel],
    people: PeopleFirst | None,
    matcher: SenseMatcher | None,
    batch: Sequence[Question],
) -> Iterator[list[ExplainRow]]:
    words = list(dict.fromkeys(word for question in batch for word in question.words))
    resolved_uses = dict(zip(words, final.resolve([WordUse(word) for word in words]), strict=True))
    as_typed = {question.words: [resolved_uses[word] for word in question.words] for question in batch}
    # People who labelled a triple saw its words as they were typed.
    labels = human_labels(final, list(map(_triple_of, as_typed.values())))
    as_meant = dict(zip(as_typed, _in_comparable_senses(list(as_typed.values()), matcher), strict=True))
    answerable = {words: _triple_of(uses) for words, uses in as_meant.items() if all(use.is_answerable for use in uses)}
    in_order = final.model.predict(list(answerable.values()), final.resources) if answerable else []
    verdicts = dict(zip(answerable, in_order, strict=True))
    for question in batch:
        uses = as_meant[question.words]
        pivot, comparison, _ = uses
        row = _unanswered(final, question, join_notes(use.note for use in uses))
        row.human = labels.get(_triple_of(as_typed[question.words]))
        row.pivot_sense = pivot.item.sense_name if pivot.is_answerable else None
        row.comparison_sense = comparison.item.sense_name if comparison.is_answerable else None
        if verdict := verdicts.get(question.words):
            triple = answerable[question.words]
            answer = people.answer(triple, verdict, row.human) if people else Answer.of_model(verdict)
            row.status = "ok"
            row.discriminative = answer.discriminative
            row.source = answer.source
            row.score = verdict.score
            row.explanation = answer.explanation
            row.evidence = [*answer.evidence, *verdict.evidence]
        yield [row]


def _triple_of(uses: Sequence[ResolvedUse]) -> Triple:
    return Triple(*(use.item for use in uses))


def _in_comparable_senses(
    triples: Sequence[list[ResolvedUse]], matcher: SenseMatcher | None
) -> Iterator[list[ResolvedUse]]:
    """Match each pivot's and comparison's senses, unless the attribute belongs to a sense that this would give up."""
    if matcher is None:
        yield from triples
        return
    pairs = matcher.match([(pivot, comparison) for pivot, comparison, _ in triples])
    for (*as_typed, attribute), pair in zip(triples, pairs, strict=True):
        is_apt = all(matcher.suits(attribute.item, new.item, old.item) for new, old in zip(pair, as_typed, strict=True))
        yield [*(pair if is_apt else as_typed), attribute]
