"""Split a gloss at its punctuation into clauses and parentheticals, and tag the parentheticals."""

from collections.abc import Sequence
from typing import NamedTuple

from lexiscope.evidence.roles.segments import (
    ASSOCIATED_FACT,
    DIFFERENTIA_QUALITY,
    OUTSIDE,
    SUPERTYPE,
    inside_tag,
    role_of,
    segment_tags,
)
from lexiscope.evidence.roles.word_classes import Word, word_set

ABBREVIATIONS = word_set("st mt dr mr mrs etc esp approx")
CLAUSE_BREAKS = word_set("; : . (")  # a gloss without any is one clause


class GlossParts(NamedTuple):
    """The positions of the words in each part of a gloss."""

    clauses: list[list[int]]  # without the parentheticals inside them, or the punctuation between them
    parentheticals: list[range]  # with their brackets


def split_gloss(words: Sequence[Word]) -> GlossParts:
    """Split a gloss at semicolons, colons and full stops, and set aside whatever is in parentheses.

    "a plant (or tree) that climbs; grows fast" has the clauses "a plant that climbs" and "grows fast". Nested
    parentheses make one parenthetical, and one that is never closed runs to the end.
    """
    clauses: list[list[int]] = [[]]
    parentheticals = []
    open_brackets = 0
    parenthetical_start = 0
    for position, word in enumerate(words):
        if word.text == "(":
            if not open_brackets:
                parenthetical_start = position
            open_brackets += 1
        elif open_brackets:
            if word.text == ")":
                open_brackets -= 1
            if not open_brackets or position == len(words) - 1:
                parentheticals.append(range(parenthetical_start, position + 1))
        elif word.text in (";", ":") or (word.text == "." and _ends_sentence(words, position)):
            clauses.append([])
        else:
            clauses[-1].append(position)
    return GlossParts([clause for clause in clauses if clause], parentheticals)


def _ends_sentence(words: Sequence[Word], position: int) -> bool:
    """Tell whether the full stop here ends a sentence, unlike those in "St. Louis" and "John F. Kennedy"."""
    if position == len(words) - 1:
        return True
    previous_text = words[position - 1].text
    is_initial = len(previous_text) == 1
    return not is_initial and previous_text not in ABBREVIATIONS


def tag_parenthetical(words: Sequence[Word], tags: list[str], parenthetical: range) -> None:
    """Tag a parenthetical in place, once the clauses around it are tagged.

    - Dates are an associated fact: "English poet (1564-1616)".
    - Most parentheticals extend the segment before them: "a bird that eats fish (such as eels)".
    - A topic label, which opens a clause, has no role: "(botany) a plant that climbs".
    - What follows a supertype is a quality: "a tool (such as a hammer)".

    Args:
        words: All the words of the gloss.
        tags: Their IOB tags, which this changes.
        parenthetical: The positions of the parenthetical, with its brackets.
    """
    start = parenthetical.start
    end = parenthetical.stop
    is_closed = words[end - 1].text == ")"
    contents = slice(start + 1, end - 1 if is_closed else end)
    inner_words = words[contents]
    previous_role = role_of(tags[start - 1]) if start > 0 else OUTSIDE
    interrupts_segment = end < len(tags) and tags[end].startswith("I-")
    is_topic_label = start == 0 or words[start - 1].text in (";", ")")

    if not interrupts_segment and any(word.is_time for word in inner_words):
        tags[contents] = segment_tags(ASSOCIATED_FACT, len(inner_words))
    elif previous_role not in (OUTSIDE, SUPERTYPE):
        tags[start:end] = [inside_tag(previous_role)] * len(parenthetical)
    elif not is_topic_label:
        tags[contents] = segment_tags(DIFFERENTIA_QUALITY, len(inner_words))
        if interrupts_segment:
            # The brackets split a compound, as in "a musical (or toy) instrument". Only its head stays the supertype.
            tags[start - 1] = f"B-{DIFFERENTIA_QUALITY}"
