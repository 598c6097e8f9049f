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
from lexiscope.evidence.facts import Support, combined_strength
from lexiscope.evidence.plainness import says_plainly
from lexiscope.evidence.source import Source
from lexiscope.modelling.resources import Resources
from lexiscope.queries.attributes.people_first import listing_clause
from lexiscope.queries.norms.testimony import Statement, Testimony

# The probability of a property in some norms, from which it bears a fact out, and from which it may well hold.
LIKELY_PROBABILITY = 0.35
POSSIBLE_PROBABILITY = 0.1
PROBABILITY_WEIGHT = 2  # in a trait's weight, beside the strength of its facts
TYPICAL_SHARE = 0.25  # of the frequency of a concept's commonest property, or commonest visual attribute
MOST_TERMS_IN_PROPERTY = 2
MOST_TERMS_IN_DEFINING_PHRASE = 3
FEWEST_WITNESSES = 2  # kinds of source, for a fact that no norms bear out
# These relations say what a thing is like, and the others what is merely around it.
DESCRIPTIVE_RELATIONS = {
    "IsA",
    "HasA",
    "HasPart",
    "HasProperty",
    "MadeOf",
    "CapableOf",
    "UsedFor",
    "ReceivesAction",
    "Causes",
}
ACTION_RELATIONS = {"CapableOf", "UsedFor"}
HAS_PART_RELATIONS = {"has", "HasA", "HasPart"}
PART_OF_RELATIONS = {"PartOf", "on", "of"}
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
    stated_terms: set[str]  # those of the traits, and others that some fact suggests
    probabilities: dict[str, float]  # of terms, in the norms
    testimony: Testimony  # what people listed

    def without_traits(self, terms: set[str]) -> "Description":
        return self._replace(traits={term: trait for term, trait in self.traits.items() if term not in terms})

    def may_have(self, term: str, least_probability: float) -> bool:
        """Say whether a fact or a prediction suggests a term of the word. What people listed or denied settles it."""
        if self.testimony.listings and (said := self.testimony.verdict(term)):
            return said.holds
        return term in self.stated_terms or self.probabilities.get(term, 0) >= least_probability


class WordInNorms(NamedTuple):
    """What a run's property norms say of one word."""

    testimony: Testimony  # what people listed
    model_labelled: Sequence[Statement]  # what a language model did
    predicted: Mapping[str, float]  # the probability of each possible property, in plain words


class _SourcedFact(NamedTuple):
    support: Support  # a fact, with how strongly it supports a term
    source: Source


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
    facts = _Facts(item, resources, probabilities)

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
    stated_terms = traits.keys() | facts.suggested_terms()
    return Description(item, {term: traits[term] for term in best_first}, stated_terms, probabilities, testimony)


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


def _best_clause(item: Item, labelled: Statement | None, facts: Sequence[_SourcedFact]) -> str:
    """Cite a model-labelled property, or else the strongest fact, and one from pictures only if there is no other."""
    if labelled:
        return f'the norms list "{labelled.text}" for {item.text} ({labelled.dataset})'
    best = max(facts, key=lambda fact: (fact.source.kind != "visual", fact.support.strength))
    return clause(item.text, best.support, best.source)


class _Facts:
    """What the knowledge sources say of one word."""

    def __init__(self, item: Item, resources: Resources, probabilities: Mapping[str, float]) -> None:
        """Look the word up. `probabilities` are those of terms in the norms, and are empty if no norms cover it."""
        self._item = item
        self._language = resources.language
        self._probabilities = probabilities
        self._supports = {source: source.supports(item) for source in resources.sources.values()}  # by source and term

    def terms(self) -> set[str]:
        """Give every term that some source links with the word."""
        return {term for supports_by_term in self._supports.values() for term in supports_by_term}

    def suggested_terms(self) -> set[str]:
        """Give the terms that some fact, however weak, names as a part or a description of the word."""
        suggested = set()
        for source, supports_by_term in self._supports.items():
            for term, supports in supports_by_term.items():
                if any(_names_part_or_description(support, source) for support in supports):
                    suggested.add(term)
        return suggested

    def corroborated(self, term: str) -> list[_SourcedFact]:
        """List the facts that plainly say a term, if the norms or a second kind of source bear it out."""
        if self._is_likely(term):
            return self._plain_facts(term)
        linking_kinds = {_witness_kind(source) for source, by_term in self._supports.items() if term in by_term}
        if len(linking_kinds) < FEWEST_WITNESSES:
            return []
        facts = self._plain_facts(term)
        witnesses = {_witness_kind(fact.source) for fact in facts}
        if not self._probabilities:
            # With no norms to ask, a mere association counts as a witness.
            witnesses |= linking_kinds & {"association"}
        elif "definition" not in witnesses:
            return []  # only a definition outweighs norms that find it unlikely
        return facts if len(witnesses) >= FEWEST_WITNESSES else []

    def _is_likely(self, term: str) -> bool:
        return self._probabilities.get(term, 0) >= LIKELY_PROBABILITY

    def _plain_facts(self, term: str) -> list[_SourcedFact]:
        """List the facts of the word itself, not of a broader concept, that say the term and little else."""
        facts = []
        for source, supports_by_term in self._supports.items():
            for support in supports_by_term.get(term, ()):
                is_inherited = support.depth > 0
                if is_inherited or not self._is_salient(term, support, source):
                    continue
                if says_plainly(support, self._item, [term], source, self._language):
                    facts.append(_SourcedFact(support, source))
        return facts

    def _is_salient(self, term: str, support: Support, source: Source) -> bool:
        """Say whether a fact is typical or brief enough, for its kind of source, to be what a person would say."""
        fact = support.fact
        if source.kind == "visual":
            return fact.weight >= TYPICAL_SHARE * self._highest_weight(source)
        if source.kind == "definition":
            most_terms = 1 if fact.relation == "supertype" else MOST_TERMS_IN_DEFINING_PHRASE
            return len(self._language.terms(fact.phrase or "")) <= most_terms
        is_likely = self._is_likely(term)
        is_descriptive = fact.relation in DESCRIPTIVE_RELATIONS or (is_likely and fact.relation == "AtLocation")
        may_have_object = is_likely and fact.relation in ACTION_RELATIONS
        most_words = 2 if may_have_object else 1
        return is_descriptive and len(self._language.content_words(fact.value)) <= most_words

    def _highest_weight(self, source: Source) -> float:
        return max(support.fact.weight for supports in self._supports[source].values() for support in supports)


def _names_part_or_description(support: Support, source: Source) -> bool:
    fact = support.fact
    if fact.backward:  # the word is the fact's object
        return fact.relation in PART_OF_RELATIONS
    is_description = source.kind == "commonsense" and fact.relation in DESCRIPTIVE_RELATIONS and fact.whole
    return fact.relation in HAS_PART_RELATIONS or is_description


def _witness_kind(source: Source) -> str:
    """Give a source's kind. WordNet's links and its glosses count as one."""
    return "definition" if source.kind == "taxonomy" else source.kind
