"""Find which of one word's traits another word lacks.

A *trait* is a phrase that was found true of a word, and a *term* is a content word in its dictionary form. The word
that has the trait is the *pivot*, and the other is the *comparison*.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

from more_itertools import flatten, partition, unique_everseen

from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.run import Run
from lexiscope.queries.traits.describer import Describer, Description
from lexiscope.queries.traits.gloss_parts import EMPTY_NOUNS
from lexiscope.queries.traits.grammar import as_meaning, kind_terms
from lexiscope.queries.traits.proposals import EXAMPLE, listing_clause, stems
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.traits.truth import Truth
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel
from lexiscope.tasks.verification.predicates import NUMBER_WORDS

MOST_TRAITS = 24  # of the pivot's, which are tried on the comparison
# A trait whose truth for the comparison lies between these is left to the model of attributes.
MOST_TRUTH_OF_LACKED = 0.25
LEAST_TRUTH_OF_HELD = 0.5
LEAST_TRUTH_AGAINST_PEOPLE = 0.7  # where a rater said no, or nobody listed what is typical of the pivot
# These are shares of the frequency of a word's commonest property.
LEAST_SHARE = 0.25
LEAST_SHARE_OF_TYPICAL = 0.4
LEAST_RATIO_OF_MORE_TYPICAL = 2  # of the numbers of people who listed a trait for the two words
# Where nothing shows a trait false of the comparison, the model of attributes must give it one of these log-odds.
LEAST_SCORE_OF_DEFINING = -0.7  # a definition is written to tell a word from its neighbours
LEAST_SCORE_OF_OTHERS = 0.45
OPENING_TERMS = 7  # of a definition; a word that it names later is mostly an aside
ENOUGH_PHRASES = 2  # to do without the single words that people listed, which say less
COUNTED_PART = re.compile(r"has ((?:\d+|two|four|six|eight) \w+)")

Pair = tuple[Description, Description]  # the pivot and the comparison


class Candidate(NamedTuple):
    """A trait of the pivot that is not among the comparison's."""

    trait: Trait
    term: str  # its last term that no trait of the comparison has
    denial: str | None  # the clause in which people denied it of the comparison


class _Decision(NamedTuple):
    """What the model of attributes makes of a candidate's term."""

    is_discriminative: bool
    score: float


class Difference(NamedTuple):
    """A trait that sets the pivot apart."""

    trait: Trait
    term: str
    score: float | None  # for the term, by the model of attributes, if that was asked
    lack: str  # a clause that says why the comparison is taken to lack it

    @property
    def attribute(self) -> str:
        """The term, with its number if it has one, since a bird lacks 4 legs but not legs."""
        counted = COUNTED_PART.fullmatch(self.trait.phrase)
        return counted[1] if counted else self.term


