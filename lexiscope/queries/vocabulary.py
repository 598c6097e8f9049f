"""Which words a run knows, and what to say of those that it does not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import filterfalse, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.items import SYNSET_NAME, Item, WordUse, take
from lexiscope.core.store import is_among, read_table
from lexiscope.language.real_use import is_in_real_use
from lexiscope.language.words import bare_word, split_cue
from lexiscope.modelling.resources import Resources
from lexiscope.sources.schemas import words_in_table
from lexiscope.vectors.embedders import TextEmbedder

MOST_CHARACTERS = 200  # of a word or phrase; a longer text is cut short
MOST_WORDS_IN_PHRASE = 4
FEWEST_WORDS_IN_SENTENCE = 3
SENTENCE_OPENERS = {"the", "i", "you", "he", "she", "it", "we", "they", "this", "that", "there", "my", "his", "her"}
MOST_TYPOS = 200  # a longer list of unknown words is a wrong file, and gets no suggestions
MOST_SUGGESTIONS = 3
LEAST_SPELLING_SIMILARITY = 0.75
MOST_LENGTH_DIFFERENCE = 2


class Vocabulary:
    """The words of the dictionary, the static embeddings and the data sets.

    An encoder would embed any typo, so it adds only the words that are in real use.
    """

    def __init__(
        self, resources: Resources, dataset_tables: Sequence[Path], looked_up_tables: Sequence[Path] = ()
    ) -> None:
        self.language = resources.language
        self._embeddings = resources.embeddings
        self._dataset_tables = dataset_tables
        self._looked_up_tables = looked_up_tables

    def unknown_uses(self, uses: Sequence[WordUse]) -> dict[WordUse, str]:
        """Give a note for each use whose word is unknown. A word that the user defines is known."""
        undefined = [use for use in uses if not (use.definition and use.text)]
        notes = self.unknown([use.text for use in undefined])
        return {use: notes[use.text] for use in undefined if use.text in notes}

    def unknown(self, texts: Sequence[str]) -> dict[str, str]:
        """Give a note for each text that is unknown. A phrase of known words is known, and a cue is free text."""
        spellings = {text: self.language.spelling(text[: MOST_CHARACTERS + 1]) for text in texts}
        phrases = {
            text: split_cue(spelling)[0] for text, spelling in spellings.items() if not SYNSET_NAME.fullmatch(spelling)
        }
        unlisted_phrases = self._unlisted(set(phrases.values()))
        unlisted_words = self._unlisted({word for phrase in unlisted_phrases for word in _words_of(phrase)})
        notes: dict[str, str] = {}
        for text, spelling in spellings.items():
            note = None
            if text not in phrases:
                note = self._synset_note(text, spelling)
            elif phrases[text] in unlisted_phrases and spelling not in self._dataset_items:
                note = self._phrase_note(text, phrases[text], unlisted_words, may_suggest=len(notes) < MOST_TYPOS)
            if note:
                notes[text] = note
        return notes

    def _synset_note(self, text: str, spelling: str) -> str | None:
        """Give the note for a name such as bat.n.99, if it names no sense."""
        if self.language.item(text).sense is not None or spelling in self._dataset_items:
            return None
        return _unknown_note(text, [sense.name for sense in self.language.senses(bare_word(spelling))])

    def _phrase_note(self, text: str, phrase: str, unlisted_words: set[str], *, may_suggest: bool) -> str | None:
        """Give the note for a phrase that is not listed as a whole, unless it is made of listed words."""
        words = _words_of(phrase)
        if _looks_like_sentence(words):
            return f"'{text[:MOST_CHARACTERS]}' looks like a sentence. Give it with --in, after one of its words."
        if unlisted_words.isdisjoint(words):
            return None
        return _unknown_note(text, self._near_spellings(phrase) if may_suggest else [])

    def _unlisted(self, phrases: set[str]) -> set[str]:
        """Keep the words and phrases that nothing lists. Each costlier list is opened only if some remain."""
        remaining = {phrase for phrase in phrases if len(phrase) > MOST_CHARACTERS or not self.language.is_word(phrase)}
        for embedder in self._embeddings.values():
            if remaining:
                phrase_of = {phrase.replace(" ", joint): phrase for phrase in remaining for joint in " _-"}
                remaining -= {phrase_of[token] for token in embedder.in_vocabulary(phrase_of)}
        if remaining:
            for words in self._looked_up_words:
                remaining -= set(words.filter(is_among(words, remaining)).to_pylist())
        if remaining:
            remaining -= self._dataset_items
        has_encoder = any(isinstance(embedder, TextEmbedder) for embedder in self._embeddings.values())
        if has_encoder and self.language.code == "en":  # another language's dictionary is its words in real use
            remaining = set(filterfalse(is_in_real_use, remaining))
        return remaining

    @cached_property
    def _looked_up_words(self) -> list[pa.ChunkedArray]:
        """The words of each looked-up data set, which are too many to make Python strings of."""
        return [pc.utf8_lower(read_table(file, ["word"])["word"]) for file in self._looked_up_tables]

    @cached_property
    def _dataset_items(self) -> set[str]:
        return {
            self.language.spelling(text) for file in self._dataset_tables for text in words_in_table(read_table(file))
        }

    @cached_property
    def _words_by_edge_and_length(self) -> dict[tuple[str, int], list[str]]:
        words = defaultdict(list)
        for word in {*self.language.vocabulary(), *self._dataset_items}:
            for edge in _edges(word):
                words[edge, len(word)].append(word)
        return words

    def _near_spellings(self, typo: str) -> list[str]:
        lengths = range(len(typo) - MOST_LENGTH_DIFFERENCE, len(typo) + MOST_LENGTH_DIFFERENCE + 1)
        candidates = set()
        for edge, length in product(_edges(typo), lengths):
            if words := self._words_by_edge_and_length.get((edge, length)):
                candidates.update(_sharing_enough_letters(typo, words))
        matches = get_close_matches(typo, candidates, 3 * MOST_SUGGESTIONS, cutoff=LEAST_SPELLING_SIMILARITY)
        typed = Item(typo, word="", lemma="")  # no word, and so no excuse for a vulgar or sexual one
        polite = [word for word in matches if not self.language.is_unwelcome(self.language.item(word), typed, False)]
        return polite[:MOST_SUGGESTIONS]


def _sharing_enough_letters(typo: str, words: Sequence[str]) -> list[str]:
    """Keep those of some equally long words that would be similar enough if each letter that the typo has matched.

    This rules out most words at once, which `get_close_matches` would do one by one.
    """
    length = len(words[0])
    letters = _code_points("".join(words)).reshape(len(words), length)
    most_matches = np.isin(letters, _code_points(typo)).sum(axis=1)
    highest_similarity = 2 * most_matches / max(len(typo) + length, 1)
    return take(words, np.flatnonzero(highest_similarity >= LEAST_SPELLING_SIMILARITY))


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", errors="surrogatepass"), "<u4")


def _words_of(phrase: str) -> list[str]:
    return re.split("[ -]", phrase)


def _edges(word: str) -> set[str]:
    """Give a word's first letter and its last two, one of which a typo nearly always spares."""
    return {word[:1], f"-{word[-2:]}"}


def _unknown_note(text: str, suggestions: Sequence[str]) -> str:
    hint = f" Did you mean {', '.join(suggestions)}?" if suggestions else ""
    return f"'{text[:MOST_CHARACTERS]}' is unknown.{hint}"


def _looks_like_sentence(words: Sequence[str]) -> bool:
    if len(words) > MOST_WORDS_IN_PHRASE:
        return True
    opens_or_ends_like_one = words[0] in SENTENCE_OPENERS or words[-1].endswith((".", "!", "?"))
    return len(words) >= FEWEST_WORDS_IN_SENTENCE and opens_or_ends_like_one
