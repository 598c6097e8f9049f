"""Score a word's senses by its cue, such as the "baseball" of bat (baseball).

The score is a weighted sum of features. The overlap features follow Lesk (1986), extended to the glosses of related
synsets as by Banerjee and Pedersen (2003). A "term" is the lemma of a content word.

A candidate is one sense (`synset`) that the word may have, with its log-odds before the cue is read (`prior`). A
synset's `lemmas` are its synonyms, and its gloss is its definition. `WordNet.ancestors` maps the name of each synset
above one to its distance in links, which is 1 for a direct hypernym.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from more_itertools import flatten

from lexiscope.core.items import Synset
from lexiscope.language.compounds import CompoundFinder
from lexiscope.language.cue_weights import (
    DICTIONARY_THRESHOLD,
    DICTIONARY_WEIGHTS,
    EMBEDDING_THRESHOLD,
    EMBEDDING_WEIGHTS,
    LEAST_SHARE_BEYOND_WORD,
    PRIOR,
    RELATEDNESS,
    CueFeatures,
)
from lexiscope.language.glosses import extended_gloss
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.relatedness import GlossRelatedness
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import normalize

UNFITTING_MARGIN = 1.0  # in log-odds: how far a sense that the cue does not fit is kept behind one that it does

# Embedding a gloss is the costly step, so only a shortlist of the senses is compared with the cue in that way.
TELLING_EVIDENCE = 3.0  # by DICTIONARY_WEIGHTS. Once a sense has this much, those with none at all drop out.
LONGEST_SHORTLIST = 12

HEADED_COMPOUND_VALUE = 2.0  # a compound that ends in the word, such as greeting card, all but settles the sense
OTHER_COMPOUND_VALUE = 1.0
SIBLING_VALUE = 0.5  # of the hypernym feature: WordNet's crane is no machine, but both are devices
HYPERNYM_DECAY = 0.1  # what the hypernym feature loses with each link beyond the first
FARTHEST_DISTANCE = 5  # in links; a hypernym that is farther away counts as if it were this far
CATEGORY_DISTANCE = 3  # a synset's category, such as animal, counts as a hypernym this far away
NEAR_DISTANCE = 2  # parents and grandparents
MOST_LINKED_SYNSETS = 20
SENSES_CACHED = 256  # enough for the cues of one word, which mostly follow each other


class CuedTarget(NamedTuple):
    """A word to disambiguate by its cue, with its senses, the highest prior first. It has at least one."""

    lemma: str
    cue: str
    candidates: Sequence[CandidateSense]


class CueScores(NamedTuple):
    """How well a cue suits each candidate sense."""

    log_odds: np.ndarray  # (candidates,)
    fits_any_sense: bool


class CueScorer:
    """Scores senses by a cue, with WordNet and any number of embeddings."""

    def __init__(
        self,
        wordnet: WordNet,
        lemmatizer: Lemmatizer,
        compounds: CompoundFinder,
        relatedness_measures: Sequence[GlossRelatedness],
    ) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._compounds = compounds
        self._relatedness_measures = relatedness_measures
        self._related_terms = lru_cache(maxsize=SENSES_CACHED)(self._read_related_terms)

    def scores(self, words: Sequence[CuedTarget]) -> list[CueScores]:
        """Give each word's candidate senses their log-odds, prior included, in the light of its cue."""
        scores = []
        for word, features in zip(words, self.features(words), strict=True):
            log_odds, fits_any_sense = _score_senses(features)
            is_dictionary_silent = not any(CueFeatures(*row).dictionary_total() for row in features)
            if fits_any_sense and is_dictionary_silent:
                fits_any_sense = self._fits_beyond_word(word, word.candidates[int(log_odds.argmax())].synset)
            scores.append(CueScores(log_odds, fits_any_sense))
        return scores

    def _fits_beyond_word(self, word: CuedTarget, sense: Synset) -> bool:
        """Tell whether a cue goes with a sense, and not merely with its word.

        Computing is close to every gloss of cloud, since each has that word, though WordNet lacks the sense that is
        meant. A cue that is explained in the same terms as the sense does fit, as cup does for mug.
        """
        glosses = [extended_gloss(sense, self._wordnet)]
        (relatedness,) = self._mean_relatedness(word.cue, glosses)
        (beyond_word,) = self._mean_relatedness(word.cue, glosses, apart_from=word.lemma)
        if beyond_word >= LEAST_SHARE_BEYOND_WORD * relatedness:
            return True
        sense_terms = [*self._terms([sense.gloss, *sense.lemmas]), *self._related_terms(sense.name)]
        return not self._defining_terms(word.cue).isdisjoint(sense_terms)

    def _defining_terms(self, cue: str) -> set[str]:
        """Collect the terms of the first senses of a cue's words: those of their glosses, and their near hypernyms."""
        entries = flatten(self._wordnet.entries(word).values() for word in self._lemmatizer.terms(cue))
        senses = [self._wordnet[entry.synsets[0]] for entry in entries if entry.synsets]
        broader = [self._wordnet[name] for sense in senses for name in self._near_hypernyms(sense)]
        return set(self._terms([*(sense.gloss for sense in senses), *flatten(kind.lemmas for kind in broader)]))

    def shortlist(self, word: CuedTarget) -> list[CandidateSense]:
        """List the senses that a cue may choose, whatever the embeddings."""
        return list(compress(word.candidates, _is_shortlisted(self._dictionary_features(word))))

    def features(self, words: Sequence[CuedTarget]) -> list[np.ndarray]:
        """Compute what each word's cue says for its senses. All their texts are embedded at once, for speed.

        Returns:
            For each word, an array of shape (candidates, features), whose columns are the fields of `CueFeatures`.
        """
        features_by_word = [self._dictionary_features(word) for word in words]
        shortlists = [_is_shortlisted(features) for features in features_by_word]
        glosses_by_word = [
            [extended_gloss(candidate.synset, self._wordnet) for candidate in compress(word.candidates, shortlist)]
            for word, shortlist in zip(words, shortlists, strict=True)
        ]
        cues_and_lemmas = flatten((word.cue, word.lemma) for word in words)
        texts = [*cues_and_lemmas, *flatten(glosses_by_word)]
        for measure in self._relatedness_measures:
            measure.embed_together(texts)
        for word, features, shortlist, glosses in zip(
            words, features_by_word, shortlists, glosses_by_word, strict=True
        ):
            features[shortlist, RELATEDNESS] = self._mean_relatedness(word.cue, glosses)
        return features_by_word

    def _dictionary_features(self, word: CuedTarget) -> np.ndarray:
        """Compute the features that need only WordNet, in shape (candidates, features). The relatedness is left 0."""
        lemma, cue, candidates = word
        compound_values = self._compound_values(lemma, cue)
        cue_terms = set(self._lemmatizer.terms(cue)) - {self._lemmatizer.term(lemma)}
        singular_cue = self._lemmatizer.headword(cue)
        cue_forms = {cue, singular_cue, *cue_terms}
        cue_hypernyms = self._direct_hypernyms(cue)
        rows = []
        for candidate in candidates:
            synset = candidate.synset
            row = CueFeatures(
                compound=compound_values.get(synset.name, 0.0),
                synonym=_has_lemma_among(cue_forms, synset),
                hypernym=self._hypernym_value(synset, cue_forms, cue_hypernyms),
                gloss_overlap=_overlap(cue_terms, self._terms([synset.gloss, *synset.lemmas])),
                related_overlap=_overlap(cue_terms, self._related_terms(synset.name)),
                relatedness=0.0,
                prior=candidate.prior,
            )
            rows.append(row)
        return np.array(rows, float)

    def _compound_values(self, lemma: str, cue: str) -> dict[str, float]:
        """Give the compound feature, by synset name, of the senses that a compound of the lemma and cue supports.

        Card and greeting make greeting card, whose head (last part) is the lemma. A compound supports its own sense
        and those that it is directly a kind of.
        """
        values: dict[str, float] = {}
        for compound in self._compounds.with_cue(lemma, cue):
            value = HEADED_COMPOUND_VALUE if compound.has_head(lemma) else OTHER_COMPOUND_VALUE
            values.update(dict.fromkeys(compound.supported_senses, value))
        return values

    def _mean_relatedness(self, cue: str, glosses: Sequence[str], apart_from: str | None = None) -> np.ndarray:
        """Average the cue's relatedness to each gloss over the embeddings that have the cue. NaN if none has."""
        # Each has shape (glosses,): the cue's cosines with the glosses, in standard deviations of unrelated words'.
        by_embedding = [measure.of_phrase(cue, glosses, apart_from) for measure in self._relatedness_measures]
        usable = [relatedness for relatedness in by_embedding if not np.isnan(relatedness).any()]
        if not usable:
            return np.full(len(glosses), np.nan)
        return np.mean(usable, axis=0)

    def _direct_hypernyms(self, noun: str) -> set[str]:
        """Name the synsets that a noun, in its first sense, is directly a kind of."""
        entry = self._lemmatizer.first_entry(noun, "n")
        if entry is None:
            return set()
        first_sense = self._wordnet[entry.synsets[0]]
        return set(first_sense.hypernyms)

    def _hypernym_value(self, synset: Synset, cue_forms: set[str], cue_hypernyms: set[str]) -> float:
        """Rate, from 0 to 1, how directly the cue names what a sense is a kind of.

        Args:
            synset: The sense.
            cue_forms: The cue as it was written, its singular, and each of its terms.
            cue_hypernyms: The names of the synsets that the cue is itself directly a kind of.
        """
        distances = [
            distance
            for name, distance in self._wordnet.ancestors(synset.name).items()
            if _has_lemma_among(cue_forms, self._wordnet[name])
        ]
        category_word = synset.category.partition(".")[2]  # the "animal" of noun.animal
        if category_word in cue_forms:
            distances.append(CATEGORY_DISTANCE)
        if distances:
            nearest = min(*distances, FARTHEST_DISTANCE)
            return 1 - HYPERNYM_DECAY * (nearest - 1)
        if not cue_hypernyms.isdisjoint(self._near_hypernyms(synset)):
            return SIBLING_VALUE
        return 0.0

    def _near_hypernyms(self, synset: Synset) -> list[str]:
        """Name the synsets that are just above one in WordNet's hierarchy."""
        ancestors = self._wordnet.ancestors(synset.name)
        return [name for name, distance in ancestors.items() if distance <= NEAR_DISTANCE]

    def _read_related_terms(self, synset_name: str) -> list[str]:
        """List the terms of a synset's examples, and of the glosses and lemmas of its near hypernyms and its links."""
        synset = self._wordnet[synset_name]
        texts = list(synset.examples)
        for name in (*self._near_hypernyms(synset), *synset.link_targets[:MOST_LINKED_SYNSETS]):
            related = self._wordnet[name]
            texts += [related.gloss, *related.lemmas]
        return self._terms(texts)

    def _terms(self, texts: Sequence[str]) -> list[str]:
        return self._lemmatizer.terms("; ".join(texts))


