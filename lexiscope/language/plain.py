"""Any language but English: words are taken as they are spelt, and have no senses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import log10

import numpy as np

from lexiscope.core.items import Entry, Item, Reading, Synset, Use
from lexiscope.core.protocols import Embedder
from lexiscope.language.sentences import Found, find_word
from lexiscope.language.words import WORD, bare_word, normalize, word_and_cue

LEAST_STEM = 3
LONGEST_ENDING = 3


class Plain:
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Commonest first. Empty for a language that wordfreq has no list of."""
        import wordfreq

        base = self.code.partition("-")[0]
        return wordfreq.get_frequency_dict(base) if base in wordfreq.available_languages() else {}

    def reading_with(self, embeddings: Mapping[str, Embedder]) -> "Plain":
        return self

    def item(self, text: str) -> Item:
        word, cue = word_and_cue(normalize(text))
        return Item(text, word, word, cue, hint=cue, is_chosen=cue is not None)

    def items(self, texts: Sequence[str]) -> list[Item]:
        return list(map(self.item, texts))

    def as_word(self, item: Item) -> Item:
        return item.canonical

    def paraphrases(self, item: Item) -> list[str]:
        return [item.word]

    def read(self, uses: Sequence[Use]) -> list[Reading]:
        return [self._read(use) for use in uses]

    def _read(self, use: Use) -> Reading:
        item = self.item(use.text)
        if not use.sentence:
            return Reading(item, [])
        found = find_word(item.word, use, normalize, _stems)
        if found.span is None and (at := found.sentence.lower().find(item.word)) >= 0:  # a script without spaces
            found = Found(found.sentence, (at, at + len(item.word)))
        return Reading(replace(item, sentence=found.sentence, span=found.span), [], found.note, found.span is not None)

    def spelling(self, text: str) -> str:
        return normalize(text)

    def family(self, text: str) -> str:
        return "".join(WORD.findall(bare_word(text))) or text

    def headword(self, word: str) -> str:
        return word

    def term(self, word: str) -> str:
        return word

    def content_words(self, text: str) -> list[str]:
        return WORD.findall(normalize(text))

    def terms(self, text: str) -> list[str]:
        return list(dict.fromkeys(self.content_words(text)))

    def senses(self, lemma: str) -> list[Synset]:
        return []

    def synset(self, name: str) -> Synset:
        raise KeyError(name)

    def ancestors(self, sense: Synset) -> list[str]:
        return []

    def opposites(self, item: Item) -> list[str]:
        return []

    def entries(self, word: str) -> list[Entry]:
        return []

    def zipf(self, word: str) -> float:
        frequency = self.frequencies.get(word.casefold())
        return log10(frequency) + 9 if frequency else 0.0

    def frequency(self, word: str) -> float:
        return self.zipf(word)

    def fit(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        return np.ones(len(terms))

    def texts_for(self, item: Item) -> set[str]:
        return {item.word, item.hint or item.word, item.gloss_text}

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        return False

    def is_word(self, word: str) -> bool:
        return word.casefold() in self.frequencies or (not self.frequencies and word.isalpha())

    def vocabulary(self) -> Iterable[str]:
        return self.frequencies


def _stems(word: str) -> set[str]:
    """With no dictionary, two words are forms of one when they differ only in a short ending."""
    return {word, *(word[:end] for end in range(max(len(word) - LONGEST_ENDING, LEAST_STEM), len(word)))}
