"""Spelling: one form for every way to write a word."""

import re
import unicodedata

from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.protocols import Language

WORD = re.compile(r"[^\W_]+")
CUED_NAME = re.compile(r"(.+?) ?\((.+)\)")
TYPOGRAPHY = str.maketrans({**dict.fromkeys("‘’ʼ`´", "'"), **dict.fromkeys("‐‑–", "-"), "_": " "})


def normalize(text: str) -> str:
    """Lower case, with plain apostrophes and hyphens, and single spaces in place of underscores."""
    plain = text.replace("_", " ") if text.isascii() else unicodedata.normalize("NFC", text.translate(TYPOGRAPHY))
    return " ".join(plain.lower().split())


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    letters = (letter for letter in unicodedata.normalize("NFKD", word) if not "\u0300" <= letter <= "\u036f")
    return unicodedata.normalize("NFC", "".join(letters))


def terms_of_word(word: str, language: Language) -> list[str]:
    """A word that is asked about counts, even if it is a stop word."""
    return language.terms(word) or [normalize(word)]


def word_and_cue(name: str) -> tuple[str, str | None]:
    """Of a normalised name, such as `bat (animal)`."""
    match = CUED_NAME.fullmatch(name)
    return (match[1], match[2].strip() or None) if match else (name, None)


def bare_word(name: str) -> str:
    """A name without its cue or sense number."""
    word = normalize(name)
    match = SYNSET_NAME.fullmatch(word)
    return match[1] if match else word_and_cue(word)[0]
