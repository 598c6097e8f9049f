"""A fact from the index as a clause that people can read, with the gloss, edge or images behind it."""

import re
from typing import NotRequired, TypedDict

from lexiscope.evidence.source import INHERITED, Source, Support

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
    "ReceivesAction": "can be",
    "Synonym": "is a synonym of",
    "evokes": "brings to mind",
}


class Evidence(TypedDict):
    """One item of an answer's evidence."""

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


def _verb(relation: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation).lower()
    needs_is = words != relation.lower() and words.endswith((" of", " to", " for", " from", " by", " as", " near"))
    return RELATION_WORDS.get(relation, f"is {words}" if needs_is and words != "pertains to" else words)


def _definition(word: str, role: str, phrase: str) -> str:
    first = phrase.split()[0].lower()
    if role == "supertype":
        return f"{word} is a kind of {phrase}"
    if first in ("with", "having"):
        return f'{word} has "{phrase.partition(" ")[2]}"'
    if first in ("that", "which", "who", "whose", "where"):
        return f'{word} is something "{phrase}"'
    if first.endswith("ed") or first in ("made", "worn", "grown", "found", "held"):
        return f'{word} is "{phrase}"'
    return f'the definition of {word} says "{phrase}"'


def clause(word: str, support: Support, source: Source) -> str:
    fact = support.fact
    if source.kind == "definition":
        said = _definition(fact.subject, fact.relation, fact.phrase or fact.value)
    elif fact.relation == INHERITED:
        said = f'{fact.concept} is seen with "{fact.value}" {fact.phrase}'
    elif source.kind == "visual":
        said = f'{fact.concept} is seen as "{fact.value}" in {fact.weight:,.0f} image{"s" if fact.weight > 1 else ""}'
    elif source.kind == "scene":
        said = f'images show "{fact.subject} {fact.relation} {fact.value}"'
    elif fact.backward and fact.relation == "PartOf":
        said = f'{fact.concept} has the part "{fact.subject}"'
    else:
        # The source's own words go in quotation marks, since they are seldom inflected to fit.
        ends = (f'"{fact.subject}"', fact.concept) if fact.backward else (fact.concept, f'"{fact.value}"')
        said = f" {_verb(fact.relation)} ".join(ends)
    if support.depth:
        said = f"{word} is a kind of {fact.subject}, and {said}"
    elif fact.sense and not support.own_sense:
        said = f"in another sense, {said}"
    return f"{said} ({source.name})"


def citation(word: str, support: Support, source: Source) -> Evidence:
    fact = support.fact
    edge = [fact.subject, fact.relation, fact.value]
    return {
        "word": word,
        "source": source.name,
        "text": fact.value if source.kind == "definition" else " ".join(edge),
        "clause": clause(word, support, source),
        "edge": None if source.kind == "definition" else edge,
        "sense": fact.sense,
        "role": fact.relation if source.kind == "definition" and fact.relation != "O" else None,
        "images": fact.images or [],
    }
