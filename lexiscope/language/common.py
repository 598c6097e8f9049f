"""The everyday vocabulary that bulk predictions cover and that queries answer without an encoder."""

from itertools import islice
from typing import TypedDict

from lexiscope.core.items import PHYSICAL
from lexiscope.core.protocols import Language
from lexiscope.language.english import English

COMMON_ZIPF = 3.5  # about three uses in a million words
COMMON_NOUNS = 10_000
OTHER_LANGUAGES_WORDS = 5_000


class CommonWords(TypedDict):
    nouns: list[str]
    words: list[str]


def _common_nouns(english: English) -> list[str]:
    """The most frequent words whose likeliest sense is a physical thing."""
    nouns = [entry for entry in english.wordnet.all_entries() if entry.pos == "n" and entry.zipf > 0]
    found: list[str] = []
    for entry in sorted(nouns, key=lambda entry: -entry.zipf):
        item = english.item(entry.word)
        sense = item.sense
        is_thing = sense and sense.category in PHYSICAL and entry.word in sense.lemmas
        if is_thing and len(entry.word) > 2 and item.lemma == entry.word and english.terms(entry.word):
            found.append(entry.word)
        if len(found) == COMMON_NOUNS:
            break
    return found


def frequent_words(language: Language) -> list[str]:
    if not isinstance(language, English):
        return sorted(filter(str.isalpha, islice(language.vocabulary(), OTHER_LANGUAGES_WORDS)))
    return sorted({entry.word for entry in language.wordnet.all_entries() if entry.zipf >= COMMON_ZIPF})


def common_words(language: Language) -> CommonWords:
    nouns = _common_nouns(language) if isinstance(language, English) else []
    return {"nouns": nouns, "words": frequent_words(language)}
