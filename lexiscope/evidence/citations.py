"""Turn a fact from the index into a clause that people can read, with the gloss, edge or images behind it.

A `Support` is a fact as it bears on one word: perhaps through a supertype (`depth`), or of another of its senses. A
role is the part that a phrase plays in a definition, such as supertype or purpose.
"""

import re
from typing import NotRequired, TypedDict

from lexiscope.evidence.facts import INHERITED, Fact, Support
from lexiscope.evidence.source import Source

RELATION_WORDS = {
    "AtLocation": "is found at",
    "Attribute": "is a matter of",
    "CapableOf": "can",
    "CausesDesire": "makes one want to",
    "HasA": "has",
    "HasPart": "has the part",
    "HasMember": "has the member",
    "HasProperty": "is",
    "IsA": "is a kind of",
    "PertainsTo": "pertains to",
    "ReceivesAction": "can be",
    "Synonym": "is a synonym of",
    "evokes": "brings to mind",
}
PREPOSITION_ENDINGS = (" of", " to", " for", " from", " by", " as", " near")
RELATIVE_PRONOUNS = ("that", "which", "who", "whose", "where")
IRREGULAR_PARTICIPLES = ("made", "worn", "grown", "found", "held")
NO_ROLE = "O"  # the label of a gloss's words that are outside every role


class Evidence(TypedDict):
    """One piece of the evidence for an answer."""

    word: str
    source: str
    text: str  # the whole gloss, the edge as its source has it, or a measurement
    clause: NotRequired[str]  # as a reason, in words
    edge: NotRequired[list[str] | None]  # this key and the next three are for a fact
    role: NotRequired[str | None]
    sense: NotRequired[str | None]
    images: NotRequired[list[int]]
    kind: NotRequired[str]  # this key and the next are for a model that adds up contributions
    contribution: NotRequired[float]


def citation(word: str, support: Support, source: Source) -> Evidence:
    """Describe a fact that bears on `word`."""
    fact = support.fact
    is_definition = source.kind == "definition"
    edge = [fact.subject, fact.relation, fact.value]
    return {
        "word": word,
        "source": source.name,
        "text": fact.value if is_definition else " ".join(edge),
        "clause": clause(word, support, source),
        "edge": None if is_definition else edge,
        "sense": fact.sense,
        "role": fact.relation if is_definition and fact.relation != NO_ROLE else None,
        "images": fact.images or [],
    }


def clause(word: str, support: Support, source: Source) -> str:
    """Put a fact into words, with how it reaches `word` and which source has it."""
    fact = support.fact
    statement = _statement(fact, source.kind)
    if support.depth:
        statement = f"{word} is a kind of {fact.subject}, and {statement}"
    elif fact.sense and not support.is_meant_sense:
        statement = f"in another sense, {statement}"
    return f"{statement} ({source.name})"


def as_sentence(clause_text: str) -> str:
    """Give a clause its capital and its full stop."""
    return f"{clause_text[0].upper()}{clause_text[1:]}."


def _statement(fact: Fact, source_kind: str) -> str:
    """Say what the fact says. The source's own words go in quotation marks, as they are seldom inflected to fit."""
    if source_kind == "definition":
        return _definition_statement(fact.subject, role=fact.relation, phrase=fact.phrase or fact.value)
    if fact.relation == INHERITED:
        return f'{fact.concept} is seen with "{fact.value}" {fact.phrase}'
    if source_kind == "visual":
        images = "images" if fact.weight > 1 else "image"
        return f'{fact.concept} is seen as "{fact.value}" in {fact.weight:,.0f} {images}'
    if source_kind == "scene":
        return f'images show "{fact.subject} {fact.relation} {fact.value}"'
    if fact.backward and fact.relation == "PartOf":
        return f'{fact.concept} has the part "{fact.subject}"'
    if fact.backward:
        return f'"{fact.subject}" {_verb_of(fact.relation)} {fact.concept}'
    return f'{fact.concept} {_verb_of(fact.relation)} "{fact.value}"'


def _verb_of(relation: str) -> str:
    """Word a relation's name as a verb, such as "is made of" for MadeOf."""
    if relation in RELATION_WORDS:
        return RELATION_WORDS[relation]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation).lower()
    was_camel_case = words != relation.lower()
    return f"is {words}" if was_camel_case and words.endswith(PREPOSITION_ENDINGS) else words


def _definition_statement(word: str, role: str, phrase: str) -> str:
    """Make a clause of a phrase from the word's definition, by the phrase's role and its first word."""
    first_word = phrase.split()[0].lower()
    if role == "supertype":
        return f"{word} is a kind of {phrase}"
    if first_word in ("with", "having"):
        return f'{word} has "{phrase.partition(" ")[2]}"'
    if first_word in RELATIVE_PRONOUNS:
        return f'{word} is something "{phrase}"'
    if first_word.endswith("ed") or first_word in IRREGULAR_PARTICIPLES:
        return f'{word} is "{phrase}"'
    return f'the definition of {word} says "{phrase}"'
