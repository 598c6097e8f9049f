"""The query `statements`: true sentences about a word and plausible false ones, for a feature verification task.

A word's *traits* are the phrases that were found true of it, and its *foils* are phrases that were found false of it
but are true of similar things. A phrase is *distinctive* if one or two concepts have it, and otherwise *shared*.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from more_itertools import interleave_longest, partition

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.language.lemmas import NEGATED_PHRASE
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.norms.human_norms import HumanNorms, datasets_in_phrases
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.traits.describer import Describer, Description
from lexiscope.queries.traits.distinctiveness import LEAST_OF_DISTINCTIVE, Distinctiveness
from lexiscope.queries.traits.foils import FoilFinder
from lexiscope.queries.traits.grammar import as_statement, kind_terms
from lexiscope.queries.traits.subjects import SubjectMaker
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.verification.verifier import TASK
from lexiscope.queries.verification.verify import resolve_as_things
from lexiscope.tasks.verification.model import Answer

WORDS_AT_ONCE = 500
DECIMALS = 4
MOST_WORDS = 7  # in a phrase, so that a sentence is read at a glance
LEAST_SHARE_OF_LISTED = 0.25  # of the frequency of the word's commonest property
LEAST_TRUTH_OF_QUALITY = 0.6  # for a listed adjective: people list "is black" for zebra
TOO_VAGUE = ("is associated ", "is like ", "such as ", "means ", "comes in ")


@dataclass
class StatementRow(Row):
    """A sentence about a word, with its right answer."""

    word: str
    sense: str | None = None
    property: str | None = None
    statement: str | None = None
    answer: Answer | None = None
    distinctiveness: float | None = None
    source: Source | None = None
    score: float | None = None
    because: str | None = None


def ask_statements(
    run: Run, given: QueryInput, *, sentence: str | None, pos: str | None, top: int, offensive: bool
) -> Iterator[StatementRow]:
    """Yield each word's true statements, and then its false ones. `Results.statements` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    writer = _Writer(run, limit, Tact(run, offensive=offensive))
    yield from answer_in_batches(questions, WORDS_AT_ONCE, writer.answer, writer.unanswered)


class _Writer:
    """Writes up to `limit` statements for each word, half of them false."""

    def __init__(self, run: Run, limit: int, tact: Tact) -> None:
        run.require_task(TASK)
        datasets = datasets_in_phrases(run)
        if not datasets or run.language.code != "en":
            raise LexiscopeError(
                f"Statements need English property norms in phrases, such as mcrae, and the run {run.name} has none. "
                "Add them to its config and run again."
            )
        self._language = run.language
        self._limit = limit
        self._describer = Describer(run, tact, predicted=False)
        checker = self._describer.checker
        assert checker, "the run has the task"
        self._verifier = checker.verifier
        self._subjects = SubjectMaker(run, self._describer.proposer, predicted=False)
        self._foil_finder = FoilFinder(run, datasets[0], self._describer, checker)
        self._distinctiveness = Distinctiveness(HumanNorms.of(run, datasets[0]), run.language, checker)

    def unanswered(self, question: Question, note: str | None) -> StatementRow:
        """Make a word's row without a statement."""
        return StatementRow(question.use.text, origin=self._verifier.final.origin, status="unknown", note=note)

    def answer(self, batch: Sequence[Question]) -> Iterator[list[StatementRow]]:
        """Yield each word's rows, or else one row that says why there are none."""
        resolved = resolve_as_things(self._verifier, batch)
        things = {
            question.use: word.item
            for question, word in zip(batch, resolved, strict=True)
            if word.is_answerable and self._verifier.speaks_for(word.item)
        }
        subjects = self._subjects.of(list(things), list(things.values()))
        descriptions = list(self._describer.describe(subjects))
        foils = self._foil_finder.foils(subjects, descriptions)
        material = dict(zip(things, zip(descriptions, foils, strict=True), strict=True))
        for question, word in zip(batch, resolved, strict=True):
            row = self.unanswered(question, word.note)
            row.sense = word.item.sense_name if word.is_answerable else None
            if question.use in material:
                rows = self._rows(replace(row, status="ok"), *material[question.use])
                yield rows or [replace(row, note=f"Too little is surely true or false of '{row.word}'.")]
            elif word.is_answerable:
                note = f"The run's judgements are of other kinds of word than '{row.word}'."
                yield [replace(row, status="outside", note=join_notes([row.note, note]))]
            else:
                yield [row]

    def _rows(self, template: StatementRow, description: Description, foils: Sequence[Trait]) -> list[StatementRow]:
        item = description.item
        true_traits = (trait for trait in description.traits if self._is_fit(trait, description))
        false_count = self._limit // 2
        return [
            *islice(self._mixed(template, item, true_traits, "yes"), self._limit - false_count),
            *islice(self._mixed(template, item, foils, "no"), false_count),
        ]

    def _mixed(
        self, template: StatementRow, item: Item, traits: Iterable[Trait], answer: Answer
    ) -> Iterator[StatementRow]:
        """Yield distinctive and shared statements in turn, for as long as there are both."""
        # A foil is as distinctive as it is of the things that do have it.
        measured = [
            (trait, self._distinctiveness.of(trait.name, is_counted=answer == "no" or trait.ground is Ground.LISTED))
            for trait in traits
        ]
        shared, distinctive = partition(lambda pair: pair[1] >= LEAST_OF_DISTINCTIVE, measured)
        for trait, distinctiveness in interleave_longest(distinctive, shared):
            if self._describer.is_tactful(trait, item):
                yield replace(
                    template,
                    property=trait.phrase,
                    statement=as_statement(item, trait.phrase, self._language),
                    answer=answer,
                    distinctiveness=round(distinctiveness, DECIMALS),
                    source=trait.source,
                    score=None if trait.truth is None else round(trait.truth, DECIMALS),
                    because=trait.because,
                )

    def _is_fit(self, trait: Trait, description: Description) -> bool:
        """Tell whether a trait makes a short, affirmative sentence that hardly anyone would reject."""
        phrase = trait.phrase
        if (
            not trait.terms
            or phrase.startswith(TOO_VAGUE)
            or NEGATED_PHRASE.search(phrase)
            or len(phrase.split()) > MOST_WORDS
        ):
            return False
        if trait.ground is Ground.LISTED and trait.share < LEAST_SHARE_OF_LISTED:
            return False
        if trait.is_kind and trait.source != "evidence" and description.item.sense:
            return trait.terms[-1] in kind_terms(description.item, self._language)  # people call a spider an insect
        truth = description.truths.get(self._describer.wording_to_check(trait) or "")
        if truth is None or trait.source == "evidence":
            return True
        return truth.best >= LEAST_TRUTH_OF_QUALITY if trait.is_quality else not (truth.is_peoples and truth.best == 0)
