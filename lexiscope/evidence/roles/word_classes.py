"""Part-of-speech guesses for the words of a gloss, from word lists, suffixes and WordNet's counts."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lexiscope.core.items import PARTS_OF_SPEECH, Synset
from lexiscope.language.wordnet import WordNet


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


CLOSED_CLASSES = {
    "determiner": "a an the any some each every either another this these those its his her their your my "
    "our no all both several various numerous many",
    "preposition": "of in on at by for from with without within into onto upon over under between among "
    "through throughout across along around about above below against near behind beneath beyond beside "
    "during after before until since toward towards via per as like than off out up down except unlike "
    "amid outside inside despite",
    "to": "to",
    "conjunction": "and or but nor and/or yet &",
    "relative": "that which who whom whose",
    "subordinator": "where when while if because although though whereby wherein whether how unless so",
    "auxiliary": "is are was were be been has have had can could may might must will would should shall "
    "does do did cannot",
    "pronoun": "someone somebody something anything anyone anybody everything it they he she you them him "
    "itself oneself themselves yourself what",
    "number": "one two three four five six seven eight nine ten eleven twelve twenty hundred thousand",
    "adverb": "not very often usually especially also sometimes now once never always too more most less "
    "least rather somewhat almost quite e.g. i.e. etc together away then only",
    "adjective": "other such same first second third certain",
}
CLOSED_CLASS_OF = {word: name for name, words in CLOSED_CLASSES.items() for word in words.split()}
OPEN_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
CLASSES = tuple(dict.fromkeys([*CLOSED_CLASSES, *OPEN_CLASSES.values(), "gerund", "participle", "possessive", "mark"]))
ADJECTIVE_ENDINGS = ("ous", "ful", "less", "able", "ible", "ic", "ical", "ial", "ish", "ive", "like", "ular")
PLACE_WORDS = word_set(
    "tropical tropics subtropical temperate arctic northern southern eastern western northeastern "
    "northwestern southeastern southwestern regions hemisphere worldwide cosmopolitan"
)
UNMARKED_PARTICIPLES = word_set("cut set put spread cast split run shot")
TIME_WORDS = word_set("century centuries night winter spring summer autumn ages war times bc era period")


class Word(NamedTuple):
    """What a spelling tells us out of context."""

    text: str  # lower case
    usual_class: str
    can_be: str = ""  # WordNet's parts of speech
    is_plural: bool = False
    is_name: bool = False
    is_place: bool = False  # also an adjective of place, such as European
    is_time: bool = False
    is_guess: bool = False  # WordNet lacks it


NO_WORD = Word("", "")


class WordClasses:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._word = cache(self._describe)

    def words(self, tokens: Sequence[str]) -> list[Word]:
        words = list(map(self._word, tokens))
        if words and words[0].is_name and not self._opens_with_name(words):
            words[0] = self._word(words[0].text)
        return words

    def is_listed(self, words: Sequence[Word], pos: str) -> bool:
        """Whether WordNet has these words as one compound."""
        compound = "_".join([word.text for word in words])
        if words[-1].is_plural:
            return bool(self._wordnet.base_forms(compound, pos))
        return pos in self._wordnet.entries(compound)

    def _first_senses(self, text: str) -> list[Synset]:
        entries = self._wordnet.entries(text).values()
        return [self._wordnet[entry.synsets[0]] for entry in entries if entry.synsets]

    def _opens_with_name(self, words: Sequence[Word]) -> bool:
        """Whether the first capital is the word's own. Wiktionary capitalises every gloss."""
        text = words[0].text
        if len(words) > 1 and words[1].is_name and (text == "united" or self.is_listed(words[:2], "n")):
            return True
        return any(text not in sense.lemmas for sense in self._first_senses(text))

    def _is_place_name(self, text: str) -> bool:
        def is_place(synset: Synset) -> bool:
            return synset.is_instance and synset.category in ("noun.location", "noun.object")

        return text in ("united", "states", "world") or any(
            is_place(sense)
            or any(
                relation == "PertainsTo" and is_place(self._wordnet[target])
                for relation, target in zip(sense.link_relations, sense.link_targets, strict=True)
            )
            for sense in self._first_senses(text)
        )

    def _describe(self, token: str) -> Word:
        text = token.lower()
        if text in CLOSED_CLASS_OF and (len(token) == 1 or not token.isupper()):
            return Word(text, CLOSED_CLASS_OF[text])
        if not token[0].isalnum():
            return Word(text, "mark")
        if token[0].isdigit():
            return Word(text, "number", is_time=len(text) >= 4 and text[:4].isdigit())
        if text.endswith(("'s", "’s")):
            return Word(text, "possessive")
        is_name = token[0].isupper()
        weights, is_plural = self._weights(text)
        if is_guess := not weights:
            weights = dict.fromkeys(_parts_by_suffix(text), 1.0)
            is_plural = text.endswith("s") and not text.endswith(("ss", "us", "is"))
        can_be = "".join(weights)
        usual = OPEN_CLASSES[max(weights, key=weights.__getitem__)]
        if is_name:
            usual = "adjective" if "a" in can_be else "noun"
        elif "v" in can_be and text.endswith("ing") and self._is_inflected(text):
            usual = "gerund"
        elif usual != "noun" and "v" in can_be and not text.endswith("s") and self._is_inflected(text):
            usual = "participle"
        is_place = text in PLACE_WORDS or (is_name and self._is_place_name(text))
        return Word(text, usual, can_be, is_plural, is_name, is_place, text in TIME_WORDS, is_guess)

    def _is_inflected(self, text: str) -> bool:
        bases = self._wordnet.base_forms(text, "v")
        return not bases or any(base.word != text for base in bases)

    def _weights(self, text: str) -> tuple[dict[str, float], bool]:
        """How often the spelling is each part of speech, and whether it can be a plural noun."""
        weights = {}
        is_plural = False
        for pos in PARTS_OF_SPEECH:
            if bases := self._wordnet.base_forms(text, pos):
                weights[pos] = max(sum(base.counts) + len(base.synsets) / 2 for base in bases)
                is_plural |= pos == "n" and bases[-1].word != text and not text.endswith("ss")
        return weights, is_plural


