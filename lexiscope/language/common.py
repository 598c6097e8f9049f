"""List the everyday vocabulary, which bulk predictions cover and which queries answer without loading an encoder."""

from itertools import islice
from typing import TypedDict

from lexiscope.core.items import PHYSICAL_CATEGORIES
from lexiscope.core.protocols import Language
from lexiscope.language.english import English
from lexiscope.language.words import EVERYDAY_ZIPF

MOST_NOUNS = 10_000
MOST_WORDS_WITHOUT_WORDNET = 5_000
SHORTEST_NOUN = 3  # in letters


class CommonWords(TypedDict):
    """A language's everyday vocabulary."""

    nouns: list[str]  # for physical things, the commonest first; only English has them
    words: list[str]  # of every kind, in alphabetical order


def common_words(language: Language) -> CommonWords:
    """List a language's frequent words and, for English, its commonest nouns for physical things."""
    nouns = _commonest_physical_nouns(language) if isinstance(language, English) else []
    return CommonWords(nouns=nouns, words=frequent_words(language))


def frequent_words(language: Language) -> list[str]:
    """List a language's frequent words in alphabetical order."""
    if isinstance(language, English):
        entries = language.wordnet.all_entries()  # one for each word in each of its parts of speech
        return sorted({entry.word for entry in entries if entry.zipf >= EVERYDAY_ZIPF})
    commonest = islice(language.vocabulary(), MOST_WORDS_WITHOUT_WORDNET)  # such a vocabulary is in order of frequency
    return sorted(word for word in commonest if word.isalpha())


def _commonest_physical_nouns(english: English) -> list[str]:
    """List the nouns for physical things by falling Zipf frequency, leaving out those too rare to have one."""
    entries = [entry for entry in english.wordnet.all_entries() if entry.pos == "n" and entry.zipf > 0]
    entries.sort(key=lambda entry: -entry.zipf)
    physical_nouns = (entry.word for entry in entries if _names_a_physical_thing(entry.word, english))
    return list(islice(physical_nouns, MOST_NOUNS))


def _names_a_physical_thing(word: str, english: English) -> bool:
    """Tell whether a word on its own is read as a physical thing, and is no plural, proper name or stop word."""
    item = english.item(word)  # with its singular (`lemma`) and the WordNet sense that people think of first
    # A category is WordNet's broad class for a sense. noun.animal, noun.artifact and noun.food are physical.
    if item.sense is None or item.sense.category not in PHYSICAL_CATEGORIES:
        return False
    is_singular = item.lemma == word
    is_written_in_lower_case = word in item.sense.lemmas  # the sense's synonyms, in which names keep their capitals
    is_content_word = bool(english.terms(word))  # a stop word has no terms
    return is_singular and is_written_in_lower_case and is_content_word and len(word) >= SHORTEST_NOUN
