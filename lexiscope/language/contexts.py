"""Score a word's senses by the sentence that it stands in.

The score is a weighted sum of the features in context_weights.py. With a sentence encoder, the word and its sentence
are compared with each sense's gloss and examples. With static word vectors, the sentence's other words are.

A candidate is one sense (`synset`) that the word may have, with the dictionary form (`lemma`) that has it. Its gloss
is its definition.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import split_into

from lexiscope.core.items import PHYSICAL_CATEGORIES, Occurrence
from lexiscope.language.compounds import CompoundFinder
from lexiscope.language.context_weights import ENCODER_WEIGHTS, STATIC_WEIGHTS, ContextFeatures
from lexiscope.language.glosses import extended_gloss
from lexiscope.language.grammar import WordOrder
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.overlaps import OverlapCounter
from lexiscope.language.relatedness import GlossRelatedness
from lexiscope.language.sense_vectors import (
    INNER_TOKEN_VECTOR,
    LAST_TOKEN_VECTOR,
    MOST_EXAMPLES,
    TEXT_VECTOR,
    SenseEncoder,
)
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD_PATTERN

TELLING_WORDS = 2  # one or two words of a sentence usually give the sense away, and the rest are noise
# A sentence is short up to the first of these numbers of words, and running text from the second. Most homonyms can
# name a physical thing, and the sentences that are written to test them may be long.
SHORT_AND_LONG_FOR_THINGS = (12, 24)
SHORT_AND_LONG_FOR_OTHERS = (6, 12)


class TargetWord(NamedTuple):
    """A word to disambiguate: where it stands in its sentence, and its senses, the highest prior first."""

    occurrence: Occurrence  # the sentence (`text`), and the word's start and end in characters (`span`)
    candidates: Sequence[CandidateSense]

    @property
    def shortness(self) -> float:
        """How far its sentence counts as a short one, from 0 for running text to 1."""
        can_be_thing = any(candidate.synset.category in PHYSICAL_CATEGORIES for candidate in self.candidates)
        lengths = SHORT_AND_LONG_FOR_THINGS if can_be_thing else SHORT_AND_LONG_FOR_OTHERS
        return float(np.interp(len(WORD_PATTERN.findall(self.occurrence.text)), lengths, [1, 0]))


class EncoderCosines(NamedTuple):
    """The features of one sense that come from an encoder, as in `ContextFeatures`."""

    inner_token: float = 0.0
    last_token: float = 0.0
    token_gloss: float = 0.0
    sentence: float = 0.0
    gloss_centrality: float = 0.0


class ContextScorer:
    """Scores senses by a sentence: with the encoder if there is one, else with static vectors, else without any."""

    def __init__(
        self,
        wordnet: WordNet,
        lemmatizer: Lemmatizer,
        compounds: CompoundFinder,
        word_order: WordOrder,
        overlaps: OverlapCounter,
        sense_encoder: SenseEncoder | None,
        static_relatedness: GlossRelatedness | None,
    ) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._compounds = compounds
        self._word_order = word_order
        self._overlaps = overlaps
        self._sense_encoder = sense_encoder
        self._static_relatedness = None if sense_encoder else static_relatedness  # an encoder reads a sentence better
        self.weights = ENCODER_WEIGHTS if sense_encoder else STATIC_WEIGHTS

    def scores(self, targets: Sequence[TargetWord]) -> list[np.ndarray]:
        """Give each target word the log-odds of its senses, as an array of shape (candidates,)."""
        scores = []
        for target, features in zip(targets, self.features(targets), strict=True):
            as_running_text = features @ self.weights.running_text
            as_short_sentence = features @ self.weights.short_sentences
            scores.append(as_running_text + target.shortness * (as_short_sentence - as_running_text))
        return scores

    def features(self, targets: Sequence[TargetWord]) -> list[np.ndarray]:
        """Compute what each target word's sentence says for its senses.

        Returns:
            For each target, an array of shape (candidates, features), with the fields of `ContextFeatures` as columns.
        """
        if self._static_relatedness:
            sentences = [target.occurrence.text for target in targets]
            glosses = [gloss for target in targets for gloss in self._glosses_with_examples(target)]
            self._static_relatedness.embed_together([*sentences, *glosses])
        return list(map(self._features_of, targets, self._encoder_cosines(targets)))

    def _features_of(self, target: TargetWord, cosines: Sequence[EncoderCosines]) -> np.ndarray:
        """Build one target's array of shape (candidates, features), given the encoder's cosines for each candidate."""
        sentence, (start, _) = target.occurrence
        clues = self._word_order.clues(target.occurrence)
        overlaps = self._overlaps.overlaps(target.occurrence, target.candidates)
        context_relatedness = self._context_relatedness(target)
        compound_senses = {
            lemma: self._compounds.senses_supported_by_previous_word(sentence[:start], lemma)
            for lemma in {candidate.lemma for candidate in target.candidates}
        }
        rows = []
        for index, candidate in enumerate(target.candidates):
            synset = candidate.synset
            row = ContextFeatures(
                inner_token_cosine=cosines[index].inner_token,
                last_token_cosine=cosines[index].last_token,
                token_gloss_cosine=cosines[index].token_gloss,
                sentence_cosine=cosines[index].sentence,
                gloss_centrality=cosines[index].gloss_centrality,
                context_relatedness=context_relatedness[index],
                direct_overlap=overlaps[index].direct,
                sources_overlap=overlaps[index].by_sources,
                is_compound=synset.name in compound_senses[candidate.lemma],
                is_ungrammatical=synset.pos in clues.impossible_pos,
                is_suggested_pos=synset.pos == clues.suggested_pos,
                handled_thing=clues.physical_action if synset.category in PHYSICAL_CATEGORIES else 0.0,
                is_uncapitalized_name=candidate.is_proper_name and sentence[start].islower(),
                log_tag_count=math.log1p(candidate.tag_count),
                is_ordinary=index == 0,
                log_example_count=math.log1p(min(len(synset.examples), MOST_EXAMPLES)),
                log_gloss_length=math.log1p(len(synset.gloss.split())),
            )
            rows.append(row)
        return np.array(rows, float)

    def _encoder_cosines(self, targets: Sequence[TargetWord]) -> list[list[EncoderCosines]]:
        """Compare each target word with each of its senses by the encoder, which is given all the targets at once."""
        if self._sense_encoder is None:
            return [[EncoderCosines()] * len(target.candidates) for target in targets]
        all_senses = self._sense_encoder.encode_senses([sense for target in targets for sense in target.candidates])
        senses_by_target = split_into(all_senses, [len(target.candidates) for target in targets])
        occurrences = self._sense_encoder.encode_occurrences([target.occurrence for target in targets])
        return list(map(_cosines_with_senses, occurrences, senses_by_target))

    def _context_relatedness(self, target: TargetWord) -> np.ndarray:
        """Give each sense the mean relatedness, by static vectors, of the sentence's words that suit it best.

        It is zero where there is an encoder, or no static embedding.
        """
        sentence, (start, end) = target.occurrence
        context_words = self._lemmatizer.content_words(f"{sentence[:start]} {sentence[end:]}")
        if self._static_relatedness is None or not context_words:
            return np.zeros(len(target.candidates))
        glosses = self._glosses_with_examples(target)
        # Relatedness is a standardised cosine, and is NaN for a word without a vector.
        relatedness = np.nan_to_num(self._static_relatedness.of_words(context_words, glosses))  # (words, senses)
        return np.sort(relatedness, axis=0)[-TELLING_WORDS:].mean(axis=0)

    def _glosses_with_examples(self, target: TargetWord) -> list[str]:
        synsets = [candidate.synset for candidate in target.candidates]
        return [" ".join([extended_gloss(synset, self._wordnet), *synset.examples]) for synset in synsets]


def _cosines_with_senses(occurrence: np.ndarray, senses: Sequence[np.ndarray]) -> list[EncoderCosines]:
    """Compare a word in its sentence with its senses. Each is given as three unit vectors, in shape (3, dimensions)."""
    mean_gloss = np.mean([sense[TEXT_VECTOR] for sense in senses], axis=0)
    return [
        EncoderCosines(
            inner_token=occurrence[INNER_TOKEN_VECTOR] @ sense[INNER_TOKEN_VECTOR],
            last_token=occurrence[LAST_TOKEN_VECTOR] @ sense[LAST_TOKEN_VECTOR],
            token_gloss=occurrence[LAST_TOKEN_VECTOR] @ sense[TEXT_VECTOR],
            sentence=occurrence[TEXT_VECTOR] @ sense[TEXT_VECTOR],
            gloss_centrality=mean_gloss @ sense[TEXT_VECTOR],
        )
        for sense in senses
    ]
