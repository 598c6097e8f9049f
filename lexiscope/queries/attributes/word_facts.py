"""What the knowledge sources say of one word, and which of that a person would say too.

An *item* is a word resolved to its sense, and a *term* is a content word in its dictionary form.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.evidence.facts import Support
from lexiscope.evidence.plainness import says_plainly
from lexiscope.evidence.source import Source
from lexiscope.modelling.resources import Resources

LIKELY_PROBABILITY = 0.35  # of a property in some norms, from which it bears a fact out
TYPICAL_SHARE = 0.25  # of the frequency of a concept's commonest property, or commonest visual attribute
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


class SourcedFact(NamedTuple):
    """A fact, with how strongly it supports a term, and the source that has it."""

    support: Support
    source: Source


class WordFacts:
    """What the knowledge sources say of one word."""

    def __init__(self, item: Item, resources: Resources, probabilities: Mapping[str, float]) -> None:
        """Look the word up. `probabilities` are those of terms in the norms, and are empty if no norms cover it."""
        self._item = item
        self._language = resources.language
        self._probabilities = probabilities
        self._terms_of_source = {source: source.terms(item) for source in resources.sources.values()}

    def terms(self) -> set[str]:
        """Give every term that some source links with the word."""
        return set().union(*self._terms_of_source.values())

    def suggest(self, term: str) -> bool:
        """Say whether some fact, however weak, names a term as a part or a description of the word."""
        return any(_names_part_or_description(support, source) for support, source in self._facts_with(term))

    def corroborated(self, term: str) -> list[SourcedFact]:
        """List the facts that plainly say a term, if the norms or a second kind of source bear it out."""
        if self._is_likely(term):
            return self._plain_facts(term)
        linking_kinds = {_witness_kind(source) for source, terms in self._terms_of_source.items() if term in terms}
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

    def _facts_with(self, term: str) -> Iterator[SourcedFact]:
        for source in self._terms_of_source:
            yield from (SourcedFact(support, source) for support in source.stating(self._item, [term]))

    def _is_likely(self, term: str) -> bool:
        return self._probabilities.get(term, 0) >= LIKELY_PROBABILITY

    def _plain_facts(self, term: str) -> list[SourcedFact]:
        """List the facts of the word itself, not of a broader concept, that say the term and little else."""
        return [
            SourcedFact(support, source)
            for support, source in self._facts_with(term)
            if support.depth == 0
            and self._is_salient(term, support, source)
            and says_plainly(support, self._item, [term], source, self._language)
        ]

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
        return max(support.fact.weight for supports in source.supports(self._item).values() for support in supports)


def _names_part_or_description(support: Support, source: Source) -> bool:
    fact = support.fact
    if fact.backward:  # the word is the fact's object
        return fact.relation in PART_OF_RELATIONS
    is_description = source.kind == "commonsense" and fact.relation in DESCRIPTIVE_RELATIONS and fact.whole
    return fact.relation in HAS_PART_RELATIONS or is_description


def _witness_kind(source: Source) -> str:
    """Give a source's kind. WordNet's links and its glosses count as one."""
    return "definition" if source.kind == "taxonomy" else source.kind
