"""Tell which words are forms of one another, since a design never uses two."""

from functools import cache

from lexiscope.core.protocols import Language
from lexiscope.language.affixes import NEGATING_PREFIXES
from lexiscope.language.english import English

# Snowball leaves these on a stem, or on some of its forms: beauty and beautiful, danger and dangerously.
SUFFIXES = ("less", "ness", "ship", "hood", "ment", "some", "ful", "ish", "ist", "ism", "ous", "er", "or", "ly", "y")
PREFIXES = (*NEGATING_PREFIXES, "mis")
SHORTEST_ROOT = 4  # letters; shorter words are inside too many others by chance


class WordFamilies:
    """Gives one key to a word's inflections, spellings and derivatives, such as happy, happier and unhappiness.

    It errs towards joining words, as it does corner and corn, which costs a design little.
    """

    def __init__(self, language: Language) -> None:
        from Stemmer import Stemmer

        self._language = language
        self.of = cache(self._key_of)
        try:
            self._stem = Stemmer(language.code.partition("-")[0]).stemWord
        except KeyError:  # Snowball lacks the language
            self._stem = str

    def _key_of(self, word: str) -> str:
        root = self._language.family_key(word)
        if isinstance(self._language, English):
            root = self._without_affixes(root)
        return self._stem(root)

    def _without_affixes(self, word: str) -> str:
        """Take affixes off for as long as a word is left."""
        stems = [word.removesuffix(suffix) for suffix in SUFFIXES if word.endswith(suffix)]
        roots = [root for stem in stems for root in _spellings_before_suffix(stem)]
        roots += [word.removeprefix(prefix) for prefix in PREFIXES if word.startswith(prefix)]
        for root in roots:
            if SHORTEST_ROOT <= len(root) < len(word) and self._language.entries(root):
                return self._without_affixes(root)
        return word


def _spellings_before_suffix(stem: str) -> list[str]:
    """List how a stem may have been spelt on its own: dance in dancer, happy in happiness and swim in swimmer."""
    spellings = [stem, f"{stem}e"]
    if stem.endswith("i"):
        spellings.append(f"{stem[:-1]}y")
    if stem[-1:] == stem[-2:-1]:
        spellings.append(stem[:-1])
    return spellings
