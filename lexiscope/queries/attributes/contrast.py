"""The query `contrast`: what each of two words has that the other lacks, and what they share.

Norms and knowledge sources propose each word's traits (`traits.py`). A trait that both have is shared. One that the
other word could not have is a difference, if `explain` would agree.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from math import inf
from typing import NamedTuple

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.attributes.answer import Answer
from lexiscope.queries.attributes.describer import Describer
from lexiscope.queries.attributes.labels import human_labels
from lexiscope.queries.attributes.people_first import PeopleFirst
from lexiscope.queries.attributes.traits import POSSIBLE_PROBABILITY, Description
from lexiscope.queries.attributes.word_facts import LIKELY_PROBABILITY
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import PAIR_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel, Verdict

PAIRS_AT_ONCE = 200
FEWEST_PROPOSALS = 15  # of each word's traits go to the model, however few rows are wanted
LEAST_LOG_ODDS = 0.7  # for a difference, by the fused model; other models' scores are no log-odds
SHORTEST_STEM = 4  # letters
BOTH = "both"
NO_VERDICT = Verdict(discriminative=False, score=-inf, sentences=[], evidence=[])


class _Pair(NamedTuple):
    """Two words that the model can answer for, with the triples that may set either apart from the other."""

    first: Description
    second: Description
    proposals: list[Triple]


class _Difference(NamedTuple):
    """A trait that sets one word apart from another."""

    term: str
    score: float | None  # the model's, if it was asked
    answer: Answer


Differences = Mapping[tuple[Item, Item], list[_Difference]]  # by the word that has them, and the other


@dataclass
class ContrastRow(Row):
    """One attribute of either word, or of both."""

    first: str
    second: str
    attribute: str | None = None
    side: str | None = None  # the word that has it, or `BOTH`
    score: float | None = None
    because: str | None = None  # what attests that the word has it
    explanation: str | None = None
    source: Source | None = None
    first_sense: str | None = None
    second_sense: str | None = None


def ask_contrast(
    run: Run, given: QueryInput, choice: ModelChoice, *, top: int, offensive: bool, predicted: bool
) -> Iterator[ContrastRow]:
    """Yield each pair's differences and shared attributes. `Results.contrast` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, PAIR_COLUMNS, run.language.code)
    contraster = _Contraster(run, choice, limit, Tact(run, offensive=offensive), predicted=predicted)
    yield from answer_in_batches(questions, PAIRS_AT_ONCE, contraster.answer, contraster.unanswered)


