"""Describe words by their traits: what people said, what the dictionaries say, and the guesses that are found true.

An *item* is a word resolved to its sense. A *phrase* is a property worded so that it can follow a subject, and a *term*
is a content word in its dictionary form. Some norms keep only single words, which are called *roots* here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from more_itertools import partition, sliced

from lexiscope.core.items import Item
from lexiscope.language.english import English
from lexiscope.queries.norms.concepts import alternatives_in, picks_an_alternative
from lexiscope.queries.norms.human_norms import datasets_in_phrases
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.traits.definitions import terms_denied_by
from lexiscope.queries.traits.facts import FactFinder, may_be_thing
from lexiscope.queries.traits.guesses import LEAST_SHARE_OF_LEADING_ROOT, SURELY_TRUE, GuessFilter
from lexiscope.queries.traits.proposals import NormsProposer, stems
from lexiscope.queries.traits.repetitions import without_repetitions
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.traits.truth import Truth, TruthChecker
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.verification.model import MOST_PROBABILITY_OF_NO

WORDS_AT_ONCE = 250

SALIENCE_OF_JUDGED = 0.2  # at most, of a judged property that the norms do not suggest
COMMON_BASE_RATE = 0.1  # which halves that
ROOT_OF_NO_THING = 0.3  # a factor for its salience: "lava" tells more of a volcano than "grow" does of moss
ZIPF_OF_EMPTY_ROOT = 5.25  # a word as common as "give" or "place" says nothing by itself


class Subject(NamedTuple):
    """A word to describe."""

    item: Item
    testimony: Testimony  # what people listed, as far as it may be used
    prediction: Prediction | None  # by norms that are in phrases
    further: Sequence[Trait] = ()  # proposals of the caller's


class Description(NamedTuple):
    """What can be said of a word."""

    item: Item
    testimony: Testimony
    traits: list[Trait]  # people's first, and then the most salient
    truths: Mapping[str, Truth]  # of all the wordings that were checked


class Describer:
    """Finds words' traits, leaving out any that would give offence.

    Attributes:
        checker: The run's model of truth, if it has one.
        proposer: What makes traits of the norms' properties.
    """

    def __init__(self, run: Run, tact: Tact, *, predicted: bool) -> None:
        """Open a run's sources. With `predicted`, people's judgements of the words are not used."""
        self.checker = TruthChecker.of(run, predicted=predicted)
        self.proposer = NormsProposer(run.language)
        self._run = run
        self._language = run.language
        self._tact = tact
        self._in_phrases = set(datasets_in_phrases(run))
        self._facts = FactFinder(run.language, run.resources) if isinstance(run.language, English) else None

    def describe(self, subjects: Sequence[Subject]) -> Iterator[Description]:
        """Yield each word's description."""
        for batch in sliced(subjects, WORDS_AT_ONCE):
            proposals = list(map(self._proposals, batch))
            for subject, proposed, truths in zip(batch, proposals, self._check(batch, proposals), strict=True):
                yield Description(subject.item, subject.testimony, self._traits(subject, proposed, truths), truths)

    def meanings(self, item: Item) -> list[Trait]:
        """Quote each of an item's definitions as a whole."""
        return self._facts.meanings(item) if self._facts else []

    def is_tactful(self, trait: Trait, item: Item) -> bool:
        """Tell whether a trait may be shown. This is slow, so it is left until a trait is about to be."""
        text = trait.terms[0] if trait.ground is Ground.ASSOCIATED else trait.phrase
        was_said = trait.ground in (Ground.LISTED, Ground.DEFINITION)
        return self._tact.allows(Item(text, word=text, lemma=text), item, was_said=was_said)

    def wording_to_check(self, trait: Trait) -> str | None:
        """Give the wording by which a trait can be checked without an encoder, if there is one."""
        if self.checker is None or trait.ground is Ground.ASSOCIATED:
            return None
        is_from_norms = trait.ground in (Ground.LISTED, Ground.GUESS)
        wording = property_text(trait.name) if is_from_norms else trait.phrase
        if self.checker.is_quick(wording, is_stored=is_from_norms):
            return wording
        # An edge is doubtful enough to be checked by its last word alone.
        last_term = trait.terms[-1] if trait.ground is Ground.FACT and trait.terms else ""
        return last_term if self.checker.is_quick(last_term, is_stored=last_term in self._everyday_words) else None

    @cached_property
    def _everyday_words(self) -> set[str]:
        return self._run.everyday_words()

    def _proposals(self, subject: Subject) -> list[Trait]:
        proposals = list(self.proposer.listed(subject.item, subject.testimony, self._in_phrases))
        roots = [trait.terms[0] for trait in proposals if trait.ground is Ground.ASSOCIATED]
        # A computer's keyboard has nothing to do with the piano in its gloss, from which guesses are made too.
        is_one_alternative = picks_an_alternative(subject.item)
        if subject.prediction and not (is_one_alternative or _is_person(subject.item)):
            proposals += self.proposer.guessed(subject.prediction, roots)
        if self._facts:
            proposals += self._facts.traits(subject.item)
        if is_one_alternative:
            others = alternatives_in(subject.item.sense) - {subject.item.cue}
            proposals = [trait for trait in proposals if others.isdisjoint(trait.terms)]
        return [*proposals, *subject.further]

    def _check(self, subjects: Sequence[Subject], proposals: Sequence[list[Trait]]) -> list[dict[str, Truth]]:
        if self.checker is None:
            return [{} for _ in subjects]
        telling = self.checker.telling_properties
        wordings = [[*filter(None, map(self.wording_to_check, proposed)), *telling] for proposed in proposals]
        return self.checker.check([subject.item for subject in subjects], wordings)

    def _traits(self, subject: Subject, proposals: list[Trait], truths: Mapping[str, Truth]) -> list[Trait]:
        """Keep the proposals that are true, word people's roots with them, and rank them without repetitions."""
        kept = self._found_true(subject, [*proposals, *self._judged_properties(subject.item, truths)], truths)
        phrases, roots = map(list, partition(lambda trait: trait.ground is Ground.ASSOCIATED, kept))
        phrases.sort(key=_rank)
        unworded = [root for root in roots if not _put_into_words(root, phrases)]
        unworded = list(filter(self._tells_something, unworded))
        for root in unworded:
            if not self._names_a_thing(root.terms[0]):
                root.salience *= ROOT_OF_NO_THING
        return without_repetitions(sorted([*phrases, *unworded], key=_rank), self._language)

    def _tells_something(self, root: Trait) -> bool:
        """Tell whether a root is worth showing bare. A rare one is often a scrap of a phrase, as "oxide" is."""
        is_empty = self._language.stored_zipf(root.terms[0]) >= ZIPF_OF_EMPTY_ROOT
        return root.share >= LEAST_SHARE_OF_LEADING_ROOT and not is_empty

    def _names_a_thing(self, root: str) -> bool:
        senses = self._language.senses(root)
        return not senses or may_be_thing(senses[0], self._language)

    def _found_true(self, subject: Subject, proposals: list[Trait], truths: Mapping[str, Truth]) -> Iterator[Trait]:
        """Yield people's phrases, the roots and sources' phrases that are not found false, and the true guesses."""
        item = subject.item
        guesses = GuessFilter(item, proposals, self._language)
        denied = terms_denied_by(item.sense, self._language)
        for trait in proposals:
            truth = truths.get(self.wording_to_check(trait) or "")
            trait.truth = truth.probability if truth else None
            if trait.ground is Ground.LISTED:
                yield trait
            elif trait.source != "predicted":
                is_false = truth is not None and truth.best <= MOST_PROBABILITY_OF_NO
                if not (is_false or self._is_ruled_out(trait, subject, denied)):
                    yield trait
            elif guesses.accepts(trait, truth) and not self._is_ruled_out(trait, subject, denied):
                trait.salience = guesses.salience(trait, truth)
                yield self._as_peoples(trait, item, truth)

    def _judged_properties(self, item: Item, truths: Mapping[str, Truth]) -> Iterator[Trait]:
        """Propose the judged properties that the item probably has. The rarest are the most salient."""
        if not (self.checker and truths) or _is_person(item):
            return
        for phrase, base_rate in self.checker.telling_properties.items():
            if min(truths[phrase].best, truths[phrase].probability) >= SURELY_TRUE:
                because = f'people would probably judge "{phrase}" true of {item.text}'
                salience = SALIENCE_OF_JUDGED / (1 + base_rate / COMMON_BASE_RATE)
                terms = tuple(self._language.terms(phrase))
                yield Trait(phrase, phrase, terms, Ground.JUDGED_PROPERTY, "predicted", because, salience)

    def _is_ruled_out(self, trait: Trait, subject: Subject, denied: set[str]) -> bool:
        """Tell whether a trait only names the word, or is denied by people or by the word's definition."""
        if trait.terms == (self._language.term(subject.item.lemma),):
            return True
        if trait.ground is not Ground.ASSOCIATED and subject.testimony.denial_of(trait.phrase):
            return True
        return trait.source != "evidence" and not denied.isdisjoint(trait.terms[-1:])

    def _as_peoples(self, trait: Trait, item: Item, truth: Truth | None) -> Trait:
        """Credit people with a guess that they judged true."""
        if not (self.checker and truth and truth.is_peoples):
            return trait
        datasets = self.checker.datasets_judging(item, trait.phrase)
        return replace(
            trait, source="human", because=f'people judged "{trait.phrase}" true of {item.text} ({datasets})'
        )


def _is_person(item: Item) -> bool:
    """Tell whether an item is a kind of person, whose looks and parts are not to be guessed."""
    return item.sense is not None and item.sense.category == "noun.person"


def _put_into_words(root: Trait, traits: Iterable[Trait]) -> bool:
    """Credit a root's listing to the first trait that says just that, and tell whether there is one."""
    for trait in traits:
        if trait.is_simple and root.terms[0] in stems(trait.terms[0]):
            if not trait.frequency:
                trait.source = "human"
                trait.because = root.because
                trait.frequency = root.frequency
                trait.share = root.share
            return True
    return False


def _rank(trait: Trait) -> tuple[int, float]:
    """Put the listed phrases first, then those that word a root which many people gave, and then the most salient."""
    if trait.ground is Ground.LISTED:
        return 0, 0  # they keep their order
    if trait.share >= LEAST_SHARE_OF_LEADING_ROOT and trait.ground is not Ground.ASSOCIATED:
        return 1, -trait.frequency
    return 2, -trait.salience
