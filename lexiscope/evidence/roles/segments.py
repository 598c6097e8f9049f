"""The semantic roles of Silva et al. (2016), and the conversions between a gloss's tokens, tags and segments.

A gloss is a dictionary definition, and a segment is a stretch of it that has one role. In IOB notation (Ramshaw and
Marcus, 1995) each token has a tag: `B-role` begins a segment, `I-role` is inside one, and `O` is outside every role.
"""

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
# A stored tagger's outputs are in this order.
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

# WordNet's codes for noun and verb. The gloss of an adjective or an adverb has no supertype.
POS_WITH_SUPERTYPES = ("n", "v")

TOKEN = re.compile(
    r"""
    (?:[^\W\d]\.){2,}       # initials: U.S.
    | \w+(?:[-'’./]\w+)*    # a word or a number: medium-sized, animal's, 568.26, and/or
    | \S                    # any other character
    """,
    re.VERBOSE,
)


class Segment(NamedTuple):
    """A stretch of a gloss that has one role."""

    role: str  # one of ROLES, or OUTSIDE
    text: str  # an exact substring of the gloss


class Labeller(Protocol):
    """Anything that cuts glosses into segments."""

    def label(self, glosses: Sequence[tuple[str, str]]) -> list[list[Segment]]:
        """Cut each gloss into segments.

        Args:
            glosses: Pairs of a gloss and the part of speech (n, v, a or r) of the word that it defines.

        Returns:
            The segments of each gloss, in order. Together they hold all of its tokens.
        """


def tokenize(gloss: str) -> list[str]:
    """Split a gloss into words, numbers and punctuation marks."""
    return TOKEN.findall(gloss)


def role_of(tag: str) -> str:
    """Strip a tag of its `B-` or `I-`. The tag `O` stays as it is."""
    return OUTSIDE if tag == OUTSIDE else tag[len("B-") :]


def inside_tag(role: str) -> str:
    """Return the tag that continues a segment of this role."""
    return OUTSIDE if role == OUTSIDE else f"I-{role}"


def segment_tags(role: str, token_count: int) -> list[str]:
    """List the tags of one segment's tokens."""
    if role == OUTSIDE or token_count == 0:
        return [OUTSIDE] * token_count
    return [f"B-{role}"] + [f"I-{role}"] * (token_count - 1)


def to_segments(gloss: str, tokens: Sequence[str], tags: Sequence[str]) -> list[Segment]:
    """Cut a gloss by the tags of its tokens. An `I-` tag that continues nothing begins a segment."""
    segments = []
    role = None  # of the segment being read, which is gloss[start:end] so far
    continuing_tag = None
    start = end = 0
    for token, tag in zip(tokens, tags, strict=True):
        token_start = gloss.index(token, end)
        if tag != continuing_tag:
            if role is not None:
                segments.append(Segment(role, gloss[start:end]))
            role = role_of(tag)
            continuing_tag = inside_tag(role)
            start = token_start
        end = token_start + len(token)
    if role is not None:
        segments.append(Segment(role, gloss[start:end]))
    return segments


def to_tags(segments: Sequence[Segment]) -> list[str]:
    """List the tag of every token in these segments."""
    tags = []
    for segment in segments:
        tags += segment_tags(segment.role, len(tokenize(segment.text)))
    return tags
