"""Measure what a sentence's words have in common with each sense of one of them.

This is the extended gloss overlap of Banerjee and Pedersen (2003). A *term* is the lemma of a content word. A sense's
*signature* is the terms of its own definition, synonyms and examples, and of those of the senses that WordNet links to
it. So the tree's signature has "coconut", since the coconut palm is a kind of palm, and the hand's does not.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexiscope.core.items import Item, Occurrence
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.wordnet import WordNet

MOST_RELATIVES = 20  # of each kind: linked senses, and narrower ones
# A term weighs 1 at a Zipf frequency (log10 per billion words) of 3, and less and less up to 6.
WEIGHTLESS_ZIPF = 6.0
RARE_ZIPF = 3.0
SENSES_CACHED = 2048
TERMS_CACHED = 8192

# The terms that knowledge sources, such as people's associations, link to a word.
LinkedTerms = Callable[[Item], Iterable[str]]


class Overlaps(NamedTuple):
    """How much of a sense's signature a sentence has. Each is the log of 1 plus the weight of the shared terms."""

    direct: float  # the sentence's own terms
    by_sources: float  # the terms that the knowledge sources link to them


class OverlapCounter:
    """Compares sentences with the signatures of senses."""

    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer, linked_terms: LinkedTerms | None) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._linked_terms = linked_terms
        self._signature = lru_cache(maxsize=SENSES_CACHED)(self._read_signature)
        self._terms_of_sense = lru_cache(maxsize=TERMS_CACHED)(self._read_terms_of_sense)
        self._source_terms = lru_cache(maxsize=TERMS_CACHED)(self._read_source_terms)
        self._term_weight = lru_cache(maxsize=TERMS_CACHED)(self._read_term_weight)

    def overlaps(self, occurrence: Occurrence, candidates: Sequence[CandidateSense]) -> list[Overlaps]:
        """Compare the rest of a word's sentence with each of the word's senses."""
        sentence, (start, end) = occurrence
        # Every sense's signature has the word itself, which therefore tells nothing.
        word_terms = self._terms([sentence[start:end], *(candidate.lemma for candidate in candidates)])
        terms = self._terms([sentence[:start], sentence[end:]]) - word_terms
        source_terms = {linked for term in terms for linked in self._source_terms(term)}
        signatures = [self._signature(candidate.synset.name) - word_terms for candidate in candidates]
        return [
            Overlaps(direct=self._weigh(terms & signature), by_sources=self._weigh(source_terms & signature))
            for signature in signatures
        ]

    def _terms(self, texts: Iterable[str]) -> set[str]:
        return set(map(self._lemmatizer.term, self._lemmatizer.content_words(" ".join(texts))))

    def _weigh(self, terms: Iterable[str]) -> float:
        return math.log1p(math.fsum(map(self._term_weight, terms)))

    def _read_term_weight(self, term: str) -> float:
        zipf = max((entry.zipf for entry in self._wordnet.entries(term).values()), default=0.0)
        return max(WEIGHTLESS_ZIPF - (zipf or RARE_ZIPF), 0) / (WEIGHTLESS_ZIPF - RARE_ZIPF)

    def _read_signature(self, name: str) -> set[str]:
        synset = self._wordnet[name]
        narrower = self._wordnet.hyponyms(name)[:MOST_RELATIVES]
        relatives = [name, *synset.hypernyms, *synset.link_targets[:MOST_RELATIVES], *narrower]
        return {term for relative in relatives for term in self._terms_of_sense(relative)}

    def _read_terms_of_sense(self, name: str) -> list[str]:
        synset = self._wordnet[name]
        return self._lemmatizer.terms("; ".join([synset.gloss, *synset.lemmas, *synset.examples]))

    def _read_source_terms(self, term: str) -> list[str]:
        return list(self._linked_terms(Item(term, word=term, lemma=term))) if self._linked_terms else []
