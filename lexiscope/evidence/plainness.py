"""Whether a fact plainly says a term of a concept, in its sense, or merely has the word in it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.source import Fact, Source, Support
from lexiscope.language.words import WORD, normalize

# These name other words, or whatever comes to mind, rather than what a thing is like.
LOOSE_RELATIONS = {"RelatedTo", "evokes", "Synonym", "DerivedFrom", "SimilarTo", "HasContext", "HasTopic", "SymbolOf"}
LOOSE_RELATIONS |= {"Attribute", "PertainsTo", "MemberOf", "LocatedNear", "DefinedAs", "CausesDesire", "SubstanceOf"}
LOOSE_RELATIONS |= {"accessory-determiner", "accessory-quality", "associated-fact", "O"}
OF_ACTIONS = {"MannerOf", "Entails", "HasSubevent", "HasFirstSubevent", "HasLastSubevent", "HasPrerequisite"}
OF_ACTIONS |= {"MotivatedByGoal"}
WITH_VERB = {"CapableOf", "UsedFor", "ReceivesAction", "Desires", "purpose", "differentia-event"}
READ_BACKWARD = {"PartOf"}  # a mane is part of a horse, so a horse has one
KINDS = {"IsA", "supertype"}
HEDGES = re.compile(
    r"\b(than|as \w+ as|like|resembl\w+|similar|sometimes|rarely|formerly|nearly|almost|slightly|or not)\b"
)
LATER_CLAUSE = re.compile(r"\([^()]*\)|[;.:] .*")
PREPOSITIONS = re.compile(r"\b(?:of|in|on|at|for|from|to|with|by|into|that|which|who|when|and|or)\b|,")
LONGEST_EDGE, LONGEST_PHRASE = 3, 7  # in content words
LEAST_FIT = 0.6
DEEPEST = 2
LEAST_SIGHTINGS = 3
WELL_ATTESTED = 2  # ConceptNet's weight for a fact that several people gave


def is_denied(support: Support, terms: Sequence[str], source: Source, language: Language) -> bool:
    """The text has the terms only under a negation."""
    fact = support.fact
    return (
        source.kind in ("definition", "commonsense")
        and not fact.backward
        and not set(terms) <= set(language.terms(fact.value))
    )


def says_plainly(support: Support, item: Item, terms: Sequence[str], source: Source, language: Language) -> bool:
    fact = support.fact
    if not support.own_sense or support.depth > DEEPEST or fact.relation in LOOSE_RELATIONS:
        return False
    if source.kind in ("scene", "association") or (fact.backward and fact.relation not in READ_BACKWARD):
        return False
    # Of what a kind's definition says, only its own kind and purpose pass safely to its members.
    if support.depth and source.kind == "definition" and fact.relation not in ("supertype", "purpose"):
        return False
    if fact.relation == "AtLocation" and fact.weight < WELL_ATTESTED:
        return False
    if fact.relation in OF_ACTIONS and not (item.sense and item.sense.pos == "v"):
        return False
    if source.kind == "definition":
        is_said = _definition_says(fact, terms, item, language)
    elif source.kind == "visual":
        is_said = fact.weight >= LEAST_SIGHTINGS and len(language.terms(fact.value)) == len(terms)
    else:
        is_said = _phrase_says(fact.subject if fact.backward else fact.value, fact, terms, language, LONGEST_EDGE)
    is_senseless = not (fact.sense and item.sense and source.name.startswith("wordnet"))
    if is_said and is_senseless and item.sense:
        return _is_of_this_sense(support, item, terms, language)
    return is_said


def _definition_says(fact: Fact, terms: Sequence[str], item: Item, language: Language) -> bool:
    """In the definition's main clause."""
    phrase = LATER_CLAUSE.sub("", fact.phrase or fact.value)
    is_in_main_clause = set(terms) <= set(language.terms(LATER_CLAUSE.sub("", fact.value)))
    return is_in_main_clause and _phrase_says(phrase, fact, terms, language, LONGEST_PHRASE)


def _phrase_says(phrase: str, fact: Fact, terms: Sequence[str], language: Language, longest: int) -> bool:
    phrase = normalize(phrase)
    found = language.terms(phrase)
    if not set(terms) <= set(found) or len(found) > longest or HEDGES.search(phrase):
        return False
    if len(found) == len(terms):
        return True
    if fact.relation in WITH_VERB and found[0] == terms[0]:
        # Its object may change everything, as in "talk nonsense", unless a dictionary or several people say it.
        return bool(fact.sense) or fact.weight >= WELL_ATTESTED or not _is_noun(found[-1], language)
    # Else it must head a part of the phrase: "with big ears" says ears, and not big.
    parts = [language.terms(part) for part in PREPOSITIONS.split(phrase)]
    is_head = any(part[-len(terms) :] == list(terms) for part in parts)
    return is_head and (fact.relation in KINDS or not _is_compound(phrase, terms, language))


def _is_noun(word: str, language: Language) -> bool:
    return any(sense.pos == "n" for sense in language.senses(word)[:1])


def _is_compound(phrase: str, terms: Sequence[str], language: Language) -> bool:
    """A whiskey sour is not sour, nor a sea horse a horse."""
    words = WORD.findall(phrase)
    pairs = (f"{first} {second}" for first, second in pairwise(words) if language.term(second) == terms[-1])
    return any(
        sense.category != kind.category
        for pair in pairs
        for sense in language.senses(pair)[:1]
        for kind in language.senses(terms[-1])[:1]
    )


def _is_of_this_sense(support: Support, item: Item, terms: Sequence[str], language: Language) -> bool:
    """For a source that has no senses, or others than WordNet's."""
    assert item.sense
    if support.fact.relation in KINDS and support.fact.weight < WELL_ATTESTED:
        above = (language.synset(name) for name in language.ancestors(item.sense))
        return any(terms[-1] in language.terms(lemma)[-1:] for sense in above for lemma in sense.lemmas)
    return bool(language.fit(item, terms).min() >= LEAST_FIT)


def property_says(text: str, terms: Sequence[str], language: Language) -> bool:
    """Of a property in norms: "has big ears" says ears and "swims in schools" swims, but neither says big."""
    parts = [part for part in map(language.terms, PREPOSITIONS.split(text)) if part] or [[text]]
    return any(part[-len(terms) :] == list(terms) for part in parts)
