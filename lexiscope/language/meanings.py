"""Tell which of a word's senses are shades of one meaning, and which are unrelated.

WordNet's senses are finer than a reader's: it has one bat for baseball and another for cricket. Those are related,
whereas the club and the animal are not. WordNet does not record this, so it is inferred from what two senses share.
"""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from lexiscope.core.items import Synset
from lexiscope.language.inventory import SenseInventory
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import normalize

WORDS_CACHED = 1024
SENSES_CACHED = 4096
COMMONEST_TELLING_ZIPF = 5.3  # two definitions may share a commoner word, such as "small" or "part", by chance
TERMS_ACROSS_CATEGORIES = 2  # one is too often a homonym itself: a musical instrument, and an instrument of government
# One word regularly names both of these: a chicken and its meat, or an oak and its wood.
REGULAR_POLYSEMY = [
    {"noun.animal", "noun.food"},
    {"noun.animal", "noun.substance"},
    {"noun.plant", "noun.food"},
    {"noun.plant", "noun.substance"},
]


class SenseTraits(NamedTuple):
    """What one sense of a word may share with another."""

    synset: Synset
    relatives: set[str]  # the names of the synset itself, its direct hypernyms and those that it links to
    broader: set[str]  # the names of its direct hypernyms, its topics and, for an adjective, its head
    synonyms: set[str]
    terms: set[str]  # the telling ones of its definition, apart from the word itself
    is_defined_by_word: bool  # its definition uses the word, as in "the flesh of a chicken"


class Meanings:
    """Relates the senses of a word. It uses no embedding, so every run gives the same answers."""

    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer, inventory: SenseInventory) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._inventory = inventory
        self._groups = lru_cache(maxsize=WORDS_CACHED)(self._group_senses)
        self._traits = lru_cache(maxsize=SENSES_CACHED)(self._read_traits)

    def are_related(self, lemma: str, first: str, second: str) -> bool:
        """Tell whether two senses of a word, given by their names, are shades of one meaning."""
        if first == second or _are_akin(self._traits(lemma, first), self._traits(lemma, second)):
            return True
        return second in self._groups(lemma).get(first, ())

    def _group_senses(self, lemma: str) -> dict[str, set[str]]:
        """Give each of a word's senses the names of those that it reaches through a chain of senses that are akin.

        A chain keeps to one part of speech, since a verb is often tied to several unrelated nouns.
        """
        senses = [self._traits(lemma, candidate.synset.name) for candidate in self._inventory.candidates(lemma)]
        groups = {sense.synset.name: {sense.synset.name} for sense in senses}
        for first, second in combinations(senses, 2):
            if first.synset.pos == second.synset.pos and _are_akin(first, second):
                merged = groups[first.synset.name] | groups[second.synset.name]
                groups.update(dict.fromkeys(merged, merged))
        return groups

    def _read_traits(self, lemma: str, name: str) -> SenseTraits:
        synset = self._wordnet[name]
        word_terms = set(self._lemmatizer.terms(lemma))
        gloss_terms = set(self._lemmatizer.terms(synset.gloss))
        return SenseTraits(
            synset,
            relatives={name, *synset.hypernyms, *synset.link_targets},
            broader={*synset.hypernyms, *synset.linked("HasTopic"), *synset.linked("SimilarTo")},
            synonyms={normalize(synonym) for synonym in synset.lemmas} - {lemma},
            terms=set(filter(self._is_telling, gloss_terms - word_terms)),
            is_defined_by_word=not word_terms.isdisjoint(gloss_terms),
        )

    def _is_telling(self, term: str) -> bool:
        return all(entry.zipf <= COMMONEST_TELLING_ZIPF for entry in self._wordnet.entries(term).values())


def _are_akin(first: SenseTraits, second: SenseTraits) -> bool:
    """Tell whether WordNet ties two senses together directly."""
    if first.synset.name in second.relatives or second.synset.name in first.relatives:
        return True
    categories = {first.synset.category, second.synset.category}  # such as noun.animal
    shared_terms = first.terms & second.terms
    if first.synset.pos != second.synset.pos:
        return bool(shared_terms or first.relatives & second.relatives)
    if first.synonyms & second.synonyms:
        return True
    if len(categories) == 1:
        return bool(shared_terms or first.broader & second.broader)
    if categories in REGULAR_POLYSEMY and (shared_terms or first.is_defined_by_word or second.is_defined_by_word):
        return True
    return len(shared_terms) >= TERMS_ACROSS_CATEGORIES
