"""Judge whether a fact plainly says some terms of a concept, or merely has those words in it.

Only a plain fact is given to a user as a reason. "Has big ears" has the term big, and does not say it.

A term is a content word in its dictionary form, and an item is a word in one sense. A `Support` is a fact as it bears
on an item, perhaps through `depth` supertypes.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexiscope.core.items import Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import NO_ROLE
from lexiscope.evidence.facts import Fact, Support
from lexiscope.evidence.source import Source
from lexiscope.language.words import WORD_PATTERN, normalize

KINDS_THAT_STATE_NOTHING = ("scene", "association")  # such sources show only that two words go together
# These name other words, or whatever comes to mind, rather than what a thing is like.
LOOSE_RELATIONS = {
    *("RelatedTo", "evokes", "Synonym", "DerivedFrom", "SimilarTo", "HasContext", "HasTopic", "SymbolOf"),
    *("Attribute", "PertainsTo", "MemberOf", "LocatedNear", "DefinedAs", "CausesDesire", "SubstanceOf"),
    *("accessory-determiner", "accessory-quality", "associated-fact", NO_ROLE),
}
RELATIONS_OF_ACTIONS = {
    *("MannerOf", "Entails", "HasPrerequisite", "MotivatedByGoal"),
    *("HasSubevent", "HasFirstSubevent", "HasLastSubevent"),
}
RELATIONS_TO_A_VERB = {"CapableOf", "UsedFor", "ReceivesAction", "Desires", "purpose", "differentia-event"}
RELATIONS_TO_A_KIND = {"IsA", "supertype"}
REVERSIBLE_RELATIONS = {"PartOf"}  # a mane is part of a horse, so a horse has one
INHERITABLE_ROLES = ("supertype", "purpose")  # all of a kind's definition that passes safely to its members

HEDGE = re.compile(
    r"\b(than|as \w+ as|like|resembl\w+|similar|sometimes|rarely|formerly|nearly|almost|slightly|or not)\b"
)
ASIDE = re.compile(r"\([^()]*\)|[;.:] .*")  # brackets, and all after the main clause
PHRASE_BOUNDARY = re.compile(r"\b(?:of|in|on|at|for|from|to|with|by|into|that|which|who|when|and|or)\b|,")

MOST_TERMS_IN_EDGE = 3
MOST_TERMS_IN_DEFINITION_PHRASE = 7
MOST_SUPERTYPES = 2
FEWEST_IMAGES = 3
LEAST_SENSE_PROBABILITY = 0.6  # that a fact about a word is about the sense that is meant
WELL_ATTESTED = 2  # ConceptNet's weight for a fact that several people gave


def is_denied(support: Support, terms: Sequence[str], source: Source, language: Language) -> bool:
    """Say whether the fact's text has the terms only under a negation, which `language.terms` leaves out."""
    fact = support.fact
    if source.kind not in ("definition", "commonsense") or fact.backward:
        return False
    return not set(terms) <= set(language.terms(fact.value))


def says_plainly(support: Support, item: Item, terms: Sequence[str], source: Source, language: Language) -> bool:
    """Say whether a fact has a relation that describes the item, a text that says the terms, and the item's sense."""
    fact = support.fact
    if not _describes(support, item, source.kind) or not _text_says(fact, terms, source.kind, language):
        return False
    has_wordnet_sense = fact.sense and source.name.startswith("wordnet")
    if item.sense is None or has_wordnet_sense:
        return True
    if fact.relation in RELATIONS_TO_A_KIND and fact.weight < WELL_ATTESTED:
        return _is_kind_of(item.sense, terms[-1], language)
    return bool(language.fact_probabilities(item, terms).min() >= LEAST_SENSE_PROBABILITY)


def plainest_statement(item: Item, terms: Sequence[str], source: Source, language: Language) -> Support | None:
    """Find a source's strongest fact that plainly says some terms of the item, and read as few others as possible."""
    if source.kind in KINDS_THAT_STATE_NOTHING:
        return None
    strongest_first = sorted(source.stating(item, terms, MOST_SUPERTYPES), key=lambda support: -support.strength)
    return next((support for support in strongest_first if says_plainly(support, item, terms, source, language)), None)


def property_says(text: str, terms: Sequence[str], language: Language) -> bool:
    """Judge a property of some norms: "has big ears" says ears and "swims in schools" swims, but neither says big."""
    parts = [part for part in _terms_by_part(text, language) if part]
    if not parts:  # the property has only stop words
        parts = [[text]]
    return _ends_any(parts, terms)


