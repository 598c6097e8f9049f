"""The sense inventory: which WordNet senses a word may have, and their priors before any cue or sentence is read.

A cue is what a user puts in brackets to choose a sense, as in `bat (baseball)`. An entry is WordNet's record of one
`word` in one part of speech: the names of its `synsets` by sense number, and their `counts` in a sense-tagged corpus.
A synset's `lemmas` are its synonyms as WordNet writes them, with capitals and underscores.

A word's ordinary sense is the one that people think of first when they see the word on its own. For common words, an
entry records its name as `ordinary`. For the rest, it is the sense with the highest prior.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexiscope.core.items import PARTS_OF_SPEECH, PHYSICAL_CATEGORIES, Synset, WordNetEntry
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.wordnet import WORDS_CACHED, WordNet
from lexiscope.language.words import normalize

LEMMAS_CACHED = 2**14

# The terms of a sense's prior, all in log-odds.
RANK_PENALTY = 0.2  # for each sense that WordNet lists before it
NOUN_BONUS = 1.5
PROPER_NAME_PENALTY = 2.0
INFLECTION_PENALTY = 3.0  # for reading the word as an inflected form of another, such as saw as see
PHYSICAL_THING_BONUS = 1.5
FIRST_LEMMA_BONUS = 0.7  # a synset's later lemmas are often slang: skunk for cannabis, mug for face
PLANT_PENALTY = 0.5  # a banana is the fruit before it is the plant
ORDINARY_SENSE_LEAD = 1.5  # the least by which a recorded ordinary sense leads all others


class CandidateSense(NamedTuple):
    """One of the senses that a word may have."""

    synset: Synset
    lemma: str  # the dictionary word that has this sense, in lower case and with spaces
    tag_count: int = 0  # how often the lemma has this sense in WordNet's sense-tagged corpus
    rank: int = 0  # WordNet's sense number for the lemma, counted from 0 in each part of speech
    prior: float = 0.0  # the log-odds of this sense, for the word on its own
    is_compound: bool = False  # the lemma is not the word, but a compound of the word and its cue

    @property
    def is_proper_name(self) -> bool:
        """Whether the sense is an individual, or one for which WordNet writes the lemma with a capital."""
        cased_lemmas = (lemma.replace("_", " ") for lemma in self.synset.lemmas)
        return self.synset.is_instance or self.lemma not in cased_lemmas


class SenseInventory:
    """Lists the candidate senses of words, the highest prior first. `candidates` and `ordinary_sense` are cached."""

    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self.candidates = lru_cache(maxsize=LEMMAS_CACHED)(self._candidates)
        self.ordinary_sense = lru_cache(maxsize=WORDS_CACHED)(self._ordinary_sense)

    def candidates_as_written(self, word: str, written: str) -> list[CandidateSense]:
        """List the senses of every lemma that both a word and the form written in its sentence may belong to.

        So fly, written as flew, has only the verb's senses. If they share no lemma, the word's lemmas are used.
        """
        word_entries = self._possible_entries(word)
        written_entries = self._possible_entries(written)
        shared_entries = [entry for entry in word_entries if entry in written_entries]
        singular = self._lemmatizer.headword(word)
        return self._ranked_senses(singular, shared_entries or word_entries)

    def numbered_sense(self, word: str, pos: str, sense_number: int) -> Synset | None:
        """Find the synset that a name such as bat.n.05 stands for, even if WordNet names it after another lemma."""
        lemma = word.replace(" ", "_")
        if synset := self._wordnet.synset(f"{lemma}.{pos}.{sense_number:02d}"):
            return synset
        entry_pos = "a" if pos == "s" else pos  # satellite adjectives are numbered among the adjectives
        entries_by_pos = self._wordnet.entries(lemma)
        entry = entries_by_pos.get(entry_pos)
        if entry is None or not 1 <= sense_number <= len(entry.synsets):
            return None
        return self._wordnet[entry.synsets[sense_number - 1]]

    def _ordinary_sense(self, lemma: str) -> Synset | None:
        """Give the sense that a lemma has on its own, or None if WordNet lacks the lemma."""
        entries = self._first_entries(lemma)
        if recorded_name := _recorded_ordinary_sense(lemma, entries):
            return self._wordnet[recorded_name]
        if len(entries) == 1 and len(entries[0].synsets) == 1:  # as for most rare words, which need no priors
            return self._wordnet[entries[0].synsets[0]]
        candidates = self._ranked_senses(lemma, entries)
        return candidates[0].synset if candidates else None

    def _candidates(self, lemma: str) -> list[CandidateSense]:
        """List the senses of a lemma that stands on its own."""
        return self._ranked_senses(lemma, self._first_entries(lemma))

    def _first_entries(self, lemma: str) -> list[WordNetEntry]:
        """List a lemma's entry in each part of speech that has one."""
        entries = (self._lemmatizer.first_entry(lemma, pos) for pos in PARTS_OF_SPEECH)
        return [entry for entry in entries if entry]

    def _possible_entries(self, word: str) -> list[WordNetEntry]:
        """List the entries, in all parts of speech, that a word may be a form of."""
        return [entry for pos in PARTS_OF_SPEECH for entry in self._lemmatizer.lemma_entries(word, pos)]

    def _ranked_senses(self, word: str, entries: list[WordNetEntry]) -> list[CandidateSense]:
        """Give each distinct sense of the entries its prior as a sense of `word`, and sort them by it.

        `word` is what the reader sees. An entry may be for that word, or for one that it is a form of: see, for saw.
        """
        by_name: dict[str, CandidateSense] = {}
        for entry in entries:
            lemma = normalize(entry.word)
            for rank, (name, tag_count) in enumerate(zip(entry.synsets, entry.counts, strict=True)):
                if name not in by_name:
                    synset = self._wordnet[name]
                    prior = _sense_prior(CandidateSense(synset, lemma, tag_count, rank), word)
                    by_name[name] = CandidateSense(synset, lemma, tag_count, rank, prior)
        if ordinary_name := _recorded_ordinary_sense(word, entries):
            rivals = [candidate for name, candidate in by_name.items() if name != ordinary_name]
            by_name[ordinary_name] = _ahead_of(by_name[ordinary_name], rivals)
        return sorted(by_name.values(), key=lambda candidate: -candidate.prior)


