"""Guess what kind of word stands at a place in a sentence, from the words on either side of it.

Parts of speech are `n`, `v`, `a` and `r`, for noun, verb, adjective and adverb.
"""

import re
from typing import NamedTuple

from lexiscope.core.items import Occurrence
from lexiscope.language.lemmas import STOP_WORDS, Lemmatizer
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD_PATTERN

DETERMINERS = {"a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "each", "another"}
DETERMINERS_OR_PRONOUNS = {"her", "this", "that", "these", "those", "some"}  # "in her palm", but "let her go"
PREPOSITIONS = {"of", "in", "on", "at", "into", "with", "from", "for", "by", "onto", "under", "over", "through"}
# Splitting at the apostrophe leaves don and didn.
BEFORE_VERBS = {"i", "we", "he", "she", "they", "will", "would", "could", "should", "must", "might", "didn", "don"}
BEFORE_ADJECTIVES = {"is", "are", "was", "were", "be", "very", "too", "so", "quite", "really", "completely"}
AUXILIARIES = {"is", "are", "was", "were", "has", "have", "had", "can", "will", "would", "must", "should", "do", "does"}
OPENING_OBJECTS = {*DETERMINERS, *DETERMINERS_OR_PRONOUNS, "him", "them", "me", "us", "it"} - {"that"}
NEXT_WORD = re.compile(r"\s*(\w*)")  # it is empty if punctuation comes first
PHYSICAL_ACTIONS = {"verb.body", "verb.consumption", "verb.contact", "verb.motion"}  # WordNet's categories
PSEUDOCOUNT = 0.2  # for each sense of a verb, since a rare verb has no tagged uses


class WordOrderClues(NamedTuple):
    """What its neighbours say of a word."""

    impossible_pos: set[str]
    suggested_pos: str | None
    physical_action: float  # if it is a verb's object, the share of that verb's uses that are physical actions


class WordOrder:
    """Reads the two words before a word, and the one after it."""

    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer

    def clues(self, occurrence: Occurrence) -> WordOrderClues:
        """Tell what the neighbours of a word in a sentence rule out, and what they suggest."""
        text, (start, end) = occurrence
        *_, second_last, last = ["", "", *WORD_PATTERN.findall(text[:start].lower())]
        following = NEXT_WORD.match(text, end)
        next_word = following[1].lower() if following else ""
        word = text[start:end].lower()
        impossible_pos = self._impossible_pos(second_last, last, word, next_word)
        follows_determiner = last in DETERMINERS or last in DETERMINERS_OR_PRONOUNS
        return WordOrderClues(
            impossible_pos,
            suggested_pos=None if "v" in impossible_pos else _suggested_pos(last, word, next_word),
            physical_action=self._physical_share(second_last) if follows_determiner else 0.0,
        )

    def _impossible_pos(self, second_last: str, last: str, word: str, next_word: str) -> set[str]:
        """Rule out a noun after "they", a verb after "a wooden" or "in her", and all but a noun in "the ... is"."""
        if last in BEFORE_VERBS:
            return {"n", "a"}
        if last in DETERMINERS:
            ends_phrase = not next_word or (next_word in STOP_WORDS and next_word not in ("and", "or", "one"))
            return {"v", "a", "r"} if ends_phrase else {"v"}
        follows_preposition = last in PREPOSITIONS or (last in DETERMINERS_OR_PRONOUNS and second_last in PREPOSITIONS)
        follows_adjective = second_last in DETERMINERS and self._is_adjective_and_no_noun(last)
        is_opening_subject = not last and next_word in AUXILIARIES
        if follows_adjective or ((follows_preposition or is_opening_subject) and not word.endswith("ing")):
            return {"v"}
        return set()

    def _is_adjective_and_no_noun(self, word: str) -> bool:
        return bool(self._lemmatizer.lemma_entries(word, "a")) and not self._lemmatizer.lemma_entries(word, "n")

    def _physical_share(self, word: str) -> float:
        """Give the share of a verb's tagged uses that are physical actions: most for swing, and few for take."""
        entries = self._lemmatizer.lemma_entries(word, "v")
        if word in STOP_WORDS or not entries:
            return 0.0
        verb = max(entries, key=lambda entry: sum(entry.counts))
        uses = {name: count + PSEUDOCOUNT for name, count in zip(verb.synsets, verb.counts, strict=True)}
        physical_uses = sum(count for name, count in uses.items() if self._wordnet[name].category in PHYSICAL_ACTIONS)
        return physical_uses / sum(uses.values())


def _suggested_pos(last: str, word: str, next_word: str) -> str | None:
    """Suggest an adjective after "was" or "very", and a verb after "to" or before an object."""
    if last in BEFORE_ADJECTIVES and not word.endswith(("ing", "ed")):
        return "a"
    return "v" if last == "to" or next_word in OPENING_OBJECTS else None
