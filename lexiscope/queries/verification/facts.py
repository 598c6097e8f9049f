"""Find what a knowledge source says that amounts to a property of a word.

An item is a word resolved to its sense. A predicate is a property as parsed from its wording, and its terms are its
content words in their dictionary forms.
"""

from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import as_sentence, clause
from lexiscope.evidence.facts import Fact
from lexiscope.evidence.plainness import RELATIONS_TO_A_KIND, plainest_statement
from lexiscope.language.words import lookup_terms, normalize
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.verification.predicates import Predicate

KIND = "is a "  # how the key of a predicate such as "is an animal" starts


class StatedFact(NamedTuple):
    """A fact that says a property of an item."""

    sentence: str
    is_direct: bool  # it is not inherited from a kind, to which the item may be an exception


def stated_fact(item: Item, predicate: Predicate, resources: Resources) -> StatedFact | None:
    """Cite WordNet's taxonomy, or the first source with a fact that plainly says the property."""
    language = resources.language
    if predicate.key.startswith(KIND) and _is_kind_of(item, predicate.key.removeprefix(KIND), language):
        return StatedFact(as_sentence(f"{item.word} {predicate.phrase} (wordnet)"), is_direct=True)
    terms = lookup_terms(predicate.text, language)
    for source in resources.sources.values():
        support = plainest_statement(item, terms, source, language)
        if support and _has_same_relation(support.fact, predicate):
            return StatedFact(as_sentence(clause(item.word, support, source)), is_direct=support.depth == 0)
    return None


def linked_words(item: Item, predicate: Predicate, resources: Resources) -> list[str]:
    """List the predicate's content words if the sources link every one of them with the item, however loosely."""
    terms = lookup_terms(predicate.text, resources.language)
    known = [source.terms(item) for source in resources.sources.values()]
    if all(any(term in its_terms for its_terms in known) for term in terms):
        return resources.language.content_words(predicate.text)
    return []


def _is_kind_of(item: Item, kind: str, language: Language) -> bool:
    """Say whether a word's ordinary sense is the item's, or any of its senses is above that."""
    senses = [sense.name for sense in language.senses(kind)]
    if item.sense is None or not senses:
        return False
    return senses[0] == item.sense.name or not set(senses).isdisjoint(language.ancestors(item.sense))


def _has_same_relation(fact: Fact, predicate: Predicate) -> bool:
    """Tell having a shell from being one, and eating mice from being eaten by them, which have the same terms."""
    if predicate.key.startswith(KIND) != (fact.relation in RELATIONS_TO_A_KIND):
        return False
    return (" by " in predicate.key) == (" by " in normalize(fact.phrase or fact.value))
