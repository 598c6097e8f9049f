"""Spelling: one form for every way to write a word, and the content words of a text."""

import re
import unicodedata

from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.protocols import Language

STOP_WORDS = frozenset(
    """a about above across after against all along also among an and another any are around as at be because
    been being below between both but by can could did do does each eg e.g either especially esp etc for from
    had has have having he her him his how i if in into is it its itself may more most much of off often on
    one onto or other others our out over s she so some someone something sometimes such than that the their
    them then there these they this those through to too typically under up upon use used uses using usually
    various very was we were what when where which while who whose will with within would you your""".split()  # noqa: SIM905
)
WORD = re.compile(r"[^\W_]+")
CUED_NAME = re.compile(r"(.+?) ?\((.+)\)")


def normalize(text: str) -> str:
    """Lower case, with single spaces in place of underscores."""
    return " ".join(unicodedata.normalize("NFC", text).lower().replace("_", " ").split())


def content_words(text: str) -> list[str]:
    return [word for word in WORD.findall(normalize(text)) if word not in STOP_WORDS]


def terms_of_word(word: str, language: Language) -> list[str]:
    """A word that is asked about counts, even if it is a stop word."""
    return language.terms(word) or [normalize(word)]


def bare_word(name: str) -> str:
    """A name without its cue or sense number."""
    word = normalize(name)
    match = SYNSET_NAME.fullmatch(word) or CUED_NAME.fullmatch(word)
    return match[1] if match else word