def same_apart_from_hyphens(first_word: str, second_word: str) -> bool:
    """Tell whether two words are spelt alike, taking a hyphen for a space."""
    return first_word.replace("-", " ") == second_word.replace("-", " ")


def _sense_prior(candidate: CandidateSense, word: str) -> float:
    """Estimate the log-odds that a word on its own is read in this sense.

    People tend to read a lone word as a noun for a physical thing, whatever is commonest in running text.
    """
    synset = candidate.synset
    is_physical = synset.category in PHYSICAL_CATEGORIES  # WordNet's broad class, such as noun.animal or noun.food
    is_inflected = candidate.lemma != word
    is_first_lemma = synset.lemmas[0].replace("_", " ") == candidate.lemma
    prior = math.log1p(candidate.tag_count)
    prior -= RANK_PENALTY * candidate.rank
    prior += NOUN_BONUS * (synset.pos == "n")
    prior -= PROPER_NAME_PENALTY * candidate.is_proper_name
    prior -= INFLECTION_PENALTY * is_inflected
    prior += PHYSICAL_THING_BONUS * is_physical + FIRST_LEMMA_BONUS * is_first_lemma
    prior -= PLANT_PENALTY * (synset.category == "noun.plant")
    return prior


def _recorded_ordinary_sense(word: str, entries: Sequence[WordNetEntry]) -> str | None:
    """Give the name of the ordinary sense that the entries record, preferring an entry that is spelt as the word."""
    ordinary_name = None
    for entry in entries:
        if entry.ordinary and (ordinary_name is None or same_apart_from_hyphens(normalize(entry.word), word)):
            ordinary_name = entry.ordinary
    return ordinary_name if any(ordinary_name in entry.synsets for entry in entries) else None


def _ahead_of(ordinary: CandidateSense, rivals: Iterable[CandidateSense]) -> CandidateSense:
    """Raise the ordinary sense's prior, where that is needed for it to lead every rival."""
    leading_priors = [rival.prior + ORDINARY_SENSE_LEAD for rival in rivals]
    return ordinary._replace(prior=max([ordinary.prior, *leading_priors]))
