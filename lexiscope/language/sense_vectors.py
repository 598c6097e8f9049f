"""Embed WordNet's senses with a sentence encoder, from their glosses and examples. No sense-tagged corpus is needed.

For a word in a text, the encoder gives three unit vectors: the mean of the word's own tokens in its inner layers, the
same in its last layer, and the whole text's. A sense gets the same three, to be compared with a word in a sentence.

An occurrence is a `text` with one word's start and end in it (`span`). A candidate is a sense (`synset`) with the
dictionary word that has it (`lemma`). A synset has a definition (`gloss`), example sentences and synonyms (`lemmas`).
"""

from collections.abc import Sequence

import numpy as np
from more_itertools import split_into

from lexiscope.core.items import Occurrence, WordUse
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.sentences import find_word
from lexiscope.language.words import normalize

# The positions of the three vectors, along an axis of length 3.
INNER_TOKEN_VECTOR = 0
LAST_TOKEN_VECTOR = 1
TEXT_VECTOR = 2

MOST_EXAMPLES = 3
MOST_SYNONYMS_IN_GLOSS = 4
SENSES_CACHED = 20_000


class SenseEncoder:
    """Encodes senses, each once, and words in sentences."""

    def __init__(self, encoder: Embedder, lemmatizer: Lemmatizer) -> None:
        self._encoder = encoder
        self._lemmatizer = lemmatizer
        self._cached_vectors: dict[tuple[str, str], np.ndarray] = {}

    def encode_occurrences(self, occurrences: Sequence[Occurrence]) -> np.ndarray:
        """Encode words where they stand in their sentences, as an array of shape (occurrences, 3, dimensions)."""
        return self._encoder.embed_in_context(occurrences)

    def encode_senses(self, candidates: Sequence[CandidateSense]) -> list[np.ndarray]:
        """Encode senses of lemmas.

        Returns:
            For each candidate, three unit vectors in an array of shape (3, dimensions). The lemma's two are means over
            the sense's gloss and examples, and the text's is that of the gloss.
        """
        if len(self._cached_vectors) > SENSES_CACHED:
            self._cached_vectors.clear()
        by_key = {_cache_key(candidate): candidate for candidate in candidates}
        uncached = [candidate for key, candidate in by_key.items() if key not in self._cached_vectors]
        if uncached:
            self._add_to_cache(uncached)
        return [self._cached_vectors[_cache_key(candidate)] for candidate in candidates]

    def _add_to_cache(self, candidates: Sequence[CandidateSense]) -> None:
        """Encode the glosses and examples of all the senses in one call, and store each sense's vectors."""
        texts_by_sense = [[_in_gloss(candidate), *self._in_examples(candidate)] for candidate in candidates]
        encodings = self.encode_occurrences([text for texts in texts_by_sense for text in texts])
        encodings_by_sense = split_into(encodings, [len(texts) for texts in texts_by_sense])
        for candidate, sense_encodings in zip(candidates, encodings_by_sense, strict=True):
            vectors = np.mean(sense_encodings, axis=0)
            vectors[TEXT_VECTOR] = sense_encodings[0][TEXT_VECTOR]
            self._cached_vectors[_cache_key(candidate)] = unit_rows(vectors)

    def _in_examples(self, candidate: CandidateSense) -> list[Occurrence]:
        """Locate the lemma in a few of the sense's examples. Those that have the lemma itself are preferred."""
        with_lemma = []
        with_synonym = []
        for example in candidate.synset.examples:
            if occurrence := self._locate_any([candidate.lemma], example):
                with_lemma.append(occurrence)
            elif occurrence := self._locate_any(_synonyms(candidate), example):
                with_synonym.append(_substitute(occurrence, candidate.lemma))
        return [*with_lemma, *with_synonym][:MOST_EXAMPLES]

    def _locate_any(self, words: Sequence[str], example: str) -> Occurrence | None:
        """Locate the first of the words that an example has, in any inflected form."""
        for word in words:
            location = find_word(word, WordUse(word, example), normalize, self._lemmatizer.possible_lemmas)
            if location.span:  # None if the example lacks the word
                return Occurrence(example, location.span)
        return None


def _cache_key(candidate: CandidateSense) -> tuple[str, str]:
    """Key a sense by its lemma too, because each lemma of a synset has tokens of its own."""
    return candidate.lemma, candidate.synset.name


def _synonyms(candidate: CandidateSense) -> list[str]:
    """List the other words for a candidate's sense, spelt as its lemma is: in lower case, with spaces."""
    lemmas = [normalize(lemma) for lemma in candidate.synset.lemmas]
    return [lemma for lemma in lemmas if lemma != candidate.lemma]


def _in_gloss(candidate: CandidateSense) -> Occurrence:
    """Put the lemma at the head of its definition, as "lemma (synonyms): gloss"."""
    heading = candidate.lemma
    if synonyms := _synonyms(candidate):
        heading += f" ({', '.join(synonyms[:MOST_SYNONYMS_IN_GLOSS])})"
    return Occurrence(f"{heading}: {candidate.synset.gloss}", span=(0, len(candidate.lemma)))


def _substitute(occurrence: Occurrence, lemma: str) -> Occurrence:
    """Write the lemma in place of the word that is marked in a text."""
    start, end = occurrence.span
    text = occurrence.text[:start] + lemma + occurrence.text[end:]
    return Occurrence(text, span=(start, start + len(lemma)))