def _describes(support: Support, item: Item, source_kind: str) -> bool:
    """Judge, by its relation and its path to the item alone, whether a fact says what the item is like."""
    fact = support.fact
    if source_kind in KINDS_THAT_STATE_NOTHING or fact.relation in LOOSE_RELATIONS:
        return False
    if not support.is_meant_sense or support.depth > MOST_SUPERTYPES:
        return False
    if fact.backward and fact.relation not in REVERSIBLE_RELATIONS:
        return False
    if support.depth and source_kind == "definition" and fact.relation not in INHERITABLE_ROLES:
        return False
    if fact.relation == "AtLocation":
        return fact.weight >= WELL_ATTESTED
    if fact.relation in RELATIONS_OF_ACTIONS:
        return item.sense is not None and item.sense.pos == "v"
    return True


def _text_says(fact: Fact, terms: Sequence[str], source_kind: str, language: Language) -> bool:
    """Say whether the fact's wording makes the terms its point, by the rule for its kind of source."""
    if source_kind == "visual":
        return fact.weight >= FEWEST_IMAGES and len(language.terms(fact.value)) == len(terms)
    if source_kind == "definition":
        is_in_main_clause = set(terms) <= set(language.terms(ASIDE.sub("", fact.value)))
        phrase = ASIDE.sub("", fact.phrase or fact.value)
        return is_in_main_clause and _phrase_says(phrase, fact, terms, language, MOST_TERMS_IN_DEFINITION_PHRASE)
    far_end = fact.subject if fact.backward else fact.value
    return _phrase_says(far_end, fact, terms, language, MOST_TERMS_IN_EDGE)


def _phrase_says(phrase: str, fact: Fact, terms: Sequence[str], language: Language, most_terms: int) -> bool:
    """Say whether the terms are the point of a short, unhedged phrase: all of it, its verb, or the head of a part."""
    phrase = normalize(phrase)
    phrase_terms = language.terms(phrase)
    if not set(terms) <= set(phrase_terms) or len(phrase_terms) > most_terms or HEDGE.search(phrase):
        return False
    if len(phrase_terms) == len(terms):
        return True
    if fact.relation in RELATIONS_TO_A_VERB and phrase_terms[0] == terms[0]:
        # An object may change everything, as in "talk nonsense", unless a dictionary or several people say it.
        is_trusted = bool(fact.sense) or fact.weight >= WELL_ATTESTED
        return is_trusted or not _is_noun(phrase_terms[-1], language)
    if not _ends_any(_terms_by_part(phrase, language), terms):
        return False
    return fact.relation in RELATIONS_TO_A_KIND or not _ends_opaque_compound(phrase, terms[-1], language)


def _terms_by_part(phrase: str, language: Language) -> list[list[str]]:
    """Cut a phrase at its prepositions, conjunctions and commas, and give each part's terms."""
    return [list(language.terms(part)) for part in PHRASE_BOUNDARY.split(phrase)]


def _ends_any(parts: Sequence[list[str]], terms: Sequence[str]) -> bool:
    """Say whether the terms end one of the parts, where an English phrase has its head."""
    return any(part[-len(terms) :] == list(terms) for part in parts)


def _first_sense(word: str, language: Language) -> Synset | None:
    return next(iter(language.senses(word)), None)


def _is_noun(word: str, language: Language) -> bool:
    sense = _first_sense(word, language)
    return sense is not None and sense.pos == "n"


def _ends_opaque_compound(phrase: str, term: str, language: Language) -> bool:
    """Say whether the term ends a compound of another WordNet category than its own: a whiskey sour is not sour."""
    for modifier, head in pairwise(WORD_PATTERN.findall(phrase)):
        if language.term(head) != term:
            continue
        compound_sense = _first_sense(f"{modifier} {head}", language)
        term_sense = _first_sense(term, language)
        if compound_sense and term_sense and compound_sense.category != term_sense.category:
            return True
    return False


def _is_kind_of(sense: Synset, term: str, language: Language) -> bool:
    """Say whether WordNet has, above the sense, a kind whose name ends in the term."""
    ancestors = map(language.synset, language.ancestors(sense))
    return any(term in language.terms(lemma)[-1:] for ancestor in ancestors for lemma in ancestor.lemmas)
