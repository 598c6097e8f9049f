"""Read two words that are to be compared in the senses that make them comparable.

Beside a keyboard a mouse is a device, though on its own it is an animal. An *item* is a word resolved to its sense, and
a word's *ordinary* sense is the one that it has on its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from more_itertools import flatten

from lexiscope.core.items import PHYSICAL_CATEGORIES, Disambiguation, Item, Synset
from lexiscope.language.english import English
from lexiscope.language.glosses import extended_gloss
from lexiscope.language.relatedness import GlossRelatedness
from lexiscope.queries.final_model import ResolvedUse
from lexiscope.queries.norms.concepts import COMMON_SENSES, alternatives_in
from lexiscope.queries.run import Run

# Kinship is the similarity of Wu and Palmer (1994), which runs from 0 to 1.
LEAST_KINSHIP = 0.7  # of two comparable senses
LEAST_GAIN_IN_KINSHIP = 0.2
# These are in standard deviations of the cosines of unrelated words.
LEAST_RELATEDNESS_OF_WORDS = 2.5
LEAST_GAIN_IN_RELATEDNESS = 1.0

Pair = tuple[ResolvedUse, ResolvedUse]


class SenseMatcher:
    """Gives a bare word another of its senses, where WordNet and an embedding agree that its partner calls for that."""

    def __init__(self, run: Run, language: English) -> None:
        self._language = language
        # A static embedding is preferred, since it relates a word to a definition without loading an encoder.
        embedder = min(run.resources.embeddings.values(), key=lambda each: (each.reads_sentences, -each.dimensions))
        self._relatedness = GlossRelatedness(embedder)

    @classmethod
    def of(cls, run: Run) -> "SenseMatcher | None":
        """Open a run's matcher, if it has senses and an embedding."""
        language = run.language
        if not (isinstance(language, English) and run.resources.embeddings):
            return None
        return run.opened_once((cls,), lambda: cls(run, language))

    def match(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Give each pair in its comparable senses. A word whose sense is changed gets a note that says so."""
        are_open = list(map(self._is_open, pairs))
        open_pairs = [pair for pair, is_open in zip(pairs, are_open, strict=True) if is_open]
        self._relatedness.embed_together([word.item.lemma for word in flatten(open_pairs)])
        return [self._matched(*pair) if is_open else pair for pair, is_open in zip(pairs, are_open, strict=True)]

    def suits(self, attribute: Item, word: Item, ordinary: Item) -> bool:
        """Tell whether an attribute leaves a word in a new sense: asked about its tail, a mouse is the animal."""
        if word.sense == ordinary.sense:
            return True
        return not self._gain_in_relatedness(attribute.word, word, ordinary) <= -LEAST_GAIN_IN_RELATEDNESS

    def _is_open(self, pair: Pair) -> bool:
        """Tell whether both words have senses, and those are too far apart to be compared."""
        first, second = (word.item for word in pair)
        if not (all(word.is_answerable for word in pair) and first.sense and second.sense):
            return False
        return first.lemma != second.lemma and self._kinship(first, second) < LEAST_KINSHIP

    def _matched(self, first: ResolvedUse, second: ResolvedUse) -> Pair:
        relatedness = self._relatedness.of_words([first.item.lemma], [second.item.lemma]).item()
        if not relatedness >= LEAST_RELATEDNESS_OF_WORDS:  # it is NaN for a word without a vector
            return first, second
        least_kinship = max(LEAST_KINSHIP, self._kinship(first.item, second.item) + LEAST_GAIN_IN_KINSHIP)
        readings = product(self._readings(first.item, second.item), self._readings(second.item, first.item))
        for one, other in readings:
            if self._kinship(one, other) >= least_kinship:
                return self._read_as(first, one, other), self._read_as(second, other, one)
        return first, second

    def _read_as(self, word: ResolvedUse, reading: Item, partner: Item) -> ResolvedUse:
        """Choose a reading for a word, so that what people said of its other senses no longer counts."""
        if word.item.is_chosen or not (reading.sense and word.item.sense):
            return word
        note = None if reading.sense == word.item.sense else _note(reading, reading.sense, word.item.sense, partner)
        item = self._narrowed(reading, partner) or replace(reading, is_chosen=True)
        return ResolvedUse(Disambiguation(item, [(reading.sense, 1.0)], note), note, is_answerable=True)

    def _narrowed(self, word: Item, partner: Item) -> Item | None:
        """Cue a sense of several things, such as keys "on a piano or computer", by one that its partner's gloss has."""
        shared = alternatives_in(word.sense).intersection(self._language.terms(partner.gloss_text))
        cued = self._language.item(f"{word.lemma} ({min(shared)})") if shared else None
        return cued if cued and cued.sense == word.sense else None

    def _readings(self, word: Item, partner: Item) -> Iterator[Item]:
        """Yield a word as it is and then, unless its sense was chosen, as each thing that its partner suggests."""
        yield word
        if word.is_chosen:
            return
        for candidate in self._language.inventory.candidates(word.lemma)[1:COMMON_SENSES]:
            sense = candidate.synset
            # A sense that is named after another word is mostly slang or jargon, as dog is for a pawl.
            is_named_after_word = sense.lemmas[0].replace("_", " ") == word.lemma
            if is_named_after_word and sense.category in PHYSICAL_CATEGORIES:
                reading = self._language.disambiguator.with_sense(word, candidate)
                if self._gain_in_relatedness(partner.lemma, reading, word) >= LEAST_GAIN_IN_RELATEDNESS:
                    yield reading

    def _gain_in_relatedness(self, other_word: str, reading: Item, ordinary: Item) -> float:
        """Measure how much nearer another word is to one sense's definition than to the ordinary one's, or give NaN."""
        senses = filter(None, (reading.sense, ordinary.sense))
        glosses = [extended_gloss(sense, self._language.wordnet) for sense in senses]
        to_reading, to_ordinary = self._relatedness.of_words([other_word], glosses)[0].tolist()
        return to_reading - to_ordinary

    def _kinship(self, first: Item, second: Item) -> float:
        """Measure how much of their ancestry two items' senses share."""
        if not (first.sense and second.sense):
            return 0
        one = {first.sense.name, *self._language.ancestors(first.sense)}
        other = {second.sense.name, *self._language.ancestors(second.sense)}
        return 2 * len(one & other) / (len(one) + len(other))


def _note(word: Item, sense: Synset, ordinary: Synset, partner: Item) -> str:
    return (
        f"Beside '{partner.text}', '{word.text}' is read as {sense.name}. "
        f"It may instead mean {ordinary.name} ({ordinary.gloss}). If so, give that name."
    )
