"""Measures of a word itself, apart from its meaning: how common it is, how widely it is used, and how it is built.

Familiarity, age of acquisition and iconicity follow these as much as they follow meaning. Each measure is given as an
angle in radians, scaled so that two ordinary words differ by about a half. Frequencies are on the Zipf scale, which is
log10 of the frequency per billion words. An item is a word resolved to its sense.
"""

import re
from collections.abc import Sequence
from math import log1p

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language

VOWEL_GROUP = re.compile("[aeiouy]+")
# The letters of English, from the commonest to the rarest.
LETTER_RANKS = {letter: rank for rank, letter in enumerate("eaisrntolcdumpghbyfvkwzxjq")}
SHORTEST_PART = 3  # of a word that is built from others, in letters
LONGEST_WORD_TO_SPLIT = 20


def on_circles(angles: Sequence[Sequence[float]]) -> np.ndarray:
    """Encode each angle as a point on a circle, so that two rows' cosine falls as their angles differ."""
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def frequency_angles(item: Item, language: Language) -> list[float]:
    """Measure how common a word is: as it is spelt, and with its inflections."""
    if item.sense:
        zipf = language.stored_zipf(item.word) or language.stored_zipf(item.lemma)
    else:  # such as "the", which the dictionary lacks
        zipf = language.zipf_frequency(item.word)
    inflected_zipf = max([zipf, *(entry.inflected_zipf for entry in language.entries(item.lemma))])
    return [zipf / 2, inflected_zipf / 2]


def spread_angles(item: Item, n_associates: int, language: Language) -> list[float]:
    """Measure how many uses a word has, and how general and how usual the one that is meant is."""
    entries = language.entries(item.lemma)
    times_tagged = sum(sum(entry.counts) for entry in entries)  # in a corpus of edited prose
    sense_counts = {entry.pos: len(entry.synsets) for entry in entries}
    depth = len(list(language.ancestors(item.sense))) if item.sense else 0
    return [
        log1p(times_tagged) / 3,
        log1p(n_associates) / 3,
        log1p(sense_counts.get("n", 0)) / 1.5,
        log1p(sense_counts.get("v", 0)) / 1.5,
        log1p(depth) / 2.5,
        float(not item.is_ordinary),
    ]


def form_angles(item: Item, language: Language) -> list[float]:
    """Measure a word's length, the rarity of its letters, and how plainly it is built from common words."""
    word = item.word
    syllables = len(VOWEL_GROUP.findall(word.removesuffix("e")))  # roughly
    ranks = [LETTER_RANKS[letter] for letter in word if letter in LETTER_RANKS]
    letter_rarity = sum(ranks) / max(len(ranks), 1)
    stem_zipf, compound_zipf = _frequencies_of_parts(word, language)
    return [
        log1p(len(word)) / 0.6,
        log1p(syllables) / 0.7,
        letter_rarity / 5,
        stem_zipf / 4,
        compound_zipf / 3.5,
        float(" " in word),
    ]


def _frequencies_of_parts(word: str, language: Language) -> tuple[float, float]:
    """Give the frequency of the commonest stem that starts a word, and that of the rarer half of a compound.

    The stem of "kindness" is "kind", and the halves of "goldfish" are "gold" and "fish". Without any, it is 0.
    """
    stem_zipf = 0.0
    compound_zipf = 0.0
    if len(word) > LONGEST_WORD_TO_SPLIT:
        return stem_zipf, compound_zipf
    for cut in range(SHORTEST_PART, len(word)):
        start_zipf = language.stored_zipf(word[:cut])
        if cut >= len(word) // 2:
            stem_zipf = max(stem_zipf, start_zipf)
        if start_zipf and len(word) - cut >= SHORTEST_PART:
            compound_zipf = max(compound_zipf, min(start_zipf, language.stored_zipf(word[cut:])))
    return stem_zipf, compound_zipf