def _parts_by_suffix(text: str) -> str:
    """The parts of speech of a word that WordNet lacks, likeliest first."""
    if "-" in text:
        return "an"
    if text.endswith("ly"):
        return "r"
    if text.endswith(("ed", "ing")):
        return "v"
    return "a" if text.endswith(ADJECTIVE_ENDINGS) else "n"


def classes_in_context(words: Sequence[Word]) -> list[str]:
    """Settle noun against verb by the word before. Glosses use few verbs outside clauses."""
    classes = []
    before, before_word = "mark", ""
    for word, following in zip(words, [*words[1:], NO_WORD], strict=False):
        found = word.usual_class
        if word.text in UNMARKED_PARTICIPLES and before == "noun" and following.usual_class == "preposition":
            found = "noun" if following.text == "of" else "participle"
        elif found in ("noun", "verb", "adjective") and "v" in word.can_be and not word.is_name:
            if before == "relative" and before_word != "whose":
                found = "verb"
            elif before == "auxiliary" and before_word not in ("is", "are", "was", "were", "has", "have"):
                found = "verb" if found == "noun" else found
            elif before == "to" and following.usual_class == "determiner" and not word.is_plural:
                found = "verb"
            elif found == "verb" and before not in ("to", "adverb", "pronoun"):
                found = found if before == "conjunction" and "verb" in classes else _nominal_class(word)
        classes.append(found)
        if found != "adverb" or before != "relative":
            before, before_word = found, word.text
    return classes


def _nominal_class(word: Word) -> str:
    return "noun" if "n" in word.can_be else "adjective" if "a" in word.can_be else "verb"
