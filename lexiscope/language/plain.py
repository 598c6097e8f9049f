"""Any language but English: the `Language` protocol, answered without a dictionary.

Words are taken as they are spelt. They have no lemmas, senses or stop words, so many methods have nothing to give.
An item is a word with its cue, which is what a user puts in brackets to say what is meant. A term is any word.
A use is a word as a user gave it (`text`), perhaps with a `sentence` and the character at which it has its `start`.
To normalise a text is to put it in lower case, with plain punctuation and single spaces.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import log10

import numpy as np

from lexiscope.core.items import Disambiguation, Item, Synset, WordNetEntry, WordUse, defined_sense
from lexiscope.core.protocols import Embedder
from lexiscope.language.sentences import MOST_CHARACTERS, STARRED, WordLocation, find_word
from lexiscope.language.words import WORD_PATTERN, bare_word, normalize, split_cue

SHORTEST_STEM = 3  # in letters
LONGEST_ENDING = 3  # in letters
LOG10_BILLION = 9
# Thai, Lao, Tibetan, Burmese, Khmer, the Japanese syllabaries, Chinese characters, and Korean, which joins its endings.
UNSPACED_SCRIPT = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class PlainLanguage:
    """A language that is known only by its code, such as `es` or `pt-BR`, and by wordfreq's list of its words."""

    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def _frequencies(self) -> dict[str, float]:
        """Each word's share of running text, the commonest first. It is empty if wordfreq lacks the language."""
        import wordfreq

        code_without_region = self.code.partition("-")[0]
        if code_without_region not in wordfreq.available_languages():
            return {}
        return wordfreq.get_frequency_dict(code_without_region)

    def with_embeddings(self, embeddings: Mapping[str, Embedder]) -> "PlainLanguage":
        """Return the language as it is, since there are no senses for embeddings to help choose."""
        return self

    def with_knowledge(self, linked_terms: Callable[[Item], Iterable[str]]) -> "PlainLanguage":
        """Return the language as it is, for the same reason."""
        return self

    def item(self, text: str) -> Item:
        """Split a text such as `banco (río)` into its word, which serves as its lemma too, and its cue, if any.

        The cue is also the item's `hint`, the text that is embedded beside the word to steer its vector. `is_chosen`
        records that the user has said which meaning is wanted.
        """
        word, cue = split_cue(normalize(text))
        return Item(text, word, lemma=word, cue=cue, hint=cue, is_chosen=cue is not None)

    def items(self, texts: Sequence[str]) -> list[Item]:
        return [self.item(text) for text in texts]

    def as_word(self, item: Item) -> Item:
        """Reduce an item to its word and cue, without its sentence or the way that it was typed."""
        return item.canonical

    def paraphrases(self, item: Item) -> list[str]:
        """List the words that mean what an item does. No synonyms are known, so that is its word alone."""
        return [item.word]

    def disambiguate(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Locate each word in its sentence, if it was given one. There are no senses to choose among."""
        return [self._disambiguate_one(use) for use in uses]

    def _disambiguate_one(self, use: WordUse) -> Disambiguation:
        """Make a use's item, with the word's characters in its sentence (`span`) and any warning for the user."""
        item = self.item(use.text)
        if use.definition:
            item = replace(item, sense=defined_sense(item.lemma, use.definition, use.pos or "n"), is_chosen=True)
        if not use.sentence:
            return Disambiguation(item, senses=[])
        location = _locate(item.word, use)
        item = replace(item, sentence=location.sentence, span=location.span)
        return Disambiguation(item, senses=[], note=location.note, is_in_sentence=location.span is not None)

    def spelling(self, text: str) -> str:
        """Put a text in lower case with plain punctuation. Accents are kept."""
        return normalize(text)

    def family_key(self, text: str) -> str:
        """Give a key that a word shares with itself under any cue, spacing or hyphenation."""
        word_without_cue = bare_word(text)
        letters_and_digits = "".join(WORD_PATTERN.findall(word_without_cue))
        return letters_and_digits or text

    def headword(self, word: str) -> str:
        """Return the word as it is, since its dictionary form is not known."""
        return word

    def term(self, word: str) -> str:
        """Return the word as it is: evidence is matched by spelling, for want of lemmas."""
        return word

    def content_words(self, text: str) -> list[str]:
        """List all of a text's words, since no stop words are known."""
        return WORD_PATTERN.findall(normalize(text))

    def terms(self, text: str) -> list[str]:
        """List a text's distinct words, in order."""
        return list(dict.fromkeys(self.content_words(text)))

    def senses(self, lemma: str) -> list[Synset]:
        return []

    def synset(self, name: str) -> Synset:
        raise KeyError(name)

    def ancestors(self, sense: Synset) -> list[str]:
        return []

    def are_related(self, first: Item, second: Item) -> bool:
        """Tell whether two items have the same word and cue, which is all that is known of their meanings."""
        return first.key == second.key

    def antonyms(self, item: Item) -> list[str]:
        return []

    def entries(self, word: str) -> list[WordNetEntry]:
        return []

    def stored_zipf(self, word: str) -> float:
        """Give a word's Zipf frequency (log10 per billion words), or 0 if it is not listed."""
        share_of_text = self._frequencies.get(word.casefold())
        if not share_of_text:
            return 0.0
        return log10(share_of_text) + LOG10_BILLION

    def zipf_frequency(self, word: str) -> float:
        """Give the Zipf frequency of any form. The list has inflected forms too, so this is `stored_zipf`."""
        return self.stored_zipf(word)

    def fact_probabilities(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        """Give full weight to each term that is said of the item's word, as it has no other sense to be said of."""
        return np.ones(len(terms))

    def texts_to_encode_for(self, item: Item) -> set[str]:
        """Collect the texts that an encoder will be asked for about an item: its word, its cue, and the two joined."""
        return {item.word, item.hint or item.word, item.gloss_text}

    def texts_to_weigh_facts_of(self, item: Item) -> set[str]:
        return set()

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        """Withhold no answer as offensive, since the lists of offensive words are English."""
        return False

    def is_word(self, word: str) -> bool:
        """Tell whether wordfreq lists a word. If it lacks the language, any run of letters passes."""
        if not self._frequencies:
            return word.isalpha()
        return word.casefold() in self._frequencies

    def vocabulary(self) -> Iterable[str]:
        """Give wordfreq's words, the commonest first."""
        return self._frequencies.keys()


def _locate(word: str, use: WordUse) -> WordLocation:
    """Find a word in its sentence as a token or, for scripts that are written without spaces, as a substring.

    The location's `span` is the word's start and end in characters, or None if it was not found.
    """
    location = find_word(word, use, normalize, _possible_stems)
    is_too_long_to_search = len(location.sentence) > MOST_CHARACTERS
    if location.span or is_too_long_to_search or not UNSPACED_SCRIPT.search(word):
        return location
    # A user may mark the occurrence that is meant as *word*. `location.sentence` is without those stars.
    starred = STARRED.search(use.sentence or "")
    substring_pattern = re.compile(re.escape(word), re.IGNORECASE)
    match = substring_pattern.search(location.sentence, starred.start() if starred else use.start or 0)
    return WordLocation(location.sentence, match.span()) if match else location


def _possible_stems(word: str) -> set[str]:
    """Collect a word and what is left of it without a short ending. Two words that share one count as the same."""
    shortest_length = max(len(word) - LONGEST_ENDING, SHORTEST_STEM)
    return {word} | {word[:length] for length in range(shortest_length, len(word))}
