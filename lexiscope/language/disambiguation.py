"""Word-sense disambiguation: choose the WordNet sense that a user or a data set means.

A use is a word as a user gave it, perhaps with a sentence. Parsing it gives an `Ambiguity`: an `item` that has yet to
get its sense, the `candidates` for that sense, and any `note` for the user. A candidate is a `synset`, with the
dictionary word that has it (`lemma`) and its log-odds for the word alone (`prior`).

Each candidate gets a log-odds from its prior, the word's cue and the word's sentence, and a softmax turns these into
probabilities. A `Disambiguation` holds the item, the senses with their probabilities, and the note. The likeliest sense
is recorded in the `Item`, with these fields:

- `text`, `word` and `lemma`: what was typed, its word, and that word's dictionary form: `Bats (animal)`, bats, bat.
- `is_ordinary`: the word has the sense that it would have on its own.
- `is_chosen`: a cue, a sentence, a part of speech or a synset's name said which sense is meant.
- `hint`: words that point to the sense. They are the cue, as in `bat (baseball)`, or a word that stands in for one.
- `compound`: a compound of the word and its hint that has the sense, such as fingernail.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lexiscope.core.items import SYNSET_NAME, Disambiguation, Item, Synset, WordUse
from lexiscope.core.matrices import softmax
from lexiscope.language.ambiguity import Ambiguity, UseParser
from lexiscope.language.compounds import CompoundFinder
from lexiscope.language.contexts import ContextScorer, TargetWord
from lexiscope.language.cues import CuedTarget, CueScorer, CueScores
from lexiscope.language.definitions import DefinitionReader
from lexiscope.language.inventory import CandidateSense, SenseInventory, same_apart_from_hyphens
from lexiscope.language.lemmas import Lemmatizer, spelling
from lexiscope.language.meanings import Meanings
from lexiscope.language.sentences import occurrence_of
from lexiscope.language.wordnet import WORDS_CACHED, WordNet
from lexiscope.language.words import normalize

CLOSE_CHOICE_RATIO = 0.05  # an unrelated meaning that is this likely, beside the chosen one, is named in a note


class Disambiguator:
    """Chooses senses for every task and query. `item` is cached."""

    def __init__(
        self,
        wordnet: WordNet,
        lemmatizer: Lemmatizer,
        inventory: SenseInventory,
        compounds: CompoundFinder,
        meanings: Meanings,
        cue_scorer: CueScorer,
        context_scorer: ContextScorer,
    ) -> None:
        self._wordnet = wordnet
        self._lemmatizer = lemmatizer
        self._inventory = inventory
        self._compounds = compounds
        self._meanings = meanings
        self._definitions = DefinitionReader(lemmatizer, inventory)
        self.parser = UseParser(lemmatizer, inventory, compounds)
        self.cue_scorer = cue_scorer
        self.context_scorer = context_scorer
        self.item = lru_cache(maxsize=WORDS_CACHED)(self._item)

    def disambiguate(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Disambiguate words as users gave them. A bare word has its ordinary sense, so its others are not read."""
        with_clues = [use for use in uses if not _is_bare(use)]
        weighed = dict(zip(with_clues, self.weigh_senses(with_clues), strict=True))
        return [weighed.get(use) or self._in_ordinary_sense(use.text) for use in uses]

    def weigh_senses(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Give every sense of each word its probability. All their sentences and cues are embedded together."""
        undefined = [use for use in uses if not use.definition]
        weighed = dict(zip(undefined, self._weigh_wordnet_senses(undefined), strict=True))
        return [weighed.get(use) or self._in_defined_sense(use) for use in uses]

    def _in_defined_sense(self, use: WordUse) -> Disambiguation:
        ambiguity = self.parser.parse(use._replace(pos=None))
        item = self._definitions.define(ambiguity.item, use.definition or "", use.pos)
        senses = [(item.sense, 1.0)] if item.sense and ambiguity.is_in_sentence else []
        return Disambiguation(item, senses, ambiguity.note, ambiguity.is_in_sentence)

    def _weigh_wordnet_senses(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        ambiguities = [self.parser.parse(use) for use in uses]
        in_sentences = {}
        with_cues = {}
        for index, (item, candidates, *_) in enumerate(ambiguities):
            occurrence = occurrence_of(item)  # None unless the word was found in a sentence
            if occurrence and len(candidates) > 1:
                in_sentences[index] = TargetWord(occurrence, candidates)
            if item.hint and candidates:
                with_cues[index] = CuedTarget(item.lemma, item.hint, candidates)
        by_sentence = dict(zip(in_sentences, self.context_scorer.scores(list(in_sentences.values())), strict=True))
        by_cue = dict(zip(with_cues, self.cue_scorer.scores(list(with_cues.values())), strict=True))
        return [
            self._resolve(ambiguity, by_sentence.get(index), by_cue.get(index))
            for index, ambiguity in enumerate(ambiguities)
        ]

    def with_sense(self, item: Item, chosen: CandidateSense) -> Item:
        """Record a sense in an item, with the fields that follow from it."""
        if chosen.is_compound:  # the sense is not the word's, but a compound's: blackboard, for board (black)
            return replace(item, sense=chosen.synset, compound=chosen.lemma, is_chosen=True, is_ordinary=False)
        if self._is_form_of_another_lemma(item, chosen):
            item = replace(item, word=chosen.lemma, lemma=chosen.lemma)
        ordinary_sense = self.item(item.word).sense
        if chosen.synset == ordinary_sense:
            is_chosen = bool(item.cue or item.sentence)
            return replace(item, sense=chosen.synset, compound=None, is_chosen=is_chosen, is_ordinary=True)
        compound = self._compounds.word_for_sense(item.lemma, item.hint, chosen.synset) if item.hint else None
        hint = item.hint or self._stand_in_hint(chosen)
        return replace(item, sense=chosen.synset, hint=hint, compound=compound, is_chosen=True, is_ordinary=False)

    def _item(self, text: str) -> Item:
        """Disambiguate a text that has no sentence. A bare word needs no scoring, as it has its ordinary sense."""
        if not _is_bare(WordUse(text)):
            (disambiguation,) = self.weigh_senses([WordUse(text)])
            return disambiguation.item
        word = spelling(text)  # in lower case and without accents
        lemma = self._lemmatizer.headword(word)  # the singular, if it is a plural noun
        return Item(text, word, lemma, sense=self._inventory.ordinary_sense(lemma))

    def _in_ordinary_sense(self, bare_word: str) -> Disambiguation:
        item = self.item(bare_word)
        return Disambiguation(item, senses=[(item.sense, 1.0)] if item.sense else [])

    def _resolve(
        self, ambiguity: Ambiguity, context_log_odds: np.ndarray | None, cue_scores: CueScores | None
    ) -> Disambiguation:
        """Combine the evidence on one word's senses, and choose among them.

        Args:
            ambiguity: The word and its candidate senses.
            context_log_odds: What its sentence gives each candidate, or None if no sentence was scored.
            cue_scores: What its cue gives them, or None if it has no cue.
        """
        item = ambiguity.item
        if not ambiguity.candidates:
            senseless_item = replace(item, is_chosen=item.is_chosen or bool(item.hint))
            return Disambiguation(senseless_item, [], ambiguity.note, ambiguity.is_in_sentence)
        if cue_scores is not None:
            return self._resolve_with_cue(ambiguity, cue_scores, context_log_odds)
        if context_log_odds is not None:
            return self._rank_senses(ambiguity, context_log_odds)
        priors = np.array([candidate.prior for candidate in ambiguity.candidates])
        return self._rank_senses(ambiguity, priors)

    def _resolve_with_cue(
        self, ambiguity: Ambiguity, cue_scores: CueScores, context_log_odds: np.ndarray | None
    ) -> Disambiguation:
        """Choose a cued word's sense. If the cue fits none and there is no sentence to go by, the word gets none."""
        item = ambiguity.item
        if context_log_odds is not None:
            return self._rank_senses(ambiguity, context_log_odds + cue_scores.log_odds)
        if cue_scores.fits_any_sense:  # the evidence for some sense, apart from its prior, reaches a threshold
            return self._rank_senses(ambiguity, cue_scores.log_odds)
        note = f"The cue '{item.hint}' fits none of WordNet's senses of '{item.word}', so the answer rests on the cue."
        return Disambiguation(replace(item, is_chosen=True, is_ordinary=False), [], note)

    def _rank_senses(self, ambiguity: Ambiguity, log_odds: np.ndarray) -> Disambiguation:
        """Rank the candidate senses by their log-odds, and give the item the likeliest."""
        candidates = ambiguity.candidates
        probabilities = softmax(log_odds)
        ranking = np.argsort(-log_odds, kind="stable")
        senses = [(candidates[index].synset, float(probabilities[index])) for index in ranking]
        item = ambiguity.item
        if not item.is_synset:  # an item such as bat.n.05 has its sense already
            item = self.with_sense(item, candidates[ranking[0]])
        notes = [ambiguity.note] if ambiguity.note else []
        was_asked_to_choose = ambiguity.item.sentence or ambiguity.item.hint
        if was_asked_to_choose and (rival := self._close_rival(item.lemma, senses)):
            notes.append(f"'{item.word}' may instead mean {rival.name} ({rival.gloss}). If so, give that name.")
        return Disambiguation(item, senses, " ".join(notes) or None)

    def _close_rival(self, lemma: str, senses: Sequence[tuple[Synset, float]]) -> Synset | None:
        """Find a likely sense that is unrelated to the first. A meaning has the probability of all its senses."""
        (chosen, highest_probability), *others = senses
        if 1 - highest_probability < CLOSE_CHOICE_RATIO * highest_probability:
            return None

        def probability_of_meaning(sense: Synset, among: Sequence[tuple[Synset, float]]) -> float:
            return sum(probability for other, probability in among if self._are_related(lemma, sense, other))

        unrelated = [
            (sense, probability) for sense, probability in others if not self._are_related(lemma, chosen, sense)
        ]
        least_probability = CLOSE_CHOICE_RATIO * probability_of_meaning(chosen, senses)
        rivals = (sense for sense, _ in unrelated if probability_of_meaning(sense, unrelated) >= least_probability)
        return next(rivals, None)

    def _are_related(self, lemma: str, first: Synset, second: Synset) -> bool:
        return self._meanings.are_related(lemma, first.name, second.name)

    def _is_form_of_another_lemma(self, item: Item, chosen: CandidateSense) -> bool:
        """Tell whether the item should become the chosen sense's lemma, as flew becomes fly in "the birds flew".

        Without a sentence, a word in the sense that it has on its own is left as it is.
        """
        if same_apart_from_hyphens(chosen.lemma, item.lemma):
            return False
        return bool(item.sentence) or chosen.synset != self.item(item.word).sense

    def _stand_in_hint(self, chosen: CandidateSense) -> str | None:
        """Pick a hypernym, or else a synonym, to serve as a cue: a word's vector knows a sense only through one."""
        synset = chosen.synset
        hypernym_lemmas = self._wordnet[synset.hypernyms[0]].lemmas if synset.hypernyms else []
        for lemma in (*hypernym_lemmas, *synset.lemmas):
            if normalize(lemma) != chosen.lemma:
                return normalize(lemma)
        return None


def _is_bare(use: WordUse) -> bool:
    """Tell whether nothing points to a word's sense: no sentence, part of speech, definition, cue or sense number."""
    if use.sentence or use.pos or use.definition:
        return False
    if use.text.isascii() and use.text.isalpha():  # nearly every word of a long list
        return True
    word = spelling(use.text)
    return not ("(" in word or SYNSET_NAME.fullmatch(word))
