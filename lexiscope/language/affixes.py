"""Recognise words that are made from one another, and whether an affix keeps the meaning or reverses it.

The affix of metallic keeps it, and that of colorless reverses it.
"""

from itertools import product

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.language.lemmas import NEGATED_PHRASE

ADJECTIVE_SUFFIXES = ("al", "en", "ic", "ish")
NEGATING_PREFIXES = ("anti", "dis", "il", "im", "in", "ir", "non", "un")
NEGATING_SUFFIXES = ("free", "less")
SHORTEST_STEM = 3  # letters
SHORTEST_SHARED_START = 4  # of two words that are each longer, as in decide and decision


def share_a_stem(first: Item, second: Item, language: Language) -> bool:
    """Tell whether one item is a form, a derivative or a compound of the other, or of a word in it.

    It goes mostly by spelling, so carpet counts as sharing the stem of car. Those too are a poor pair of stimuli.
    """
    if first.lemma == second.lemma:
        return True
    return any(_overlap(*stems) for stems in product(_stems(first, language), _stems(second, language)))


def _stems(item: Item, language: Language) -> set[str]:
    """Collect an item's content words and their dictionary forms, such as flew and fly."""
    words = language.content_words(item.word)
    return {*words, *map(language.term, words)}


def _overlap(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) < SHORTEST_STEM:
        return first == second
    is_prefixed = longer.endswith(shorter) and len(longer) > len(shorter) + 1  # but hear is no compound of ear
    return is_prefixed or longer.startswith(shorter[:SHORTEST_SHARED_START])


def synonymous_stem(word: str, language: Language) -> str | None:
    """Give the stem of a derived adjective, if WordNet lists the two as synonyms: metal for metallic.

    WordNet's links from an adjective to its noun would not do, since they lead from cordless to cord.
    """
    adjective_senses = [sense for sense in language.senses(word) if sense.pos == "a"]
    if not adjective_senses or not word.endswith(ADJECTIVE_SUFFIXES):
        return None
    for synonym in adjective_senses[0].lemmas:
        # A final e goes before the suffix, as in bluish.
        if len(synonym) < len(word) and word.startswith(synonym.removesuffix("e")):
            return synonym
    return None


def may_be_opposites(first: str, second: str, language: Language) -> bool:
    """Tell whether one of two phrases that look alike may deny the other. In doubt, it may."""
    # A hyphen would part an affix from its stem, as in sugar-free.
    first = first.replace("-", "")
    second = second.replace("-", "")
    if bool(NEGATED_PHRASE.search(first)) != bool(NEGATED_PHRASE.search(second)):
        return True
    return _denies_a_word_of(first, second, language) or _denies_a_word_of(second, first, language)


def _denies_a_word_of(phrase: str, other_phrase: str, language: Language) -> bool:
    """Tell whether a word of the other phrase starts with a word that this phrase denies."""
    denied_words = [denied for word in language.content_words(phrase) for denied in _denied_by(word, language)]
    # A family key is the same for all spellings and inflections, such as colours and color.
    denied_keys = tuple(map(language.family_key, denied_words))
    return any(language.family_key(word).startswith(denied_keys) for word in language.content_words(other_phrase))


def _denied_by(word: str, language: Language) -> list[str]:
    """List a word's antonyms, and whatever is left of it without a negating affix."""
    stems = [word.removeprefix(prefix) for prefix in NEGATING_PREFIXES if word.startswith(prefix)]
    stems += [word.removesuffix(suffix) for suffix in NEGATING_SUFFIXES if word.endswith(suffix)]
    return language.antonyms(language.item(word)) + [stem for stem in stems if len(stem) >= SHORTEST_STEM]
