"""Find a word in its sentence."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lexiscope.core.items import Span, Use
from lexiscope.language.words import WORD

MARKED = re.compile(r"\*([^*\s](?:[^*]*[^*\s])?)\*")
PARTICLES = {"up", "down", "in", "out", "on", "off", "over", "away", "back", "around", "through", "apart"}
WIDEST_GAP = 3  # words between a verb and its particle
LONGEST_SENTENCE = 2000  # characters
Forms = Callable[[str], set[str]]


class Found(NamedTuple):
    sentence: str  # without the marks
    span: Span | None
    note: str | None = None


def find_word(word: str, use: Use, plain: Callable[[str], str], forms: Forms) -> Found:
    """`plain` spells a word of the sentence as `word` is spelt, and `forms` gives what a word may be a form of."""
    sentence, start = use.sentence or "", use.start
    if len(sentence) > LONGEST_SENTENCE:
        return Found(
            sentence, None, f"The sentence for '{use.text}' has over {LONGEST_SENTENCE:,} characters. Shorten it."
        )
    if start is None and (marked := MARKED.search(sentence)):
        sentence, start = sentence[: marked.start()] + marked[1] + sentence[marked.end() :], marked.start()
    tokens, parts = list(WORD.finditer(sentence)), WORD.findall(word)
    spelt = [plain(token[0]) for token in tokens]
    for matches in (str.__eq__, lambda one, other: not forms(one).isdisjoint(forms(other))):
        spans = [(tokens[first].start(), tokens[last].end()) for first, last in _places(parts, spelt, matches)]
        if chosen := [span for span in spans if start in (None, span[0])]:
            note = f"'{use.text}' occurs {len(spans)} times in its sentence. The first was read; *star* another."
            return Found(sentence, chosen[0], note if len(chosen) > 1 else None)
    return Found(
        sentence, None, f"'{use.text}' is not in its sentence, in any form. Check both, or give a cue instead."
    )


def _places(parts: list[str], words: list[str], matches: Callable[[str, str], bool]) -> list[tuple[int, int]]:
    """The first and last word of each occurrence. For a verb apart from its particle, the verb alone."""
    starts = [at for at, word in enumerate(words) if parts and matches(parts[0], word)]
    whole = [at for at in starts if len(words) - at >= len(parts) and all(map(matches, parts[1:], words[at + 1 :]))]
    if whole or len(parts) != 2 or parts[1] not in PARTICLES:
        return [(at, at + len(parts) - 1) for at in whole]
    return [(at, at) for at in starts if parts[1] in words[at + 1 : at + 2 + WIDEST_GAP]]
