"""English words in their dictionary forms."""

import re
from functools import lru_cache

from lexiscope.core.items import PARTS_OF_SPEECH, Entry
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD, normalize, without_accents

STOP_WORDS = frozenset(
    """a about above across after against all along also among an and another any are around as at be because
    been being below between both but by can could did do does each eg e.g either especially esp etc for from
    had has have having he her him his how i if in into is it its itself may more most much of off often on
    one onto or other others our out over s she so some someone something sometimes such than that the their
    them then there these they this those through to too typically under up upon use used uses using usually
    various very was we were what when where which while who whose will with within would you your""".split()  # noqa: SIM905
)
SHORT_STEM = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
# "without handles" is no evidence for handles.
NEGATED = re.compile(
    r"\b(?:not|no|non|never|without|lacks?|lacking|cannot|unlike|rather than|instead of|as opposed to|except"
    r"|unable|incapable|inability|(?:los[et]s?|losing) (?:\w+ )?(?:ability|power)|\w+n't)\b"
    r".*?(?=[,;:()]|\b(?:and|but|with|that|used)\b|$)"
)


def spelling(text: str) -> str:
    """As WordNet spells it: café is cafe."""
    return without_accents(normalize(text))


def _tag_count(entry: Entry) -> int:
    return sum(entry.counts)


class Lemmatizer:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self.headword = lru_cache(maxsize=2**16)(self._headword)
        self.all_forms = lru_cache(maxsize=2**16)(self._all_forms)
        self.term = lru_cache(maxsize=2**16)(self._term)

    def forms(self, word: str, pos: str) -> list[Entry]:
        """Dictionary forms of a normalised word, however WordNet joins its parts."""
        parts = re.split("[ -]", word)
        spellings = [word.replace(" ", "_"), "_".join(parts), "-".join(parts), "".join(parts)]
        for spelling in dict.fromkeys(spellings):
            if found := self._wordnet.base_forms(spelling, pos):
                return found
        # A phrasal verb inflects its first word.
        verbs = self._wordnet.base_forms(parts[0], pos) if pos == "v" and len(parts) > 1 else []
        phrases = (self._wordnet.entries("_".join([verb.word, *parts[1:]])).get(pos) for verb in verbs)
        return [entry for entry in phrases if entry and entry.synsets]

    def _all_forms(self, word: str) -> set[str]:
        return {word, *(entry.word for pos in PARTS_OF_SPEECH for entry in self._wordnet.base_forms(word, pos))}

    def content_words(self, text: str) -> list[str]:
        return [word for word in WORD.findall(spelling(text)) if word not in STOP_WORDS]

    def _headword(self, word: str) -> str:
        """The singular of a noun, unless the plural is a common word in its own right (glasses, pants)."""
        nouns = self.forms(word, "n")
        if not nouns or (normalize(nouns[0].word) != word and self._is_lemma(word)):
            return word
        commonest = max(nouns, key=lambda entry: (_tag_count(entry), entry.zipf))
        own = nouns[0]
        stands_alone = 8 * _tag_count(own) > _tag_count(commonest) or word.endswith(("ss", "us"))
        return normalize((own if stands_alone or self._is_another_thing(own, commonest) else commonest).word)

    def _is_another_thing(self, plural: Entry, singular: Entry) -> bool:
        """An artifact named after a substance (glasses) or an adjective (shorts)."""
        if plural is singular or self._wordnet[plural.synsets[0]].category != "noun.artifact":
            return False
        usual = max(self._wordnet.entries(singular.word).values(), key=_tag_count)
        return usual.pos == "a" or self._wordnet[singular.synsets[0]].category == "noun.substance"

    def _is_lemma(self, word: str) -> bool:
        return any(entry.synsets for entry in self._wordnet.entries(word).values())

    def _term(self, word: str) -> str:
        """The commonest dictionary form in any part of speech, so that flies, flying and fly match."""
        forms = [entry for pos in "nva" for entry in self._wordnet.base_forms(word, pos)]
        if not forms or (forms[0].word == word and word.endswith(("ss", "us"))):
            return word
        # A plain adjective is no comparative, whatever its ending.
        forms = [entry for entry in forms if entry.pos != "a" or entry.word == word] or forms
        # Stripes and striped come from stripe: strip would have made strips and stripped.
        bases = {entry.word for entry in forms}
        forms = [e for e in forms if e.word == word or f"{e.word}e" not in bases or not SHORT_STEM.search(e.word)]
        return max(forms, key=lambda entry: (_tag_count(entry), -len(entry.word))).word

    def terms(self, text: str) -> list[str]:
        """The distinct lemmas that a text asserts."""
        return list(dict.fromkeys(map(self.term, self.content_words(NEGATED.sub(" ", normalize(text))))))
