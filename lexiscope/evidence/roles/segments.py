"""The roles of Silva et al. (2016), and a gloss as tokens, IOB tags or segments."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

SUPERTYPE = "supertype"
DIFFERENTIA_QUALITY = "differentia-quality"
DIFFERENTIA_EVENT = "differentia-event"
EVENT_TIME = "event-time"
EVENT_LOCATION = "event-location"
QUALITY_MODIFIER = "quality-modifier"
ORIGIN_LOCATION = "origin-location"
PURPOSE = "purpose"
ASSOCIATED_FACT = "associated-fact"
ACCESSORY_QUALITY = "accessory-quality"
ACCESSORY_DETERMINER = "accessory-determiner"
ROLES = (
    SUPERTYPE,
    DIFFERENTIA_QUALITY,
    DIFFERENTIA_EVENT,
    EVENT_TIME,
    EVENT_LOCATION,
    QUALITY_MODIFIER,
    ORIGIN_LOCATION,
    PURPOSE,
    ASSOCIATED_FACT,
    ACCESSORY_QUALITY,
    ACCESSORY_DETERMINER,
)
OUTSIDE = "O"
TAGS = (OUTSIDE, *(f"{prefix}-{role}" for role in ROLES for prefix in "BI"))

# Whole tokens: medium-sized, animal's, 568.26, and/or, U.S.
TOKEN = re.compile(r"(?:[^\W\d]\.){2,}|\w+(?:[-'’./]\w+)*|\S")


class Segment(NamedTuple):
    role: str
    text: str  # an exact substring of the gloss


class Labeller(Protocol):
    def label(self, glosses: Sequence[tuple[str, str]]) -> list[list[Segment]]:
        """Segment each (gloss, part of speech of the defined word)."""


def tokenize(gloss: str) -> list[str]:
    return TOKEN.findall(gloss)


def role_of(tag: str) -> str:
    return tag[2:] or OUTSIDE


def span_tags(role: str, length: int) -> list[str]:
    if role == OUTSIDE or not length:
        return [OUTSIDE] * length
    return [f"B-{role}"] + [f"I-{role}"] * (length - 1)


def to_segments(gloss: str, tags: Sequence[str]) -> list[Segment]:
    """Cut a gloss by the tags of its tokens. An I tag that continues nothing starts a segment."""
    segments = []
    role, start, end = "", 0, 0
    for token, tag in zip(TOKEN.finditer(gloss), tags, strict=True):
        if role_of(tag) != role or tag[0] == "B":
            if role:
                segments.append(Segment(role, gloss[start:end]))
            role, start = role_of(tag), token.start()
        end = token.end()
    if role:
        segments.append(Segment(role, gloss[start:end]))
    return segments


def to_tags(segments: Sequence[Segment]) -> list[str]:
    return [tag for role, text in segments for tag in span_tags(role, len(tokenize(text)))]
