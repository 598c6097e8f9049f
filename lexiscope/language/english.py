"""English: from what a data set or a user calls a thing to its word and its WordNet sense.

Every task and query chooses senses here. A sense's log-odds come from how ordinary it is, from the cue (`cues.py`) and
from the sentence (`contexts.py`), among the senses that the part of speech allows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import (
    PARTS_OF_SPEECH,
    PHYSICAL,
    POS_NAMES,
    SYNSET_NAME,
    Entry,
    InText,
    Item,
    Reading,
    Synset,
    Use,
)
from lexiscope.core.matrices import softmax
from lexiscope.core.protocols import Embedder
from lexiscope.language import offence
from lexiscope.language.candidates import Candidate, candidates_of, description
from lexiscope.language.contexts import ContextReader, Question
from lexiscope.language.cues import CueReader
from lexiscope.language.facts import FactWeigher
from lexiscope.language.lemmas import Lemmatizer, spelling
from lexiscope.language.likeness import BACKGROUND, Likeness
from lexiscope.language.sentences import find_word
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD, bare_word, normalize, word_and_cue

ENOUGH_PARAPHRASES = 3
SPELT_ALIKE = 0.75
LIST_OF_THINGS = 0.85
BEINGS = {"noun.person", "noun.location"}
POS_IN_CUES = {"noun": "n", "n": "n", "verb": "v", "v": "v", "adjective": "a", "adj": "a", "adverb": "r", "adv": "r"}


class Open(NamedTuple):
    """A use whose senses are still to be weighed."""

    item: Item
    candidates: list[Candidate]
    note: str | None = None
    is_found: bool = True


class English:
    code = "en"

    def __init__(
        self, wordnet: WordNet, embeddings: Sequence[Embedder] = (), lemmatizer: Lemmatizer | None = None
    ) -> None:
        self.wordnet = wordnet
        self.lemmatizer = lemmatizer or Lemmatizer(wordnet)
        # Of several, the first encoder and the static embedding with the most dimensions.
        encoder = next((own for own in embeddings if own.reads_sentences), None)
        static = max(
            (own for own in embeddings if not own.reads_sentences), key=lambda own: own.dimensions, default=None
        )
        likeness = [Likeness(own) for own in (static, encoder) if own]
        self.cues = CueReader(wordnet, self.lemmatizer, likeness)
        self.contexts = ContextReader(wordnet, self.lemmatizer, encoder, likeness[0] if static else None)
        self._facts = FactWeigher(wordnet, self.lemmatizer, next(iter(likeness), None))
        self._resolved = lru_cache(maxsize=2**16)(self._resolve)
        self.candidates = lru_cache(maxsize=2**14)(self._candidates)

    def reading_with(self, embeddings: Mapping[str, Embedder]) -> "English":
        return English(self.wordnet, [embeddings[name] for name in sorted(embeddings)], self.lemmatizer)

    def item(self, text: str) -> Item:
        return self._resolved(text)

    def _resolve(self, text: str) -> Item:
        word = spelling(text)
        if "(" in word or SYNSET_NAME.fullmatch(word):
            return self.read([Use(text)])[0].item
        lemma = self.headword(word)
        return Item(text, word, lemma, sense=next((own.sense for own in self.candidates(lemma)), None))

    def items(self, texts: Sequence[str]) -> list[Item]:
        """In a list of things, a level is a tool and a fly an insect."""
        items = list(map(self.item, texts))
        are_things = [item.sense.category in PHYSICAL for item in items if item.sense]
        return list(map(self._as_thing, items)) if sum(are_things) > LIST_OF_THINGS * len(are_things) else items

    def _as_thing(self, item: Item) -> Item:
        if item.is_chosen or item.sense is None or item.sense.category in PHYSICAL:
            return item
        things = (own for own in self.candidates(item.lemma) if own.sense.category in PHYSICAL and not own.is_name)
        thing = next(things, None)
        return (
            replace(item, sense=thing.sense, is_ordinary=False) if thing and item.sense.category not in BEINGS else item
        )

    def as_word(self, item: Item) -> Item:
        if item.is_synset and item.sense:
            word = replace(item, is_synset=False, cue=item.sense.name)
            item = replace(self._with_sense(word, Candidate(item.sense, item.lemma, 0, 0, 0)), cue=None)
        # The ordinary sense needs no pointing to, and the bare word has stored encodings.
        return (
            self.item(item.lemma)
            if item.is_ordinary and not item.hint and item.sense == self.item(item.lemma).sense
            else item.canonical
        )

    def paraphrases(self, item: Item) -> list[str]:
        words = [item.compound or item.word, *filter(None, [item.hint])]
        if item.sense:
            above = [self.wordnet[name].lemmas[0] for name in item.sense.hypernyms[:1]]
            words += map(normalize, [*item.sense.lemmas[:3], *above])
        # The word itself pulls towards its ordinary sense, so it goes once there are others to say this one.
        others = [word for word in dict.fromkeys(words) if word != item.word]
        return others if len(others) >= ENOUGH_PARAPHRASES else list(dict.fromkeys(words))

    def read(self, uses: Sequence[Use]) -> list[Reading]:
        opened = [self._open(use) for use in uses]
        questions = {
            place: Question(InText(own.item.sentence, own.item.span), own.candidates)
            for place, own in enumerate(opened)
            if own.item.sentence and own.item.span and len(own.candidates) > 1
        }
        by_sentence = dict(zip(questions, self.contexts.scores(list(questions.values())), strict=True))
        return [self._weigh(own, by_sentence.get(place)) for place, own in enumerate(opened)]

    def _open(self, use: Use) -> Open:
        name = spelling(use.text)
        if match := SYNSET_NAME.fullmatch(name):
            sense = self._numbered_sense(*match.groups())
            item = Item(use.text, match[1], match[1], sense=sense, is_synset=True, is_chosen=True)
            return Open(item, [Candidate(sense, item.lemma, 0, 0, 0)] if sense else [])
        word, cue = word_and_cue(name)
        hint, pos = _hint_and_pos(cue)
        item, pos = Item(use.text, word, self.headword(word), cue, hint=hint), use.pos or pos
        candidates, note = self.candidates(item.lemma), None
        if use.sentence:
            found = find_word(word, use, spelling, self.lemmatizer.all_forms)
            item, note = replace(item, sentence=found.sentence, span=found.span), found.note
            if found.span is None:
                return Open(item, [], note, is_found=False)
            candidates = self._as_written(word, spelling(found.sentence[slice(*found.span)]))
        elif pos or hint:
            candidates = self._as_written(word, word)
        if pos and candidates and not (candidates := [own for own in candidates if own.sense.pos == pos]):
            return Open(
                replace(item, is_chosen=True), [], f"WordNet has no {POS_NAMES[pos]} '{word}', so no sense was used."
            )
        if hint and pos in (None, "n"):
            candidates = [*candidates, *self.cues.compound_senses(item.lemma, hint, candidates)]
        return Open(item, candidates, note)

    def _weigh(self, opened: Open, by_sentence: np.ndarray | None) -> Reading:
        item, candidates, note, is_found = opened
        if not candidates:
            return Reading(replace(item, is_chosen=item.is_chosen or bool(item.hint)), [], note, is_found)
        scores = np.array([own.prior for own in candidates]) if by_sentence is None else by_sentence
        if item.hint:
            by_cue, fits = self.cues.scores(item.lemma, item.hint, candidates)
            if not fits and by_sentence is None:
                note = f"The cue '{item.hint}' fits none of WordNet's senses of '{item.word}', so no sense was used."
                return Reading(replace(item, is_chosen=True, is_ordinary=False), [], note)
            scores = by_cue if by_sentence is None else by_sentence + by_cue
        order, chances = np.argsort(-scores, kind="stable"), softmax(scores)
        senses = [(candidates[place].sense, float(chances[place])) for place in order]
        return Reading(item if item.is_synset else self._with_sense(item, candidates[order[0]]), senses, note)

    def _with_sense(self, item: Item, chosen: Candidate) -> Item:
        usual = self.item(item.word)
        if chosen.rank < 0:
            return replace(item, sense=chosen.sense, compound=chosen.lemma, is_chosen=True, is_ordinary=False)
        if chosen.lemma.replace("-", " ") != item.lemma.replace("-", " ") and (
            item.sentence or chosen.sense != usual.sense
        ):
            # A form such as "flew" is its verb's, and as ordinary as that sense is for the verb.
            usual = self.item(chosen.lemma)
            item = replace(item, word=chosen.lemma, lemma=chosen.lemma)
        is_ordinary = chosen.sense == usual.sense
        is_chosen = bool(item.cue or item.sentence or not is_ordinary)
        hint = item.hint or (None if is_ordinary else self._other_word_for(chosen))
        compound = None if is_ordinary or not item.hint else self.cues.compound_for(item.lemma, item.hint, chosen.sense)
        return replace(
            item, sense=chosen.sense, hint=hint, compound=compound, is_chosen=is_chosen, is_ordinary=is_ordinary
        )

    def _other_word_for(self, chosen: Candidate) -> str | None:
        """A word's vector knows a sense only through a cue, so a synonym or a hypernym stands in for one."""
        above = (lemma for name in chosen.sense.hypernyms[:1] for lemma in self.wordnet[name].lemmas)
        return next((word for word in map(normalize, [*above, *chosen.sense.lemmas]) if word != chosen.lemma), None)

    def _candidates(self, lemma: str) -> list[Candidate]:
        entries = [entry for pos in PARTS_OF_SPEECH for entry in self.lemmatizer.forms(lemma, pos)[:1]]
        return candidates_of(lemma, entries, self.wordnet)

    def _as_written(self, word: str, written: str) -> list[Candidate]:
        """The senses of every dictionary word that both the word asked about and its form in the sentence can be."""
        asked, possible = (
            [own for pos in PARTS_OF_SPEECH for own in self.lemmatizer.forms(text, pos)] for text in (word, written)
        )
        return candidates_of(self.headword(word), [own for own in asked if own in possible] or asked, self.wordnet)

    def _numbered_sense(self, word: str, pos: str, number: str) -> Synset | None:
        listed = word.replace(" ", "_")
        if synset := self.wordnet.synset(f"{listed}.{pos}.{int(number):02d}"):
            return synset
        entry = self.wordnet.entries(listed).get(pos.replace("s", "a"))
        return self.wordnet[entry.synsets[int(number) - 1]] if entry and 0 < int(number) <= len(entry.synsets) else None

    def fit(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        return self._facts.fit(item, terms, self.candidates(item.lemma))

    def texts_for(self, item: Item) -> set[str]:
        texts = {item.word, item.lemma, item.hint or item.word, item.gloss_text}
        if item.is_synset and item.sense:
            texts |= set(map(normalize, item.sense.lemmas))
        if not item.is_ordinary:
            texts |= set(self.paraphrases(item))
        if item.cue:
            # Other embeddings may choose another sense, so all are wanted.
            for own in self._open(Use(item.text)).candidates:
                other = self._with_sense(item, own)
                texts |= {description(own.sense, self.wordnet), other.gloss_text, *self.paraphrases(other)}
            texts |= set(BACKGROUND)
        return texts

    def spelling(self, text: str) -> str:
        return spelling(text)

    def family(self, text: str) -> str:
        term = self.term(self.headword(spelling(bare_word(text))).replace(" ", "_"))
        # Colour and color are synonyms that are spelt nearly alike.
        synonyms = {
            normalize(lemma) for own in self.candidates(term.replace("_", " "))[:1] for lemma in own.sense.lemmas
        }
        alike = [
            word
            for word in synonyms
            if word[0] == term[:1] and SequenceMatcher(None, word, term).ratio() >= SPELT_ALIKE
        ]
        return "".join(WORD.findall(min([term, *alike]))) or text

    def headword(self, word: str) -> str:
        return self.lemmatizer.headword(word)

    def term(self, word: str) -> str:
        return self.lemmatizer.term(word)

    def content_words(self, text: str) -> list[str]:
        return self.lemmatizer.content_words(text)

    def terms(self, text: str) -> list[str]:
        return self.lemmatizer.terms(text)

    def senses(self, lemma: str) -> list[Synset]:
        return [own.sense for own in self.candidates(lemma)]

    def synset(self, name: str) -> Synset:
        return self.wordnet[name]

    def ancestors(self, sense: Synset) -> list[str]:
        return list(self.wordnet.ancestors(sense.name))

    def opposites(self, item: Item) -> list[str]:
        if item.sense is None:
            return []
        # Huge has no antonym of its own, but is similar to large.
        heads = map(self.synset, item.sense.linked("SimilarTo") if ".s." in item.sense.name else ())
        names = [name for sense in (item.sense, *heads) for name in sense.linked("Antonym")]
        return [normalize(lemma) for name in names for lemma in self.wordnet[name].lemmas]

    def entries(self, word: str) -> list[Entry]:
        return list(self.wordnet.entries(word.replace(" ", "_")).values())

    def zipf(self, word: str) -> float:
        return max((entry.zipf for entry in self.entries(word)), default=0.0)

    def frequency(self, word: str) -> float:
        if listed := self.zipf(word):
            return listed
        from wordfreq import zipf_frequency

        return zipf_frequency(word, "en")

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        return offence.is_unwelcome(answer, asked, was_said)

    def is_word(self, word: str) -> bool:
        return any(self.lemmatizer.forms(word, pos) for pos in PARTS_OF_SPEECH)

    def vocabulary(self) -> set[str]:
        return {word.replace("_", " ") for word in self.wordnet.spellings()}


def _hint_and_pos(cue: str | None) -> tuple[str | None, str | None]:
    """`verb, football` gives both."""
    parts = [part.strip(" .") for part in (cue or "").replace(";", ",").replace(":", ",").split(",")]
    named = [part.removeprefix("as ").removeprefix("a ").removeprefix("an ").removeprefix("the ") for part in parts]
    pos = next((POS_IN_CUES[name] for name in named if name in POS_IN_CUES), None)
    hint = ", ".join(part for part, name in zip(parts, named, strict=True) if part and name not in POS_IN_CUES)
    return hint or None, pos or ("v" if hint.startswith("to ") else None)