def _overlap(cue_terms: set[str], terms: Sequence[str]) -> float:
    """Give the share of the cue's terms that are among some others."""
    if not cue_terms:
        return 0.0
    return len(cue_terms.intersection(terms)) / len(cue_terms)


def _has_lemma_among(words: set[str], synset: Synset) -> bool:
    return any(normalize(lemma) in words for lemma in synset.lemmas)


def _is_shortlisted(features: np.ndarray) -> np.ndarray:
    """Mark the senses that WordNet leaves in the running, from their features, of shape (candidates, features)."""
    weighted = np.nan_to_num(features) * DICTIONARY_WEIGHTS
    log_odds = weighted.sum(axis=1)
    evidence = log_odds - weighted[:, PRIOR]
    is_possible = (evidence > 0) | (evidence.max() < TELLING_EVIDENCE)
    is_possible[0] = True  # the sense that the word has on its own
    best_first = np.argsort(-np.where(is_possible, log_odds, -np.inf), kind="stable")
    is_possible[best_first[LONGEST_SHORTLIST:]] = False
    return is_possible


def _score_senses(features: np.ndarray) -> CueScores:
    """Weigh one word's features, of shape (candidates, features), by whether any embedding has its cue."""
    if np.isnan(features).any():
        return _weigh_features(np.nan_to_num(features), DICTIONARY_WEIGHTS, DICTIONARY_THRESHOLD)
    return _weigh_features(features, EMBEDDING_WEIGHTS, EMBEDDING_THRESHOLD)