class DifferenceFinder:
    """Tries traits on other words: by what people said, then by the model of truth, then by that of attributes."""

    def __init__(self, run: Run, describer: Describer, final: FinalModel[AttributeModel]) -> None:
        self._run = run
        self._describer = describer
        self._final = final

    def differences(self, pairs: Sequence[Pair]) -> Iterator[list[Difference]]:
        """Yield each pair's differences, in the order of the pivot's traits."""
        candidates = [list(self._candidates(*pair)) for pair in pairs]
        truths = self._truths(pairs, candidates)
        verdicts = self._verdicts(pairs, candidates)
        for (pivot, comparison), of_pair, truth_of in zip(pairs, candidates, truths, strict=True):
            quoted = list(self._defined_against(pivot, comparison))
            differences = list(quoted)
            for candidate in of_pair:
                trait, term, _ = candidate
                verdict = verdicts.get(self._triple(pivot, comparison, term))
                truth = truth_of.get(self._describer.wording_to_check(trait) or "")
                is_quoted = any(each.trait.because == trait.because for each in quoted)
                if not is_quoted and (lack := self._lack(candidate, comparison, truth, verdict)):
                    differences.append(Difference(trait, term, verdict.score if verdict else None, lack))
            phrases, bare_words = map(list, partition(_is_bare_word, differences))
            phrases = phrases or self._lesser_differences(pivot, comparison)
            shown = phrases if len(phrases) >= ENOUGH_PHRASES else [*phrases, *bare_words]
            yield list(unique_everseen(shown, lambda difference: difference.term))

    def _defined_against(self, pivot: Description, comparison: Description) -> Iterator[Difference]:
        """Quote a definition that starts from the comparison, or compares with it, since that says how they differ."""
        name = self._run.language.term(comparison.item.lemma)
        for meaning in self._meanings(pivot, comparison):
            terms = meaning.trait.terms
            if name in (terms if " than " in meaning.trait.phrase else terms[:OPENING_TERMS]):
                yield meaning
                return

    def _lesser_differences(self, pivot: Description, comparison: Description) -> list[Difference]:
        """For a pivot that has nothing which the comparison lacks, find what is more typical of it, or its meaning."""
        return list(_more_typical(pivot, comparison)) or list(islice(self._meanings(pivot, comparison), 1))

    def _meanings(self, pivot: Description, comparison: Description) -> Iterator[Difference]:
        """Yield those of the pivot's whole definitions that are not the comparison's too."""
        of_comparison = {meaning.phrase for meaning in self._describer.meanings(comparison.item)}
        for meaning in self._describer.meanings(pivot.item):
            if meaning.terms and meaning.phrase not in of_comparison:
                quoted = self._up_to_mention(meaning, comparison)
                yield Difference(quoted, quoted.terms[-1], None, f"{comparison.item.text} is defined otherwise")

    def _up_to_mention(self, meaning: Trait, comparison: Description) -> Trait:
        """Cut a quoted definition after the clause that names the comparison, or else after its first."""
        language = self._run.language
        name = language.term(comparison.item.lemma)
        (definition,) = meaning.evidence
        clauses = definition["text"].split("; ")
        last = next((place for place, clause in enumerate(clauses) if name in language.terms(clause)), 0)
        phrase = as_meaning("; ".join(clauses[: last + 1]))
        return replace(meaning, phrase=phrase, terms=tuple(language.terms(phrase)) or meaning.terms)

    def _candidates(self, pivot: Description, comparison: Description) -> Iterator[Candidate]:
        """Yield the pivot's traits that people denied of the comparison, or that turn on a term which it lacks."""
        language = self._run.language
        names = {language.term(word.item.lemma) for word in (pivot, comparison)}
        held_terms = [
            *names,
            *flatten(trait.terms for trait in comparison.traits),
            *kind_terms(comparison.item, language),
            *EMPTY_NOUNS,
        ]
        held = set(flatten(map(stems, held_terms)))
        for trait in pivot.traits[:MOST_TRAITS]:
            if not trait.terms or trait.is_meaning or _is_incidental(trait) or not names.isdisjoint(trait.terms):
                continue
            denial = comparison.testimony.denial_of(trait.phrase)
            lacked = [term for term in trait.terms if held.isdisjoint(stems(term)) and term not in NUMBER_WORDS]
            if denial:
                yield Candidate(trait, trait.terms[-1], listing_clause(comparison.item, denial))
            elif lacked and (lacked[-1] == trait.terms[-1] or trait.ground is Ground.DEFINITION):
                yield Candidate(trait, lacked[-1], None)

    def _truths(self, pairs: Sequence[Pair], candidates: Sequence[list[Candidate]]) -> list[dict[str, Truth]]:
        """Check each pair's candidates on the comparison."""
        if self._describer.checker is None:
            return [{} for _ in pairs]
        to_wording = self._describer.wording_to_check
        wordings = [filter(None, (to_wording(each.trait) for each in of_pair)) for of_pair in candidates]
        return self._describer.checker.check([comparison.item for _, comparison in pairs], wordings)

    def _verdicts(self, pairs: Sequence[Pair], candidates: Sequence[list[Candidate]]) -> dict[Triple, _Decision]:
        """Ask the model of attributes about the terms that have a vector and, being common, need no encoder."""
        triples = [
            self._triple(*pair, candidate.term)
            for pair, of_pair in zip(pairs, candidates, strict=True)
            for candidate in of_pair
            if candidate.term in self._everyday_words
        ]
        resources = self._final.resources
        asked = list(compress(triples, resources.covers([triple.attribute for triple in triples]))) if triples else []
        if not asked:
            return {}
        decisions = self._final.model.decide(asked, resources)
        return dict(zip(asked, map(_Decision, *(values.tolist() for values in decisions)), strict=True))

    @cached_property
    def _everyday_words(self) -> set[str]:
        return self._run.everyday_words()

    def _triple(self, pivot: Description, comparison: Description, term: str) -> Triple:
        return Triple(pivot.item, comparison.item, self._run.language.item(term))

    def _lack(
        self, candidate: Candidate, comparison: Description, truth: Truth | None, verdict: _Decision | None
    ) -> str | None:
        """Say why the comparison lacks a trait, or give None if it may have it."""
        trait = candidate.trait
        word = comparison.item.text
        checker = self._describer.checker
        is_opposed = verdict is not None and not verdict.is_discriminative
        if candidate.denial:
            return candidate.denial
        is_unlisted = trait.share >= LEAST_SHARE_OF_TYPICAL and bool(comparison.testimony.listings)
        if truth and truth.best >= (LEAST_TRUTH_AGAINST_PEOPLE if is_unlisted else LEAST_TRUTH_OF_HELD):
            return None
        if checker and truth and truth.is_peoples and not _is_doubtful_no(truth, verdict):
            datasets = checker.datasets_judging(comparison.item, self._describer.wording_to_check(trait) or "")
            return f"people judged that false of {word} ({datasets})"
        if truth and truth.best <= MOST_TRUTH_OF_LACKED and not is_opposed:
            return f"that is probably false of {word}"
        if is_unlisted and not is_opposed:
            return f"nobody listed that for {word}"
        return _silence_on(trait, word, verdict)


