"""Answer a triple by what people said of its words, and by the model only where they were silent.

A *triple* asks whether one word, the *pivot*, has an attribute that another, the *comparison*, lacks. In property
norms, people may have listed the attribute for a word, or denied it ("cannot fly"). They may also have judged it true
or false. Not to list it is no denial: nobody says that a horse has eyes. So where they spoke of one word only, the
models' belief about the other decides.
"""

from functools import lru_cache, partial
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence, as_sentence
from lexiscope.queries.attributes.answer import Answer, human_evidence
from lexiscope.queries.attributes.rated_degrees import RatedDegrees
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.rows import Source
from lexiscope.queries.run import Run
from lexiscope.queries.traits.definitions import terms_denied_by
from lexiscope.queries.traits.proposals import listing_clause
from lexiscope.queries.verification.reasons import peoples_reason
from lexiscope.queries.verification.verifier import Verifier
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel, Verdict
from lexiscope.tasks.verification.model import MOST_PROBABILITY_OF_NO

WORDS_CACHED = 4096
UNSURE_READINGS = ("is a ", "is an ", "is made of ")


class _Finding(NamedTuple):
    """That people affirmed or denied an attribute of a word, or that the dictionary has it as the word's opposite."""

    holds: bool
    source: Source
    sentence: str
    evidence: list[Evidence]


class PeopleFirst:
    """Puts a run's norms and ratings before the verdicts of a model.

    Attributes:
        testimony: A cached function that gives all that people listed for an item.
    """

    def __init__(self, run: Run, final: FinalModel[AttributeModel]) -> None:
        self._dataset = final.record.dataset
        self.testimony = lru_cache(maxsize=WORDS_CACHED)(partial(Testimony.of, run=run))
        self._language = run.language
        self._verifier = Verifier.of(run) if Verifier.is_in(run) else None
        self._degrees = RatedDegrees(run, final.resources)

    def answer(self, triple: Triple, verdict: Verdict, label: bool | None) -> Answer:
        """Go by people's `label` of this very triple, then by what they said of its words, and then by the model."""
        answer = self._answer_from_words(triple, verdict)
        return answer if label is None else _as_labelled(triple, label, self._dataset, answer)

    def _answer_from_words(self, triple: Triple, verdict: Verdict) -> Answer:
        if triple.pivot.key == triple.comparison.key:
            return Answer.of_model(verdict)
        of_pivot = self._finding(triple.pivot, triple.attribute, verdict.discriminative or verdict.of_pivot.has_it)
        of_comparison = self._finding(triple.comparison, triple.attribute, verdict.of_comparison.has_it)
        if answer := _settled_by_norms(triple, of_pivot, of_comparison) or self._degrees.answer(triple):
            return answer
        if of_pivot:
            return _given_that_pivot_has_it(triple, of_pivot, verdict)
        if of_comparison:
            return _given_that_comparison_lacks_it(triple, of_comparison, verdict)
        return Answer.of_model(verdict)

    def _finding(self, word: Item, attribute: Item, is_believed: bool) -> _Finding | None:
        """Look up what people said. Failing that, check the model's belief, as opposites are easily confused."""
        testimony = self.testimony(word)
        said = testimony.verdict(attribute.word) if testimony.listings else None
        # A lone word may have been "no shell", so it does not outweigh the definition as a listed phrase does.
        if not (said and " " in said.statement.text) and (denial := self._denial_by_definition(word, attribute)):
            return denial
        if said:
            clause = listing_clause(word, said.statement)
            evidence = human_evidence(word.text, said.statement.dataset, clause)
            return _Finding(said.holds, "human", as_sentence(clause), [evidence])
        if judged := self._judgement(word, attribute):
            return judged
        if is_believed and testimony.is_opposite(attribute.word):
            return _Finding(False, "evidence", f'The dictionary opposes "{attribute.text}" to {word.text}.', [])
        return None

    def _denial_by_definition(self, word: Item, attribute: Item) -> _Finding | None:
        if word.sense is None or self._language.term(attribute.word) not in terms_denied_by(word.sense, self._language):
            return None
        return _Finding(False, "evidence", f'The definition of {word.text} denies it: "{word.sense.gloss}".', [])

    def _judgement(self, word: Item, attribute: Item) -> _Finding | None:
        """Look up whether people judged an attribute true of a word.

        A bare noun is read in one way, as "is a tree" or "is made of water". That this is false does not mean that the
        word has nothing to do with it, so only a denied part, quality or ability counts.
        """
        verifier = self._verifier
        if not (verifier and verifier.is_judged(attribute.word) and verifier.final.model.judged.rows_of_word(word)):
            return None
        said = verifier.said(word, attribute.word)
        predicate = verifier.parse(attribute.word)
        if not (said and said.judged_sign) or (said.judged_sign < 0 and predicate.phrase.startswith(UNSURE_READINGS)):
            return None
        sentence = " ".join(peoples_reason(word, predicate, said))
        evidence = [human_evidence(word.text, dataset, sentence) for dataset in said.judgements]
        return _Finding((said.judged_sign > 0) != predicate.is_negated, "human", sentence, evidence)


