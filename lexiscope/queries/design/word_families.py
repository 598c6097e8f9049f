"""Tell which words are forms of one another, since a design never uses two.

It errs towards joining words, as it does cover and discover, which costs a design little.
"""

from functools import cache

from lexiscope.core.protocols import Language
from lexiscope.language.affixes import NEGATING_PREFIXES
from lexiscope.language.english import English

# The affixes that Snowball's stemmer leaves on some words, and that WordNet seldom links.
SUFFIXES = ("dom", "ful", "hood", "less", "ous", "ship", "some")
PREFIXES = (*NEGATING_PREFIXES, "mis")
SHORTEST_ROOT = 3  # letters
SHORTEST_ROOT_AFTER_PREFIX = 4  # shorter words end too many others by chance
SHARED_LETTERS = 3  # at the start of a word and its derivative, as in anger and angry


class WordFamilies:
    """The families of words in one language. `of` and `with_relatives` are cached."""

    def __init__(self, language: Language) -> None:
        from Stemmer import Stemmer

        self._language = language
        self.of = cache(self._family_of)
        self.with_relatives = cache(self._with_relatives)
        try:
            self._stem = Stemmer(language.code.partition("-")[0]).stemWord
        except KeyError:  # Snowball lacks the language
            self._stem = str

    def _family_of(self, word: str) -> str:
        """Give one key to a word's inflections, spellings and regular derivatives, such as happier and unhappiness."""
        return self._stem(self._without_affixes(self._language.family_key(word)))

    def _with_relatives(self, word: str) -> frozenset[str]:
        """Add the families of the words that WordNet derives it from, or from it. So deceit and deception share one."""
        language = self._language
        sense = language.item(word).sense
        names = [*sense.linked("DerivedFrom"), *sense.linked("PertainsTo")] if sense else []
        linked = map(language.synset, names)
        relatives = {lemma for synset in linked for lemma in synset.lemmas if lemma.startswith(word[:SHARED_LETTERS])}
        return frozenset([self.of(word), *map(self._stem, relatives)])

    def _without_affixes(self, word: str) -> str:
        """Take English affixes off for as long as a word is left."""
        if not isinstance(self._language, English):
            return word
        roots = [root for suffix in SUFFIXES if len(root := word.removesuffix(suffix)) >= SHORTEST_ROOT]
        roots += [root for prefix in PREFIXES if len(root := word.removeprefix(prefix)) >= SHORTEST_ROOT_AFTER_PREFIX]
        shorter = next((root for root in roots if root != word and self._language.entries(root)), None)
        return self._without_affixes(shorter) if shorter else word
