"""The query `contrast`: what each of two words has that the other lacks, and what they share.

Norms and knowledge sources propose each word's traits (`traits.py`). A trait that both have is shared. One that the
other word could not have is a difference, if the model of discriminative attributes agrees.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import inf
from typing import NamedTuple

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.attributes.traits import Description, describe
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.predictions import Predictor
from lexiscope.queries.questions import PAIR_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Row, join_notes
from lexiscope.queries.run import Run
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel, Verdict
from lexiscope.tasks.norms.model import NormsModel

PAIRS_AT_ONCE = 200
FEWEST_PROPOSALS = 15  # of each word's traits go to the model, however few rows are wanted
LEAST_LOG_ODDS = 0.7  # for a difference, by the fused model; other models' scores are no log-odds
SHORTEST_STEM = 4  # letters
BOTH = "both"

VerdictsByTerm = Mapping[str, Verdict]
VerdictsByWords = Mapping[tuple[Item, Item], VerdictsByTerm]  # by the word that may have the terms, and the other


class _Pair(NamedTuple):
    """Two words that the model can answer for, with the traits that may set each apart from the other."""

    first: Description
    second: Description
    first_proposals: list[str]
    second_proposals: list[str]

    @property
    def proposals(self) -> list[str]:
        return [*self.first_proposals, *self.second_proposals]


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
    first_sense: str | None = None
    second_sense: str | None = None


def ask_contrast(run: Run, given: QueryInput, choice: ModelChoice, *, top: int) -> Iterator[ContrastRow]:
    """Yield each pair's differences and shared attributes. `Results.contrast` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, PAIR_COLUMNS, run.language.code)
    contraster = _Contraster(run, choice, limit)
    yield from answer_in_batches(questions, PAIRS_AT_ONCE, contraster.answer, contraster.unanswered)