def _is_doubtful_no(truth: Truth, verdict: _Decision | None) -> bool:
    """Tell whether either model is clearly against raters' no, which may be a slip or about a translated property."""
    is_opposed = verdict is not None and verdict.score < LEAST_SCORE_OF_DEFINING
    return is_opposed or truth.probability >= LEAST_TRUTH_AGAINST_PEOPLE


def _silence_on(trait: Trait, comparison: str, verdict: _Decision | None) -> str | None:
    """Say that nothing gives the comparison a trait, if the model of attributes makes enough of that."""
    if verdict and verdict.is_discriminative and verdict.score >= LEAST_SCORE_OF_OTHERS:
        return f"nothing says that of {comparison}"
    is_doubted = verdict is not None and (trait.is_quality or verdict.score < LEAST_SCORE_OF_DEFINING)
    if trait.ground is Ground.DEFINITION and not is_doubted:
        return f"the definition of {comparison} does not say that"
    return None


def _more_typical(pivot: Description, comparison: Description) -> Iterator[Difference]:
    """Yield the typical traits that far fewer people listed for the comparison. Kinds and parts have no degrees."""
    of_comparison = {trait.name: trait for trait in comparison.traits if trait.ground is Ground.LISTED}
    for trait in pivot.traits:
        other = of_comparison.get(trait.name)
        has_degrees = trait.terms and not (trait.is_kind or trait.phrase.startswith("has "))
        is_typical = trait.ground is Ground.LISTED and trait.share >= LEAST_SHARE_OF_TYPICAL
        if other and has_degrees and is_typical and trait.frequency >= LEAST_RATIO_OF_MORE_TYPICAL * other.frequency:
            yield Difference(trait, trait.terms[-1], None, f"that is less typical of the other: only {other.because}")


def _is_bare_word(difference: Difference) -> bool:
    return difference.trait.ground is Ground.ASSOCIATED


def _is_incidental(trait: Trait) -> bool:
    """Tell whether a trait is an example, or was listed by too few people to be typical of its word."""
    return trait.ground is Ground.LISTED and (trait.share < LEAST_SHARE or EXAMPLE.match(trait.name) is not None)
