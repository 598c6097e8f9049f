"""Reduce English words to their lemmas, the forms under which WordNet lists them.

An entry is WordNet's record of one lemma in one part of speech (`pos`: `n`, `v`, `a` or `r`). It has the `word`
(with underscores for spaces), the names of its senses (`synsets`, the commonest first), and the log of its frequency
(`zipf`). An irregular form such as geese has an entry with no synsets.

`WordNet.entries` looks up one exact spelling, by part of speech. `WordNet.base_forms` also undoes inflections: for
glasses it gives the entries of glasses and then glass. To normalise is to put in lower case, with spaces between words.
"""

import re
from functools import lru_cache

from lexiscope.core.items import PARTS_OF_SPEECH, WordNetEntry
from lexiscope.language.wordnet import WORDS_CACHED, WordNet
from lexiscope.language.words import WORD_PATTERN, normalize, without_accents

STOP_WORDS = frozenset(
    """a about above across after against all along also among an and another any are around as at be because
    been being below between both but by can could did do does each eg e.g either especially esp etc for from
    had has have having he her him his how i if in into is it its itself may more most much of off often on
    one onto or other others our out over s she so some someone something sometimes such than that the their
    them then there these they this those through to too typically under up upon use used uses using usually
    various very was we were what when where which while who whose will with within would you your""".split()  # noqa: SIM905
)
# From a word of negation to the end of its clause: "without handles" is no evidence for handles.
NEGATED_PHRASE = re.compile(
    r"\b(?:not|no|non|never|without|lacks?|lacking|cannot|unlike|rather than|instead of|as opposed to|except"
    r"|unable|incapable|inability|(?:los[et]s?|losing) (?:\w+ )?(?:ability|power)|\w+n't)\b"
    r".*?(?=[,;:()]|\b(?:and|but|with|that|used)\b|$)"
)
# Consonant, vowel, consonant: a stem that ends so doubles its last letter before -ed, as strip does.
DOUBLING_STEM = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
SINGULAR_ENDINGS = ("ss", "us")  # boss and genus only look like plurals
INFLECTING_PARTS_OF_SPEECH = ("n", "v", "a")
# A plural with its own entry is a word in its own right, unless its singular is this many times as frequent.
SINGULAR_DOMINANCE = 8


def spelling(text: str) -> str:
    """Spell a text as WordNet does, in lower case and without accents."""
    return without_accents(normalize(text))


