"""The query `contrast`: what each of two words has that the other lacks, and what they share.

Each word is described by its traits, which are phrases that were found true of it (`queries/traits`). One that both
words have is shared (`shared.py`), and one that is found false of the other word is a difference (`differences.py`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from more_itertools import flatten

from lexiscope.core.items import Item, WordUse
from lexiscope.evidence.citations import as_sentence
from lexiscope.queries.attributes.comparable_senses import SenseMatcher
from lexiscope.queries.attributes.differences import Difference, DifferenceFinder
from lexiscope.queries.attributes.shared import shared_traits
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import PAIR_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.traits.describer import Describer, Description
from lexiscope.queries.traits.subjects import SubjectMaker
from lexiscope.queries.traits.trait import Trait
from lexiscope.tasks.attributes.model import AttributeModel

PAIRS_AT_ONCE = 200
BOTH = "both"


@dataclass
class ContrastRow(Row):
    """One property of either word, or of both."""

    first: str
    second: str
    attribute: str | None = None  # the word that the property turns on
    side: str | None = None  # the word that has it, or `BOTH`
    score: float | None = None
    because: str | None = None  # what attests that the word has it
    explanation: str | None = None
    source: Source | None = None
    first_sense: str | None = None
    second_sense: str | None = None
    property: str | None = None  # as a phrase


def ask_contrast(
    run: Run, given: QueryInput, choice: ModelChoice, *, top: int, offensive: bool, predicted: bool
) -> Iterator[ContrastRow]:
    """Yield each pair's differences and shared properties. `Results.contrast` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, PAIR_COLUMNS, run.language.code)
    contraster = _Contraster(run, choice, limit, Tact(run, offensive=offensive), predicted=predicted)
    yield from answer_in_batches(questions, PAIRS_AT_ONCE, contraster.answer, contraster.unanswered)


class _Contraster:
    """The models with which pairs of words are contrasted."""

    def __init__(self, run: Run, choice: ModelChoice, limit: int, tact: Tact, *, predicted: bool) -> None:
        """Open the models. `limit` is the most rows for each word, and for what they share."""
        self._limit = limit
        self._final = choice.final_model(run, "attributes", AttributeModel)
        self._describer = Describer(run, tact, predicted=predicted)
        self._subjects = SubjectMaker(run, self._describer.proposer, predicted=predicted)
        self._matcher = SenseMatcher.of(run)
        self._finder = DifferenceFinder(run, self._describer, self._final)

    def answer(self, batch: Sequence[Question]) -> Iterator[list[ContrastRow]]:
        """Yield each pair's rows, or else one row that says why there are none."""
        words = list(dict.fromkeys(word for question in batch for word in question.words))
        resolved_uses = dict(zip(words, self._final.resolve([WordUse(word) for word in words]), strict=True))
        pairs = [(resolved_uses[question.words[0]], resolved_uses[question.words[1]]) for question in batch]
        if self._matcher:
            pairs = self._matcher.match(pairs)
        known_pairs = [(one.item, other.item) for one, other in pairs if one.is_answerable and other.is_answerable]
        descriptions = self._describe(list(dict.fromkeys(flatten(known_pairs))))
        ordered = list(dict.fromkeys(each for one, other in known_pairs for each in ((one, other), (other, one))))
        found = self._finder.differences([(descriptions[one], descriptions[other]) for one, other in ordered])
        differences = dict(zip(ordered, found, strict=True))

        for question, (one, other) in zip(batch, pairs, strict=True):
            empty = self.unanswered(question, join_notes([one.note, other.note]))
            empty.first_sense = one.item.sense_name if one.is_answerable else None
            empty.second_sense = other.item.sense_name if other.is_answerable else None
            if not (one.is_answerable and other.is_answerable):
                yield [empty]
                continue
            first = descriptions[one.item]
            second = descriptions[other.item]
            template = replace(empty, status="ok")
            rows = [
                *self._difference_rows(replace(template, side=empty.first), first, differences[one.item, other.item]),
                *self._difference_rows(replace(template, side=empty.second), second, differences[other.item, one.item]),
            ]
            told_apart = {row.property for row in rows}
            rows += (row for row in self._shared_rows(template, first, second) if row.property not in told_apart)
            yield rows or [replace(empty, note=f"The sources say too little of {empty.first} and {empty.second}.")]

    def _describe(self, items: Sequence[Item]) -> dict[Item, Description]:
        subjects = self._subjects.of(list(map(_use_for, items)), items)
        return dict(zip(items, self._describer.describe(subjects), strict=True))

    def unanswered(self, question: Question, note: str | None) -> ContrastRow:
        """Make a pair's row without any results."""
        first, second = question.words
        return ContrastRow(first, second, origin=self._final.origin, status="unknown", note=note)

    def _difference_rows(
        self, template: ContrastRow, word: Description, differences: Sequence[Difference]
    ) -> Iterator[ContrastRow]:
        tactful = (each for each in differences if self._describer.is_tactful(each.trait, word.item))
        for difference in islice(tactful, self._limit):
            yield replace(
                template,
                attribute=difference.attribute,
                property=difference.trait.phrase,
                score=difference.score,
                because=difference.trait.because,
                explanation=f"{as_sentence(difference.trait.because)} {as_sentence(difference.lack)}",
                source=difference.trait.source,
            )

    def _shared_rows(self, template: ContrastRow, first: Description, second: Description) -> Iterator[ContrastRow]:
        is_tactful = self._describer.is_tactful
        shared = shared_traits(first, second, self._final.language)
        tactful = (pair for pair in shared if is_tactful(pair[0], first.item) and is_tactful(pair[1], second.item))
        for of_first, of_second in islice(tactful, self._limit):
            plainer = of_second if of_first.implies(of_second) else of_first
            because = "; ".join(dict.fromkeys([of_first.because, of_second.because]))
            yield replace(
                template,
                attribute=plainer.terms[-1],
                property=plainer.phrase,
                side=BOTH,
                score=min(of_first.salience, of_second.salience),
                because=because,
                explanation=f"Both have it: {because}.",
                source=_weaker_source(of_first, of_second),
            )


def _use_for(item: Item) -> WordUse:
    """Give what a user would type for an item. That is its sense's name, if only its partner gave it that sense."""
    is_matched = not (item.is_ordinary or item.cue or item.is_synset)
    return WordUse(item.sense.name if item.sense and is_matched else item.text)


def _weaker_source(first: Trait, second: Trait) -> Source:
    strongest_first: list[Source] = ["human", "evidence", "predicted"]
    return max(first.source, second.source, key=strongest_first.index)
