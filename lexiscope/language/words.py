"""Bring the ways of writing a word to one form, and take apart names such as `bat (animal)` and `bat.n.01`."""

import re
import unicodedata
from typing import NamedTuple

from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.protocols import Language

EVERYDAY_ZIPF = 3.5  # log10 per billion words. A run stores an encoder's vectors of all words as frequent as this.
WORD_PATTERN = re.compile(r"[^\W_]+")  # a run of letters and digits, in any script
CUED_NAME = re.compile(r"(?P<word>.+?) ?\((?P<cue>.+)\)")
COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
PLAIN_PUNCTUATION = str.maketrans({**dict.fromkeys("‘’ʼ`´", "'"), **dict.fromkeys("‐‑–", "-")})


class CuedWord(NamedTuple):
    """A word, and the cue in brackets after it that says which of its senses is meant."""

    word: str
    cue: str | None


def normalize(text: str) -> str:
    """Put a text in lower case, with plain apostrophes and hyphens, and single spaces in place of underscores."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(PLAIN_PUNCTUATION))
    return " ".join(text.replace("_", " ").lower().split())


def without_accents(word: str) -> str:
    """Remove a word's accents, so that café becomes cafe."""
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFKD", word)
    return unicodedata.normalize("NFC", COMBINING_ACCENT.sub("", decomposed))


def lookup_terms(word: str, language: Language) -> list[str]:
    """List the terms (lemmas of content words) by which to look a word up.

    A stop word has none, but it was asked about, so it stands for itself.
    """
    return language.terms(word) or [normalize(word)]


def split_cue(name: str) -> CuedWord:
    """Split a normalised name such as `bat (animal)`. A name without brackets has no cue."""
    match = CUED_NAME.fullmatch(name)
    if match is None:
        return CuedWord(name, cue=None)
    return CuedWord(match["word"], cue=match["cue"].strip() or None)


def bare_word(name: str) -> str:
    """Normalise a name and drop its cue or sense number: `Bat (animal)` and `bat.n.01` both give `bat`."""
    normalized = normalize(name)
    if match := SYNSET_NAME.fullmatch(normalized):
        word, _pos, _sense_number = match.groups()
        return word
    return split_cue(normalized).word