class Lemmatizer:
    """Finds the lemmas of words. `headword`, `possible_lemmas` and `term` are cached."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self.headword = lru_cache(maxsize=WORDS_CACHED)(self._headword)
        self.possible_lemmas = lru_cache(maxsize=WORDS_CACHED)(self._possible_lemmas)
        self.term = lru_cache(maxsize=WORDS_CACHED)(self._term)

    def lemma_entries(self, word: str, pos: str) -> list[WordNetEntry]:
        """Find the entries that a normalised word or phrase may be a form of, however WordNet joins its parts."""
        parts = word.replace("-", " ").split(" ")
        if len(parts) == 1:
            return self._wordnet.base_forms(word, pos)
        spellings = [word.replace(" ", "_"), "_".join(parts), "-".join(parts), "".join(parts)]
        for joined in dict.fromkeys(spellings):
            if entries := self._wordnet.base_forms(joined, pos):
                return entries
        if pos == "v":
            return self._phrasal_verb_entries(parts[0], parts[1:])
        return []

    def first_entry(self, word: str, pos: str) -> WordNetEntry | None:
        """Find a word's entry in one part of speech, or else that of the first lemma that it may be a form of."""
        return next(iter(self.lemma_entries(word, pos)), None)

    def content_words(self, text: str) -> list[str]:
        """List a text's words, in order, without the stop words."""
        return [word for word in WORD_PATTERN.findall(spelling(text)) if word not in STOP_WORDS]

    def terms(self, text: str) -> list[str]:
        """List the distinct lemmas of the content words that a text asserts, leaving out what it negates."""
        asserted_words = WORD_PATTERN.findall(NEGATED_PHRASE.sub(" ", spelling(text)))
        return list({self.term(word): None for word in asserted_words if word not in STOP_WORDS})

    def _phrasal_verb_entries(self, verb: str, particles: list[str]) -> list[WordNetEntry]:
        """Look up a phrasal verb, which inflects its first word: "gave up" is a form of "give up"."""
        entries = []
        for base_verb in self._wordnet.base_forms(verb, "v"):
            entry = self._wordnet.entries("_".join([base_verb.word, *particles])).get("v")
            if entry and entry.synsets:
                entries.append(entry)
        return entries

    def _possible_lemmas(self, word: str) -> set[str]:
        """Collect a word and every lemma, in any part of speech, that it may be a form of."""
        lemmas = {entry.word for pos in PARTS_OF_SPEECH for entry in self._wordnet.base_forms(word, pos)}
        return lemmas | {word}

    def _headword(self, word: str) -> str:
        """Give the singular of a noun, unless the plural is a common word in its own right (glasses, pants)."""
        nouns = self.lemma_entries(word, "n")
        if not nouns:
            return word
        closest = nouns[0]  # the word as it stands, if WordNet has it as a noun
        if normalize(closest.word) != word and self._is_lemma(word):
            return word  # it is a lemma in another part of speech
        commonest = max(nouns, key=lambda entry: (_tag_count(entry), entry.zipf))
        is_common = SINGULAR_DOMINANCE * _tag_count(closest) > _tag_count(commonest)
        if is_common or word.endswith(SINGULAR_ENDINGS) or self._names_another_thing(closest, commonest):
            return normalize(closest.word)
        return normalize(commonest.word)

    def _names_another_thing(self, plural: WordNetEntry, singular: WordNetEntry) -> bool:
        """Tell whether a plural is an artifact that is named after a substance (glasses) or an adjective (shorts)."""
        if plural is singular or self._first_sense_category(plural) != "noun.artifact":
            return False
        commonest_use = max(self._wordnet.entries(singular.word).values(), key=_tag_count)
        return commonest_use.pos == "a" or self._first_sense_category(singular) == "noun.substance"

    def _first_sense_category(self, entry: WordNetEntry) -> str:
        """Give WordNet's broad class for an entry's first sense, such as noun.artifact."""
        return self._wordnet[entry.synsets[0]].category

    def _is_lemma(self, word: str) -> bool:
        """Tell whether WordNet has senses for this very spelling, in any part of speech."""
        return any(entry.synsets for entry in self._wordnet.entries(word).values())

    def _term(self, word: str) -> str:
        """Give a word's commonest lemma in any part of speech, so that flies, flying and fly match each other."""
        entries = [entry for pos in INFLECTING_PARTS_OF_SPEECH for entry in self._wordnet.base_forms(word, pos)]
        if not entries or (entries[0].word == word and word.endswith(SINGULAR_ENDINGS)):
            return word
        entries = _without_comparatives(word, entries)
        entries = _without_doubling_stems(word, entries)
        commonest = max(entries, key=lambda entry: (_tag_count(entry), -len(entry.word)))
        return commonest.word


def _tag_count(entry: WordNetEntry) -> int:
    """Count an entry's occurrences, over all its senses, in WordNet's sense-tagged corpus."""
    return sum(entry.counts)


def _without_comparatives(word: str, entries: list[WordNetEntry]) -> list[WordNetEntry]:
    """Drop the entries that read a word as a comparative or superlative (number as more numb), if others remain."""
    remaining = [entry for entry in entries if entry.pos != "a" or entry.word == word]
    return remaining or entries


def _without_doubling_stems(word: str, entries: list[WordNetEntry]) -> list[WordNetEntry]:
    """Drop strip as a lemma of striped, in favour of stripe: strip would have made stripped."""
    lemmas = {entry.word for entry in entries}
    false_stems = {lemma for lemma in lemmas - {word} if f"{lemma}e" in lemmas and DOUBLING_STEM.search(lemma)}
    return [entry for entry in entries if entry.word not in false_stems]
