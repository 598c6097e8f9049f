"""One clause of a gloss, and the tags that the rules have given it so far."""

from collections.abc import Sequence

from lexiscope.evidence.roles.segments import OUTSIDE, span_tags
from lexiscope.evidence.roles.word_classes import Word, classes_in_context

LOOK_AHEAD = 4


class Clause:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.length = len(words)
        # Padding lets a rule look a few words ahead, or one behind, without a bounds check.
        self.texts = [word.text for word in words] + [""] * LOOK_AHEAD
        self.classes = classes_in_context(words) + [""] * LOOK_AHEAD
        self.tags = [OUTSIDE] * self.length

    def mark(self, role: str, start: int, end: int) -> None:
        self.tags[start:end] = span_tags(role, end - start)

    def skip(self, at: int, *classes: str) -> int:
        """The first position from here whose word is in none of these classes."""
        while self.classes[at] in classes:
            at += 1
        return at

    def can_be(self, at: int, pos: str) -> bool:
        return at < self.length and pos in self.words[at].can_be
