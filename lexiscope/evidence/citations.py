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
    clause: NotRequired[str]  # this key and the next three are for a fact
    edge: NotRequired[list[str] | None]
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
        return f'{word} is a kind of "{phrase}"'
    if first in ("that", "which", "who", "whose", "where", "with", "having"):
        return f'{word} is something "{phrase}"'
    if first.endswith("ed") or first in ("made", "worn", "grown", "found", "held"):
        return f'{word} is "{phrase}"'
    return f'the definition of {word} says "{phrase}"'


def clause(word: str, support: Support, source: Source) -> str:
    fact, tags = support.fact, [source.name]
    if source.kind == "definition":
        said = _definition(fact.subject, fact.relation, fact.phrase or fact.value)
        tags.append(fact.sense or "")
        if fact.relation != "O":
            tags.append(fact.relation)
    elif fact.relation == INHERITED:
        said = f'{fact.concept} is seen with "{fact.value}" {fact.phrase}'
    elif source.kind == "visual":
        said = f'{fact.concept} is seen as "{fact.value}"'
    elif source.kind == "scene":
        said = f'images show "{fact.subject} {fact.relation} {fact.value}"'
    else:
        # The source's own words go in quotation marks, since they are seldom inflected to fit.
        ends = (f'"{fact.subject}"', fact.concept) if fact.backward else (fact.concept, f'"{fact.value}"')
        said = f" {_verb(fact.relation)} ".join(ends)
        tags += [fact.sense] if fact.sense else []
    if fact.images:
        more = int(fact.weight) - len(fact.images)
        listed = ", ".join(map(str, fact.images)) + (f" and {more} more" if more else "")
        tags.append(f"image{'s' if fact.weight > 1 else ''} {listed}")
    elif source.kind == "visual":
        tags.append(f"count {fact.weight:g}")
    if support.depth:
        said = f"{word} is a kind of {fact.subject}, and {said}"
    elif fact.sense and not support.own_sense:
        said = f"in another sense, {said}"
    return f"{said} [{', '.join(tags)}]"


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
        "images": fact.images or [],
    }
