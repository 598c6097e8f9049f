"""The lists of words that `find` searches, which keep what one search has worked out for the next."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, WordUse
from lexiscope.core.protocols import Language
from lexiscope.errors import EncoderUnavailableError
from lexiscope.language.english import English
from lexiscope.language.words import normalize
from lexiscope.queries.batches import despite_missing_encoder, missing_encoder_note
from lexiscope.queries.find.joint_vectors import JointVectors
from lexiscope.queries.run import Run

SHORTEST_EVERYDAY_WORD = 3  # letters


class ListedWord(NamedTuple):
    """A word of a list, resolved to its sense."""

    position: int  # among all the list's uses, the unknown ones too
    use: WordUse
    item: Item  # the word and sense that the use is read as
    written: str  # the word without its cue, whatever its sentence or part of speech makes of it


class WordList:
    """Words to search. Its arrays have a row for each of its `words`.

    Attributes:
        uses: All the words as the user gave them.
        words: The uses that could be resolved, in order.
        notes: Why each of the others could not, by its position.
    """

    def __init__(self, run: Run, uses: Sequence[WordUse]) -> None:
        self._run = run
        self.uses = uses
        unknown_notes = run.vocabulary.unknown_uses(uses)
        self.notes = {position: unknown_notes[use] for position, use in enumerate(uses) if use in unknown_notes}
        known_positions = [position for position in range(len(uses)) if position not in self.notes]
        resolved = despite_missing_encoder(known_positions, self._resolve, self._set_aside)
        self.words = [word for word in resolved if word]

    @classmethod
    def of_items(cls, run: Run, items: Sequence[Item]) -> "WordList":
        """Make a list of words that have their senses already."""
        word_list = cls(run, [])
        word_list.uses = [WordUse(normalize(item.text)) for item in items]
        word_list.words = [ListedWord(row, word_list.uses[row], item, item.word) for row, item in enumerate(items)]
        return word_list

    def _resolve(self, positions: Sequence[int]) -> list[ListedWord | None]:
        """Resolve some uses. The list's type leaves room for the None of a word that is set aside."""
        language = self._run.language
        uses = [self.uses[position] for position in positions]
        items = [disambiguation.item for disambiguation in language.disambiguate(uses)]
        written = [language.item(use.text).word for use in uses]
        return list(map(ListedWord, positions, uses, items, written))

    def _set_aside(self, position: int, error: EncoderUnavailableError) -> None:
        self.notes[position] = missing_encoder_note([self.uses[position].text], error)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of letters in each word as it is written."""
        return np.array([len(word.written) for word in self.words], int)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The Zipf frequency of each word as it is written."""
        return np.array([self._run.frequency(word.written) for word in self.words])

    @cached_property
    def item_frequencies(self) -> np.ndarray:
        """The Zipf frequency of the word that each is read as: that of fly, for flew in a sentence."""
        frequencies = self.frequencies.copy()
        for row, word in enumerate(self.words):
            if word.item.word != word.written:
                frequencies[row] = self._run.frequency(word.item.word)
        return frequencies

    @cached_property
    def vectors(self) -> JointVectors:
        return JointVectors(self._run.resources, [word.item for word in self.words])


class EverydayWords:
    """A run's common dictionary words, without names, abbreviations or inflected forms."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._lists: dict[bool, WordList] = {}  # by whether offensive words are included

    def word_list(self, *, offensive: bool) -> WordList:
        """Give the words, with or without the offensive ones. They are listed when first asked for."""
        if offensive not in self._lists:
            self._lists[offensive] = WordList(self._run, self._uses(offensive=offensive))
        return self._lists[offensive]

    def _uses(self, *, offensive: bool) -> list[WordUse]:
        language = self._run.language
        uses = []
        for word in sorted(self._run.everyday_words()):
            if not word.isalpha() or len(word) < SHORTEST_EVERYDAY_WORD:
                continue
            item = language.item(word)
            if not is_dictionary_form(item, language):
                continue
            if offensive or not language.is_unwelcome(item, item, was_said=False):
                uses.append(WordUse(word))
        return uses


def is_dictionary_form(item: Item, language: Language) -> bool:
    """Say whether WordNet lists the word, uninflected and in lower case, for its ordinary sense."""
    if not isinstance(language, English):
        return True  # there is no dictionary to ask
    return item.sense is not None and item.word in item.sense.lemmas and item.lemma == item.word