def _weigh_features(features: np.ndarray, weights: CueFeatures, threshold: float) -> CueScores:
    """Turn the candidate senses' features into log-odds.

    Args:
        features: An array of shape (candidates, features), without NaN.
        weights: The weight of each column.
        threshold: What a sense must score, apart from its prior, for the cue to fit it.
    """
    weighted = [CueFeatures(*row) for row in features * weights]
    dictionary_evidence = np.array([row.dictionary_total() for row in weighted])
    cue_evidence = dictionary_evidence + np.array([row.relatedness for row in weighted])
    log_odds = cue_evidence + np.array([row.prior for row in weighted])
    fits = cue_evidence >= threshold
    # However common a sense is, it cannot come before one that the cue fits and the dictionary supports.
    is_confirmed = fits & (dictionary_evidence > 0)
    if is_confirmed.any():
        ceiling = log_odds[is_confirmed].max() - UNFITTING_MARGIN
        log_odds = np.where(fits, log_odds, np.minimum(log_odds, ceiling))
    # If the likeliest sense is defined by the cue, an embedding alone cannot overturn it: palm (hand) is no verb.
    if fits[0] and CueFeatures(*features[0]).gloss_overlap == 1:
        is_outranked = dictionary_evidence <= dictionary_evidence[0]
        is_outranked[0] = False
        log_odds = np.where(is_outranked, np.minimum(log_odds, log_odds[0] - UNFITTING_MARGIN), log_odds)
    is_shortlisted = _is_shortlisted(features)
    log_odds = np.where(
        is_shortlisted, log_odds, np.minimum(log_odds, log_odds[is_shortlisted].max() - UNFITTING_MARGIN)
    )
    return CueScores(log_odds, fits_any_sense=bool(fits.any()))
