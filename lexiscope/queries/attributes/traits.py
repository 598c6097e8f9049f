"""What a person would say of a word: what people did list, and plain facts that something else bears out.

A trait is named by one term, which is a content word in the form by which evidence is matched, such as "fly". An
*item* is a word resolved to its sense.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from more_itertools import map_reduce

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import clause
from lexiscope.evidence.facts import combined_strength
from lexiscope.modelling.resources import Resources
from lexiscope.queries.traits.proposals import listing_clause
from lexiscope.queries.attributes.word_facts import TYPICAL_SHARE, SourcedFact, WordFacts
from lexiscope.queries.norms.testimony import Statement, Testimony

POSSIBLE_PROBABILITY = 0.1  # of a property in some norms, from which it may well hold
PROBABILITY_WEIGHT = 2  # in a trait's weight, beside the strength of its facts
MOST_TERMS_IN_PROPERTY = 2
VAGUE_TERMS = {
    "thing",
    "object",
    "people",
    "place",
    "body",
    "part",
    "kind",
    "type",
    "way",
    "time",
    "good",
    "live",
    "make",
}


class Trait(NamedTuple):
    """How well it is attested that a word has something, and by what."""

    weight: float
    because: str
    frequency: float  # how many people listed it, or 0 if only a knowledge source says it

    @property
    def is_human(self) -> bool:
        return self.frequency > 0


class Description(NamedTuple):
    """What can be said of a word."""

    item: Item
    traits: dict[str, Trait]  # by term, people's first and then the best attested
    facts: WordFacts
    probabilities: dict[str, float]  # of terms, in the norms
    testimony: Testimony  # what people listed

    def without_traits(self, terms: set[str]) -> "Description":
        return self._replace(traits={term: trait for term, trait in self.traits.items() if term not in terms})

    def may_have(self, term: str, least_probability: float) -> bool:
        """Say whether a fact or a prediction suggests a term of the word. What people listed or denied settles it."""
        if self.testimony.listings and (said := self.testimony.verdict(term)):
            return said.holds
        return term in self.traits or self.probabilities.get(term, 0) >= least_probability or self.facts.suggest(term)


class WordInNorms(NamedTuple):
    """What a run's property norms say of one word."""

    testimony: Testimony  # what people listed
    model_labelled: Sequence[Statement]  # what a language model did
    predicted: Mapping[str, float]  # the probability of each possible property, in plain words


def describe(item: Item, resources: Resources, norms: WordInNorms, everyday_terms: set[str]) -> Description:
    """Gather a word's traits from property norms and from the knowledge sources.

    Args:
        item: The word, in its sense.
        resources: The language and the knowledge sources.
        norms: What was listed and what is predicted for the word.
        everyday_terms: The terms that may name a trait, beside those that people gave.
    """
    language = resources.language
    testimony = norms.testimony
    by_people = [statement for statement in testimony.statements if not statement.is_opposite]
    listed_texts = [statement.text for statement in (*by_people, *norms.model_labelled)]
    probabilities = _term_probabilities({**norms.predicted, **dict.fromkeys(listed_texts, 1.0)}, language)
    typical = _typical_statements(by_people, language)
    labelled = _typical_statements(norms.model_labelled, language)
    facts = WordFacts(item, resources, probabilities)

    traits = {}
    for term in (typical.keys() | (everyday_terms & (labelled.keys() | facts.terms()))) - VAGUE_TERMS:
        stating = facts.corroborated(term)
        if not (stating or term in typical or term in labelled):
            continue
        said = testimony.verdict(term) if testimony.listings else None
        if testimony.is_opposite(term) or (said and not said.holds):
            continue
        weight = combined_strength([fact.support for fact in stating]) + PROBABILITY_WEIGHT * probabilities.get(term, 0)
        if listed := typical.get(term, said.statement if said else None):
            traits[term] = Trait(weight, listing_clause(item, listed), listed.frequency)
        else:
            traits[term] = Trait(weight, _best_clause(item, labelled.get(term), stating), frequency=0)

    best_first = sorted(traits, key=lambda term: (-traits[term].frequency, -traits[term].weight, term))
    return Description(item, {term: traits[term] for term in best_first}, facts, probabilities, testimony)


def _term_probabilities(properties: Mapping[str, float], language: Language) -> dict[str, float]:
    """Give each term the highest probability of a property that ends in it, as "has long ears" does in "ear"."""
    probabilities: dict[str, float] = {}
    for text, probability in properties.items():
        if terms := language.terms(text):
            probabilities[terms[-1]] = max(probabilities.get(terms[-1], 0.0), probability)
    return probabilities


def _typical_statements(listed: Sequence[Statement], language: Language) -> dict[str, Statement]:
    """Give, by its last term, each short property that was listed often."""
    by_dataset = map_reduce(listed, lambda statement: statement.dataset, lambda statement: statement.frequency)
    typical: dict[str, Statement] = {}
    for statement in listed:
        terms = language.terms(statement.text)
        is_frequent = statement.frequency > TYPICAL_SHARE * max(by_dataset[statement.dataset])
        is_short = 0 < len(terms) <= MOST_TERMS_IN_PROPERTY
        # A lone word does not say how it is meant: "hot" may have been "not hot". A lone letter is an initial.
        if is_frequent and is_short and statement.text != terms[-1] and len(terms[-1]) > 1:
            typical.setdefault(terms[-1], statement)
    return typical


def _best_clause(item: Item, labelled: Statement | None, facts: Sequence[SourcedFact]) -> str:
    """Cite a model-labelled property, or else the strongest fact, and one from pictures only if there is no other."""
    if labelled:
        return f'the norms list "{labelled.text}" for {item.text} ({labelled.dataset})'
    best = max(facts, key=lambda fact: (fact.source.kind != "visual", fact.support.strength))
    return clause(item.text, best.support, best.source)