class _Contraster:
    """The models and the vocabulary with which pairs of words are contrasted."""

    def __init__(self, run: Run, choice: ModelChoice, limit: int, tact: Tact, *, predicted: bool) -> None:
        """Open the models. `limit` is the most rows for each word, and for what they share."""
        self._run = run
        self._limit = limit
        self._final = choice.final_model(run, "attributes", AttributeModel)
        self._people = None if predicted else PeopleFirst(run, self._final)
        self._describer = Describer(run, tact, self._people.testimony if self._people else None)
        self._least_score = LEAST_LOG_ODDS if self._final.record.is_fused else -inf

    def answer(self, batch: Sequence[Question]) -> Iterator[list[ContrastRow]]:
        """Yield each pair's rows, or else one row that says why there are none."""
        words = list(dict.fromkeys(word for question in batch for word in question.words))
        resolved_uses = dict(zip(words, self._final.resolve([WordUse(word) for word in words]), strict=True))
        items = {word: resolved.item for word, resolved in resolved_uses.items() if resolved.is_answerable}
        descriptions = dict(zip(items, self._describer.describe(list(items.values())), strict=True))
        pairs = {
            question.words: self._pair(*(descriptions[word] for word in question.words))
            for question in batch
            if items.keys() >= set(question.words)
        }
        differences = self._differences(list(dict.fromkeys(chain(*(pair.proposals for pair in pairs.values())))))
        senses = {word: item.sense_name for word, item in items.items()}
        for question in batch:
            empty = self.unanswered(question, join_notes(resolved_uses[word].note for word in question.words))
            empty.first_sense = senses.get(empty.first)
            empty.second_sense = senses.get(empty.second)
            if question.words not in pairs:
                yield [empty]
            elif rows := self._rows(pairs[question.words], differences, replace(empty, status="ok")):
                yield rows
            else:
                yield [replace(empty, note=f"The sources say too little of {empty.first} and {empty.second}.")]

    def unanswered(self, question: Question, note: str | None) -> ContrastRow:
        """Make a pair's row without any results."""
        first, second = question.words
        return ContrastRow(first, second, origin=self._final.origin, status="unknown", note=note)

    def _rows(self, pair: _Pair, differences: Differences, template: ContrastRow) -> list[ContrastRow]:
        """List the first word's differences, then the second's, then what they share, as copies of `template`."""
        rows = []
        for word, comparison in ((pair.first, pair.second), (pair.second, pair.first)):
            best_first = sorted(differences.get((word.item, comparison.item), []), key=partial(_rank, word))
            rows += [_difference_row(template, word, difference) for difference in best_first[: self._limit]]
        shared_terms = self._shared_terms(pair.first, pair.second)
        return rows + [_shared_row(template, pair.first, pair.second, term) for term in shared_terms]

    def _pair(self, first: Description, second: Description) -> _Pair:
        """Propose each word's differences from the other, among the traits that are not names for either of them."""
        names = self._names_for(first.item) | self._names_for(second.item)
        first = first.without_traits(names)
        second = second.without_traits(names)
        proposals = self._proposed_differences(first, second) + self._proposed_differences(second, first)
        return _Pair(first, second, proposals)

    def _names_for(self, item: Item) -> set[str]:
        synonyms = item.sense.lemmas if item.sense else []
        return {self._run.language.term(name.lower()) for name in (item.lemma, *synonyms)}

    def _proposed_differences(self, word: Description, comparison: Description) -> list[Triple]:
        """Ask about the word's best attested traits that nothing suggests of the comparison."""

        def could_differ(term: str) -> bool:
            # Where people described both words, it takes more than a faint prediction to outweigh their silence.
            both_were_described = word.traits[term].is_human and comparison.testimony.listings
            return not comparison.may_have(term, LIKELY_PROBABILITY if both_were_described else POSSIBLE_PROBABILITY)

        terms = _one_per_stem(filter(could_differ, word.traits))[: max(FEWEST_PROPOSALS, self._limit)]
        return [Triple(word.item, comparison.item, self._run.language.item(term)) for term in terms]

    def _differences(self, proposals: Sequence[Triple]) -> Differences:
        """Keep the proposals that people's data settle, and those that the model is sure of in that direction."""
        verdicts = self._verdicts([*proposals, *map(_reversed, proposals)])
        labels = human_labels(self._final, proposals) if self._people else {}
        differences = defaultdict(list)
        for triple in proposals:
            verdict = verdicts.get(triple, NO_VERDICT)
            least_score = max(verdicts.get(_reversed(triple), NO_VERDICT).score, self._least_score)
            people = self._people
            answer = people.answer(triple, verdict, labels.get(triple)) if people else Answer.of_model(verdict)
            if answer.discriminative and (answer.source == "human" or verdict.score > least_score):
                score = verdict.score if triple in verdicts else None
                differences[triple.pivot, triple.comparison].append(_Difference(triple.attribute.text, score, answer))
        return differences

    def _verdicts(self, triples: Sequence[Triple]) -> dict[Triple, Verdict]:
        """Ask the model about the triples whose attribute has a vector and, being common, needs no encoder."""
        final = self._final
        attributes = dict.fromkeys(triple.attribute for triple in triples)
        everyday = [attribute for attribute in attributes if attribute.text in self._describer.everyday_words]
        known = set(compress(everyday, final.resources.covers(everyday)))
        asked = [triple for triple in dict.fromkeys(triples) if triple.attribute in known]
        return dict(zip(asked, final.model.predict(asked, final.resources), strict=True)) if asked else {}

    def _shared_terms(self, first: Description, second: Description) -> list[str]:
        """List the traits of both words, people's first and then the best attested."""
        shared = [term for term in first.traits if term in second.traits]
        shared.sort(key=lambda term: (not _is_human(first, second, term), -_shared_weight(first, second, term)))
        return _one_per_stem(shared)[: self._limit]


def _reversed(triple: Triple) -> Triple:
    return Triple(triple.comparison, triple.pivot, triple.attribute)


def _rank(word: Description, difference: _Difference) -> tuple[bool, float]:
    """Put people's differences first, by how many listed each, and then the others by their scores."""
    if difference.answer.source == "human":
        return False, -word.traits[difference.term].frequency
    return True, -(difference.score or 0)


def _is_human(first: Description, second: Description, term: str) -> bool:
    return first.traits[term].is_human and second.traits[term].is_human


def _shared_weight(first: Description, second: Description, term: str) -> float:
    """Weigh a shared trait by the word for which it is less well attested."""
    return min(first.traits[term].weight, second.traits[term].weight)


def _difference_row(template: ContrastRow, word: Description, difference: _Difference) -> ContrastRow:
    return replace(
        template,
        attribute=difference.term,
        side=word.item.text,
        score=difference.score,
        because=word.traits[difference.term].because,
        explanation=difference.answer.explanation,
        source=difference.answer.source,
    )


def _shared_row(template: ContrastRow, first: Description, second: Description, term: str) -> ContrastRow:
    because = f"{first.traits[term].because}; {second.traits[term].because}"
    return replace(
        template,
        attribute=term,
        side=BOTH,
        score=_shared_weight(first, second, term),
        because=because,
        explanation=f"Both have it: {because}.",
        source="human" if _is_human(first, second, term) else "evidence",
    )


def _one_per_stem(terms: Iterable[str]) -> list[str]:
    """Keep only the first of terms such as curved and curve."""
    kept: list[str] = []
    for term in terms:
        if not any(_share_a_stem(term, earlier) for earlier in kept):
            kept.append(term)
    return kept


def _share_a_stem(first: str, second: str) -> bool:
    shorter, longer = sorted([first, second], key=len)
    return len(shorter) >= SHORTEST_STEM and longer.startswith(shorter)