class _Contraster:
    """The models and the vocabulary with which pairs of words are contrasted."""

    def __init__(self, run: Run, choice: ModelChoice, limit: int) -> None:
        """Open the models. `limit` is the most rows for each word, and for what they share."""
        self._run = run
        self._limit = limit
        self._final = choice.final_model(run, "attributes", AttributeModel)
        self._least_score = LEAST_LOG_ODDS if self._final.record.is_fused else -inf
        self._predictors = [
            Predictor(run.final_model("norms", NormsModel, name)) for name in run.dataset_names("norms")
        ]
        self._everyday_words = run.everyday_words()

    def answer(self, batch: Sequence[Question]) -> Iterator[list[ContrastRow]]:
        """Yield each pair's rows, or else one row that says why there are none."""
        words = list(dict.fromkeys(word for question in batch for word in question.words))
        resolved_uses = dict(zip(words, self._final.resolve([WordUse(word) for word in words]), strict=True))
        items = {word: resolved.item for word, resolved in resolved_uses.items() if resolved.is_answerable}
        descriptions = dict(zip(items, self._describe(list(items.values())), strict=True))
        pairs = {
            question.words: self._pair(*(descriptions[word] for word in question.words))
            for question in batch
            if items.keys() >= set(question.words)
        }
        verdicts = self._judge(list(pairs.values()))
        senses = {word: item.sense_name for word, item in items.items()}
        for question in batch:
            empty = self.unanswered(question, join_notes(resolved_uses[word].note for word in question.words))
            empty.first_sense = senses.get(empty.first)
            empty.second_sense = senses.get(empty.second)
            if question.words not in pairs:
                yield [empty]
            elif rows := self._rows(pairs[question.words], verdicts, replace(empty, status="ok")):
                yield rows
            else:
                yield [replace(empty, note=f"The sources say too little of {empty.first} and {empty.second}.")]

    def unanswered(self, question: Question, note: str | None) -> ContrastRow:
        """Make a pair's row without any results."""
        first, second = question.words
        return ContrastRow(first, second, origin=self._final.origin, status="unknown", note=note)

    def _rows(self, pair: _Pair, verdicts: VerdictsByWords, template: ContrastRow) -> list[ContrastRow]:
        """List the first word's differences, then the second's, then what they share, as copies of `template`."""
        first = pair.first
        second = pair.second
        for_first = verdicts.get((first.item, second.item), {})
        for_second = verdicts.get((second.item, first.item), {})
        first_terms = self._confirmed(pair.first_proposals, for_first, for_second)
        second_terms = self._confirmed(pair.second_proposals, for_second, for_first)
        return [
            *(_difference_row(template, first, term, for_first[term]) for term in first_terms),
            *(_difference_row(template, second, term, for_second[term]) for term in second_terms),
            *(_shared_row(template, first, second, term) for term in self._shared_terms(first, second)),
        ]

    def _describe(self, items: Sequence[Item]) -> Iterator[Description]:
        """Gather each word's traits, in everyday terms."""
        uses = [WordUse(item.text) for item in items]
        predictions_by_dataset = [predictor.predict(uses) for predictor in self._predictors]
        for item, *predictions in zip(items, *predictions_by_dataset, strict=True):
            yield describe(item, self._run.resources, predictions, self._everyday_words)

    def _pair(self, first: Description, second: Description) -> _Pair:
        """Propose each word's differences from the other, among the traits that are not names for either of them."""
        names = self._names_for(first.item) | self._names_for(second.item)
        first = first.without_traits(names)
        second = second.without_traits(names)
        first_proposals = self._proposed_differences(first, second)
        second_proposals = self._proposed_differences(second, first)
        return _Pair(first, second, first_proposals, second_proposals)

    def _names_for(self, item: Item) -> set[str]:
        synonyms = item.sense.lemmas if item.sense else []
        return {self._run.language.term(name.lower()) for name in (item.lemma, *synonyms)}

    def _proposed_differences(self, word: Description, comparison: Description) -> list[str]:
        """List the word's best attested traits that nothing suggests of the comparison."""
        terms = _one_per_stem(term for term in word.traits if term not in comparison.possible_terms)
        return terms[: max(FEWEST_PROPOSALS, self._limit)]

    def _judge(self, pairs: Sequence[_Pair]) -> VerdictsByWords:
        """Ask the model whether each of a pair's proposals sets the first word apart, and whether it sets the second.

        A term that has no vector gets no verdicts.
        """
        final = self._final
        terms = dict.fromkeys(term for pair in pairs for term in pair.proposals)
        proposed = [self._run.language.item(term) for term in terms]
        attribute_of_term = {item.text: item for item in compress(proposed, final.resources.covers(proposed))}
        triples = []
        for pair in pairs:
            attributes = [attribute_of_term[term] for term in pair.proposals if term in attribute_of_term]
            triples += [Triple(pair.first.item, pair.second.item, attribute) for attribute in attributes]
            triples += [Triple(pair.second.item, pair.first.item, attribute) for attribute in attributes]
        if not triples:
            return {}
        verdicts: dict[tuple[Item, Item], dict[str, Verdict]] = defaultdict(dict)
        for triple, verdict in zip(triples, final.model.predict(triples, final.resources), strict=True):
            verdicts[triple.pivot, triple.comparison][triple.attribute.text] = verdict
        return verdicts

    def _confirmed(
        self, proposals: Sequence[str], for_word: VerdictsByTerm, for_comparison: VerdictsByTerm
    ) -> list[str]:
        """Keep the terms that the model is sure of for the word, and surer than for the comparison, the best first."""

        def is_confirmed(term: str) -> bool:
            verdict = for_word[term]
            return verdict.discriminative and verdict.score > max(for_comparison[term].score, self._least_score)

        confirmed = [term for term in proposals if term in for_word and is_confirmed(term)]
        return sorted(confirmed, key=lambda term: -for_word[term].score)[: self._limit]

    def _shared_terms(self, first: Description, second: Description) -> list[str]:
        """List the traits of both words, the best attested first."""
        shared = [term for term in first.traits if term in second.traits]
        shared.sort(key=lambda term: -_shared_weight(first, second, term))
        return _one_per_stem(shared)[: self._limit]


def _shared_weight(first: Description, second: Description, term: str) -> float:
    """Weigh a shared trait by the word for which it is less well attested."""
    return min(first.traits[term].weight, second.traits[term].weight)


def _difference_row(template: ContrastRow, word: Description, term: str, verdict: Verdict) -> ContrastRow:
    return replace(
        template,
        attribute=term,
        side=word.item.text,
        score=verdict.score,
        because=word.traits[term].because,
        explanation=verdict.explanation,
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
