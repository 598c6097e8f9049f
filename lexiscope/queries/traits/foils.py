"""Find a word's foils: properties that are false of it, yet plausible, because similar things have them.

An *item* is a word resolved to its sense, and a *concept* is an item that some norms describe. A *term* is a content
word in its dictionary form. That nobody listed a property does not make it false, so a foil must be found false.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from more_itertools import flatten, unique_everseen

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.language.lemmas import NEGATED_PHRASE
from lexiscope.queries.find.joint_vectors import joint_vectors
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.ranking import descending
from lexiscope.queries.run import Run
from lexiscope.queries.traits.describer import Describer, Description, Subject
from lexiscope.queries.traits.grammar import kind_terms
from lexiscope.queries.traits.proposals import listing_clause, stems
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.traits.truth import Truth, TruthChecker
from lexiscope.tasks.norms.model import NormsModel

NEIGHBORS = 30
LEAST_SHARE_OF_TYPICAL = 0.35  # of the frequency of a neighbour's commonest property
MOST_LISTING_PROBABILITY = 0.02  # that people would list a foil for the word
# The most probability of truth for a foil. The model knows a property far better if people judged it for other words.
MOST_TRUTH_OF_JUDGED = 0.02
MOST_TRUTH_OF_NEW = 0.04
MOST_TRUTH_OF_JUDGED_FALSE = 0.04  # for the model, where a rater said no

# Almost anything is sometimes red, found in a shop or used for fun. So a foil is a kind, a part or a deed, unless
# people denied it outright.
SOMETIMES_TRUE = re.compile(
    r"is (?!an? |worn on )|(?:comes|requires|tastes|smells|causes|provides|makes|eats|likes|lives|produces|uses) "
)
DESCRIBED_PART = re.compile(r"has (?!\d)(?:an? |(?!an? ))\S+ \S")  # whether jaws are powerful is a matter of opinion
UNFIT = re.compile(r"^such as |\b(?:symbol|type|different|holes|your|pet|tool|item|toy|gender|tastes|smell|smells)\b")


class FoilFinder:
    """Takes foils from the properties of the nearest concepts in one data set of norms."""

    def __init__(self, run: Run, dataset: str, describer: Describer, checker: TruthChecker) -> None:
        self._run = run
        self._describer = describer
        self._checker = checker
        self._norms = HumanNorms.of(run, dataset)
        self._concepts = run.final_model("norms", NormsModel, dataset).model.concepts
        self._vectors = self._describe(self._concepts)

    def _describe(self, items: Sequence[Item]) -> np.ndarray:
        """Join the vectors of some items' words and definitions, in the shape (items, dimensions)."""
        glosses = [unit_rows(embedder.embed_glosses(items)) for embedder in self._run.resources.embeddings.values()]
        return np.hstack([joint_vectors(self._run.resources, items), np.nan_to_num(np.hstack(glosses))])

    def foils(self, subjects: Sequence[Subject], descriptions: Sequence[Description]) -> Iterator[list[Trait]]:
        """Yield each word's foils, those of its nearest neighbour first."""
        items = [subject.item for subject in subjects]
        similarities = self._describe([item.canonical for item in items]) @ self._vectors.T if items else []
        candidates = [
            list(self._candidates(subject, description, of_item))
            for subject, description, of_item in zip(subjects, descriptions, similarities, strict=True)
        ]
        to_wording = self._describer.wording_to_check
        truths = self._checker.check(items, [filter(None, map(to_wording, of_word)) for of_word in candidates])
        for subject, of_word, truth_of in zip(subjects, candidates, truths, strict=True):
            found_false = filter(None, (self._if_false(trait, subject, truth_of) for trait in of_word))
            yield list(unique_everseen(found_false, lambda trait: trait.terms[-1]))

    def _candidates(self, subject: Subject, description: Description, similarities: np.ndarray) -> Iterator[Trait]:
        """Yield the properties of other things that people denied of the word, or that nothing links it with."""
        linked = self._linked_stems(description)
        proposed = chain(self._of_neighbors(subject.item, similarities), self._judged_properties(description))
        for trait in unique_everseen(proposed, lambda trait: trait.phrase):
            if not trait.terms or UNFIT.search(trait.phrase) or NEGATED_PHRASE.search(trait.phrase):
                continue
            if denial := subject.testimony.denial_of(trait.phrase):
                yield replace(trait, source="human", because=listing_clause(subject.item, denial))
            elif linked.isdisjoint(stems(trait.terms[-1])) and not _may_be_listed(trait.name, subject):
                yield trait

    def _of_neighbors(self, item: Item, similarities: np.ndarray) -> Iterator[Trait]:
        """Yield the typical properties of the nearest concepts of the item's own broad category."""
        nearest = (self._concepts[row] for row in descending(similarities))
        others = (concept for concept in nearest if concept.lemma != item.lemma and _are_of_one_category(concept, item))
        for neighbor in islice(others, NEIGHBORS):
            frequencies = self._norms.listing_of_concept(neighbor.text).frequencies
            least_frequency = LEAST_SHARE_OF_TYPICAL * max(frequencies.values())
            for name, frequency in frequencies.items():
                if frequency >= least_frequency:
                    yield self._describer.proposer.trait(name, Ground.GUESS, f"it is true of {neighbor.word}")

    def _judged_properties(self, description: Description) -> Iterator[Trait]:
        """Yield the kinds that people judged of other things, for a word with few neighbours."""
        truths = description.truths
        for phrase in sorted(
            truths.keys() & self._checker.telling_properties, key=lambda phrase: (-truths[phrase].probability, phrase)
        ):
            if phrase.startswith(("is a ", "is an ")):
                terms = tuple(self._run.language.terms(phrase))
                yield Trait(phrase, phrase, terms, Ground.JUDGED_PROPERTY, "predicted", "it is true of other things")

    def _linked_stems(self, description: Description) -> set[str]:
        """Collect the terms of all that people, the sources and the word's own traits say of it."""
        language = self._run.language
        item = description.item
        texts = [item.lemma, *(statement.text for statement in description.testimony.statements)]
        terms = {*flatten(map(language.terms, texts)), *flatten(trait.terms for trait in description.traits)}
        of_sources = (source.terms(item) for source in self._run.resources.sources.values())
        return set(flatten(map(stems, terms))).union(kind_terms(item, language), *of_sources)

    def _if_false(self, trait: Trait, subject: Subject, truths: Mapping[str, Truth]) -> Trait | None:
        """Give a candidate with the reason that it is false, or None if it may be true."""
        wording = self._describer.wording_to_check(trait) or ""
        truth = truths.get(wording)
        if truth is None:
            return None
        trait.truth = truth.probability
        if trait.source == "human":
            return trait if truth.best < 0.5 else None
        if SOMETIMES_TRUE.match(trait.phrase) or DESCRIBED_PART.match(trait.phrase):
            return None
        if truth.is_peoples and truth.best == 0 and truth.probability <= MOST_TRUTH_OF_JUDGED_FALSE:
            datasets = self._checker.datasets_judging(subject.item, wording)
            return replace(trait, source="human", because=f"{trait.because}, and people judged it false ({datasets})")
        most_truth = MOST_TRUTH_OF_JUDGED if self._checker.verifier.is_judged(wording) else MOST_TRUTH_OF_NEW
        return trait if max(truth.best, truth.probability) <= most_truth else None


def _are_of_one_category(concept: Item, item: Item) -> bool:
    if item.sense is None or concept.sense is None:
        return item.sense is None
    categories = {concept.sense.category, item.sense.category}
    return len(categories) == 1 or categories == {"noun.food", "noun.plant"}


def _may_be_listed(name: str, subject: Subject) -> bool:
    score = subject.prediction.score_of(name) if subject.prediction else None
    return score is not None and score > MOST_LISTING_PROBABILITY
