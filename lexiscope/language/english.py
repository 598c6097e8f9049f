"""From what a data set or a user calls a thing to its word and its WordNet sense."""

import math
from functools import lru_cache

from lexiscope.core.items import PARTS_OF_SPEECH, PHYSICAL, SYNSET_NAME, Entry, Item, Synset
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import CUED_NAME, normalize

POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


class English:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.lemmatizer = Lemmatizer(wordnet)
        self._resolved = lru_cache(maxsize=2**16)(self._resolve)

    def item(self, text: str) -> Item:
        return self._resolved(text)

    def headword(self, word: str) -> str:
        return self.lemmatizer.headword(word)

    def term(self, word: str) -> str:
        return self.lemmatizer.term(word)

    def terms(self, text: str) -> list[str]:
        return self.lemmatizer.terms(text)

    def synset(self, name: str) -> Synset:
        return self.wordnet[name]

    def entries(self, word: str) -> list[Entry]:
        return list(self.wordnet.entries(word.replace(" ", "_")).values())

    def is_word(self, word: str) -> bool:
        return any(self.lemmatizer.forms(word, pos) for pos in PARTS_OF_SPEECH)

    def vocabulary(self) -> set[str]:
        return {word.replace("_", " ") for word in self.wordnet.spellings()}

    def _resolve(self, text: str) -> Item:
        word = normalize(text)
        if match := SYNSET_NAME.fullmatch(word):
            word, pos, number = match.groups()
            return Item(text, word, word, sense=self._numbered_sense(word, pos, int(number)), is_synset=True)
        cue = None
        if match := CUED_NAME.fullmatch(word):
            word, cue = match.groups()
        lemma = self.headword(word)
        return Item(text, word, lemma, cue, self._likeliest_sense(lemma, cue))

    def _numbered_sense(self, word: str, pos: str, number: int) -> Synset | None:
        spelling = word.replace(" ", "_")
        if synset := self.wordnet.synset(f"{spelling}.{pos}.{number:02d}"):
            return synset
        entry = self.wordnet.entries(spelling).get(pos.replace("s", "a"))
        return self.wordnet[entry.synsets[number - 1]] if entry and 0 < number <= len(entry.synsets) else None

    def senses(self, lemma: str) -> list[tuple[Synset, float]]:
        """Each sense with a prior that favours common senses, nouns and physical things."""
        found = []
        for pos in PARTS_OF_SPEECH:
            for entry in self.lemmatizer.forms(lemma, pos)[:1]:
                inflected = normalize(entry.word) != lemma
                for rank, (name, count) in enumerate(zip(entry.synsets, entry.counts, strict=True)):
                    synset = self.wordnet[name]
                    is_name = synset.is_instance or entry.word not in synset.lemmas
                    prior = math.log1p(count) - 0.2 * rank + 1.5 * (pos == "n") - 2 * is_name - 3 * inflected
                    # A synset's later lemmas are often slang: skunk for cannabis, mug for face.
                    prior += 1.5 * (synset.category in PHYSICAL) + 0.7 * (synset.lemmas[0] == entry.word)
                    # A banana is the fruit before it is the plant.
                    found.append((synset, prior - 0.5 * (synset.category == "noun.plant")))
        return found

    def _likeliest_sense(self, lemma: str, cue: str | None) -> Synset | None:
        scored = [(prior + 10 * self.cue_fit(lemma, sense, cue), sense) for sense, prior in self.senses(lemma)]
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def cue_fit(self, lemma: str, sense: Synset, cue: str | None) -> float:
        """From 0 to 1: how well a cue, such as the "baseball" of bat_(baseball), picks out a sense."""
        if cue is None:
            return 0.0
        wordnet, wanted = self.wordnet, set(self.lemmatizer.terms(cue))

        def mentioned_by(synset: Synset) -> bool:
            return not wanted.isdisjoint(self.lemmatizer.terms("; ".join([synset.gloss, *synset.lemmas])))

        compounds = [name for entry in self.lemmatizer.forms(f"{cue} {lemma}", "n") for name in entry.synsets]
        if any(sense.name in (name, *wordnet[name].hypernyms) for name in compounds):
            return 1.0
        above = {sense.name: 0, **wordnet.ancestors(sense.name)}
        distances = [steps for name, steps in above.items() if cue in map(normalize, wordnet[name].lemmas)]
        if distances or cue in (sense.category.partition(".")[2], POS_NAMES[sense.pos]):
            return 1.0 - 0.04 * min([*distances, 4])
        nearby = [*(name for name, steps in above.items() if steps <= 2), *sense.link_targets]
        return 0.7 if mentioned_by(sense) else 0.5 * any(mentioned_by(wordnet[name]) for name in nearby)