def _as_labelled(triple: Triple, label: bool, dataset: str, from_words: Answer) -> Answer:
    """Give people's label, with the reasons of another answer if that agrees, or if it is people's too."""
    clause = f"people who were asked this very question said {'yes' if label else 'no'} ({dataset})"
    sentences = [f"{'Yes' if label else 'No'}: {clause}."]
    if from_words.discriminative == label:
        sentences += from_words.sentences[1:]
    elif from_words.source == "human":
        sentences += ["Other people's data point the other way.", *from_words.sentences[1:]]
    return Answer(label, "human", sentences, [human_evidence(triple.pivot.text, dataset, clause), *from_words.evidence])


def _settled_by_norms(triple: Triple, of_pivot: _Finding | None, of_comparison: _Finding | None) -> Answer | None:
    """Answer if what people listed leaves no doubt."""
    findings = [finding for finding in (of_pivot, of_comparison) if finding]
    pivot_has_it = of_pivot.holds if of_pivot else None
    comparison_has_it = of_comparison.holds if of_comparison else None
    if pivot_has_it and comparison_has_it:
        opening = "No: it holds for both."
    elif pivot_has_it is False:
        opening = f"No: it does not hold for {triple.pivot.text}."
    elif comparison_has_it:
        opening = f"No: it does not set {triple.pivot.text} apart."
    elif pivot_has_it and comparison_has_it is False:
        opening = "Yes."
    else:
        return None
    return Answer(
        discriminative=bool(pivot_has_it and not comparison_has_it),
        source="human" if comparison_has_it else findings[0].source,
        sentences=[opening, *(finding.sentence for finding in findings)],
        evidence=[evidence for finding in findings for evidence in finding.evidence],
    )


def _given_that_pivot_has_it(triple: Triple, listed: _Finding, verdict: Verdict) -> Answer:
    """Say yes, unless the model believes that the comparison has the attribute too."""
    comparison = triple.comparison.text
    belief = verdict.of_comparison
    if belief.truth is not None and belief.truth <= MOST_PROBABILITY_OF_NO:
        sentences = ["Yes.", listed.sentence, f"People would probably judge that false of {comparison}."]
        return Answer(True, "human", sentences, listed.evidence)
    if not belief.has_it:
        sentences = ["Yes.", listed.sentence, f"Nothing says that of {comparison}."]
        return Answer(True, "human", sentences, listed.evidence)
    reason = belief.reason or f'No source says it of {comparison}, but "{triple.attribute.text}" is closely tied to it.'
    return Answer(False, "predicted", ["No: it probably holds for both.", listed.sentence, reason], listed.evidence)


def _given_that_comparison_lacks_it(triple: Triple, denied: _Finding, verdict: Verdict) -> Answer:
    """Say yes if the model believes that the pivot has the attribute."""
    pivot = triple.pivot.text
    belief = verdict.of_pivot
    if not (belief.has_it or verdict.discriminative):
        sentences = ["No: it probably holds for neither.", f"No source says it of {pivot}.", denied.sentence]
        return Answer(False, "predicted", sentences, denied.evidence)
    reason = belief.reason or f'No source says it of {pivot}, but "{triple.attribute.text}" is closely tied to it.'
    return Answer(True, denied.source, ["Yes.", reason, denied.sentence], denied.evidence)
