"""English, as tasks and queries see it: the `Language` protocol, answered from WordNet.

An `Item` is a `text` such as `Bats (baseball)`, resolved to its `word` (bats), `lemma` (bat), `cue` (baseball) and
`sense`. That is a WordNet synset, whose `lemmas` are its synonyms, or None if WordNet has no sense for it.

- `is_ordinary`: the item has its word's ordinary sense, the one that people think of when they see the word alone.
- `is_chosen`: a cue, a sentence, a part of speech or a synset's name said which sense is meant.
- `is_synset`: the text is a synset's name, such as `bat.n.01`.
- `hint`: words that point to the sense. They are the cue, or a hypernym or synonym that stands in for one.
- `compound`: one word for the word and its hint together, such as fingernail for `nail (finger)`.

A candidate is one sense (`synset`) that a lemma may have, and the inventory lists them the likeliest first. A term is
the lemma of a content word.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from lexiscope.core.items import (
    PARTS_OF_SPEECH,
    PHYSICAL_CATEGORIES,
    Disambiguation,
    Item,
    Synset,
    WordNetEntry,
    WordUse,
)
from lexiscope.core.protocols import Embedder
from lexiscope.language import offence
from lexiscope.language.compounds import CompoundFinder
from lexiscope.language.contexts import ContextScorer
from lexiscope.language.cues import CuedTarget, CueScorer
from lexiscope.language.disambiguation import Disambiguator
from lexiscope.language.facts import FactWeigher
from lexiscope.language.glosses import extended_gloss
from lexiscope.language.grammar import WordOrder
from lexiscope.language.inventory import CandidateSense, SenseInventory
from lexiscope.language.lemmas import Lemmatizer, spelling
from lexiscope.language.meanings import Meanings
from lexiscope.language.overlaps import LinkedTerms, OverlapCounter
from lexiscope.language.relatedness import BACKGROUND_WORDS, GlossRelatedness
from lexiscope.language.sense_vectors import SenseEncoder
from lexiscope.language.usage_similarity import UsageComparer
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD_PATTERN, bare_word, normalize

LIST_OF_THINGS_SHARE = 0.85  # a list with more than this share of physical things is taken to be a list of things
PEOPLE_AND_PLACES = {"noun.person", "noun.location"}  # WordNet's categories that keep their sense in such a list
MOST_SYNONYMS_IN_PARAPHRASE = 3
ENOUGH_PARAPHRASES = 3  # to say a sense without the word itself
VARIANT_SPELLING_RATIO = 0.75  # the least share of matching letters in two spellings of one word


class English:
    """The English language, with WordNet's senses.

    Args:
        wordnet: The dictionary.
        embeddings: Those that may help to choose senses. The first sentence encoder is used, and the static embedding
            with the most dimensions. Without any, WordNet alone decides.
        lemmatizer: One to share, for the sake of its caches.
        linked_terms: Gives the terms that knowledge sources link to a word, which help to read its sentence.
    """

    code = "en"

    def __init__(
        self,
        wordnet: WordNet,
        embeddings: Sequence[Embedder] = (),
        lemmatizer: Lemmatizer | None = None,
        linked_terms: LinkedTerms | None = None,
    ) -> None:
        lemmatizer = lemmatizer or Lemmatizer(wordnet)
        inventory = SenseInventory(wordnet, lemmatizer)
        meanings = Meanings(wordnet, lemmatizer, inventory)
        compounds = CompoundFinder(wordnet, lemmatizer)  # of nouns such as baseball bat, which settle a sense

        encoder = _first_encoder(embeddings)
        static = _widest_static_embedding(embeddings)
        sense_encoder = SenseEncoder(encoder, lemmatizer) if encoder else None
        static_relatedness = GlossRelatedness(static) if static else None
        encoder_relatedness = GlossRelatedness(encoder) if encoder else None
        # Each measures, in its embedding, how close a word is to the definition of a sense.
        relatedness_measures = [measure for measure in (static_relatedness, encoder_relatedness) if measure]

        cue_scorer = CueScorer(wordnet, lemmatizer, compounds, relatedness_measures)
        word_order = WordOrder(wordnet, lemmatizer)
        overlaps = OverlapCounter(wordnet, lemmatizer, linked_terms)
        context_scorer = ContextScorer(
            wordnet, lemmatizer, compounds, word_order, overlaps, sense_encoder, static_relatedness
        )
        self.wordnet = wordnet
        self.lemmatizer = lemmatizer
        self.inventory = inventory
        self.disambiguator = Disambiguator(
            wordnet, lemmatizer, inventory, compounds, meanings, cue_scorer, context_scorer
        )
        self.usages = UsageComparer(sense_encoder)
        self.meanings = meanings
        self._embeddings = embeddings
        self._linked_terms = linked_terms
        self._fact_weigher = FactWeigher(wordnet, lemmatizer, inventory, static_relatedness or encoder_relatedness)

    def with_embeddings(self, embeddings: Mapping[str, Embedder]) -> "English":
        """Make the same language with embeddings, taken in the order of their names, to help it choose senses."""
        ordered = [embeddings[name] for name in sorted(embeddings)]
        return English(self.wordnet, ordered, self.lemmatizer, self._linked_terms)

    def with_knowledge(self, linked_terms: LinkedTerms) -> "English":
        """Make the same language with the terms that knowledge sources link to a word, to help it read sentences."""
        return English(self.wordnet, self._embeddings, self.lemmatizer, linked_terms)

    def item(self, text: str) -> Item:
        """Resolve a word, a word with a cue, or a synset's name to its lemma and sense."""
        return self.disambiguator.item(text)

    def items(self, texts: Sequence[str]) -> list[Item]:
        """Resolve a data set's texts together: in a list of physical things, a level is a tool and a fly an insect."""
        items = [self.item(text) for text in texts]
        # A sense's category is WordNet's broad class for it. noun.animal, noun.artifact and noun.food are physical.
        is_physical = [item.sense.category in PHYSICAL_CATEGORIES for item in items if item.sense]
        if sum(is_physical) > LIST_OF_THINGS_SHARE * len(is_physical):
            return [self._as_physical_thing(item) for item in items]
        return items

    def _as_physical_thing(self, item: Item) -> Item:
        """Give a bare word its likeliest physical sense, unless it is a thing, a person or a place already."""
        if item.is_chosen or item.sense is None or item.sense.category in PHYSICAL_CATEGORIES | PEOPLE_AND_PLACES:
            return item
        for candidate in self.inventory.candidates(item.lemma):
            if candidate.synset.category in PHYSICAL_CATEGORIES and not candidate.is_proper_name:
                return replace(item, sense=candidate.synset, is_ordinary=False)
        return item

    def disambiguate(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Disambiguate words, each perhaps with a sentence and a part of speech. A bare word has its ordinary sense."""
        return self.disambiguator.disambiguate(uses)

    def weigh_senses(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Disambiguate words, and give the probability of every sense even of a bare word."""
        return self.disambiguator.weigh_senses(uses)

    def as_word(self, item: Item) -> Item:
        """Reduce an item to a word in a sense, without its sentence or spelling. A synset's name becomes a word too."""
        if item.is_user_defined:
            return replace(item, is_synset=False).canonical
        if item.is_synset and item.sense:
            word_item = replace(item, is_synset=False)
            # This works out `is_ordinary` and `hint`, as if the word had been disambiguated to that sense.
            word_in_sense = self.disambiguator.with_sense(word_item, CandidateSense(item.sense, item.lemma))
            item = replace(word_in_sense, is_chosen=True)
        # The ordinary sense needs no pointing to, and the bare word has stored encodings.
        if item.is_ordinary and not item.hint and item.sense == self.item(item.lemma).sense:
            return self.item(item.lemma)
        return item.canonical  # the same sense, with the lemma as its word, a standard text and no sentence

    def paraphrases(self, item: Item) -> list[str]:
        """List words that together mean what an item does: its compound or word, hint, synonyms and first hypernym."""
        if item.sense and item.is_user_defined:
            return self._paraphrases_of_definition(item, item.sense.gloss)
        if item.sense is None and item.hint:  # the cue fits no sense, so the word's own vector would mislead
            return [item.hint, f"{item.word} ({item.hint})"]
        words = [item.compound or item.word]
        if item.hint:
            words.append(item.hint)
        if item.sense:
            words += [normalize(lemma) for lemma in item.sense.lemmas[:MOST_SYNONYMS_IN_PARAPHRASE]]
            words += [normalize(self.wordnet[name].lemmas[0]) for name in item.sense.hypernyms[:1]]
        distinct_words = list(dict.fromkeys(words))
        # The word itself pulls towards its ordinary sense, so it goes once there are enough others to say this one.
        other_words = [word for word in distinct_words if word != item.word]
        return other_words if len(other_words) >= ENOUGH_PARAPHRASES else distinct_words

    def _paraphrases_of_definition(self, item: Item, definition: str) -> list[str]:
        """List a definition's words, its genus once more, and the word itself unless that has other senses."""
        words = self.content_words(definition)
        if item.hint:
            words.append(item.hint)
        if not (words and self.senses(item.lemma)):
            words.append(item.word)
        return words

    def fact_probabilities(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        """Estimate how likely it is that each term, said of the item's word, is said of the item's sense."""
        return self._fact_weigher.probabilities(item, terms)

    def texts_to_encode_for(self, item: Item) -> set[str]:
        """Collect every text that an encoder will be asked for about an item, so that all can be encoded beforehand."""
        texts = self._texts_in_sense(item)
        if item.cue:
            texts.update(self._texts_for_choosing_sense(item))
        return texts

    def texts_to_weigh_facts_of(self, item: Item) -> set[str]:
        """Collect what `fact_probabilities` will ask an encoder for, apart from everyday words."""
        if item.is_ordinary and not item.is_chosen:
            return set()  # all that is said of a bare word counts
        return {*BACKGROUND_WORDS, *(extended_gloss(sense, self.wordnet) for sense in self.senses(item.lemma))}

    def _texts_in_sense(self, item: Item) -> set[str]:
        """Collect the texts whose vectors stand for an item in the sense that it has."""
        texts = {item.word, item.lemma, item.hint or item.word, item.gloss_text}
        if item.hint:
            texts.add(f"{item.word} ({item.hint})")
        if item.is_synset and item.sense:
            texts.update(normalize(lemma) for lemma in item.sense.lemmas)
        if not item.is_ordinary:
            texts.update(self.paraphrases(item))
        return texts

    def _texts_for_choosing_sense(self, item: Item) -> set[str]:
        """Collect what a cue is compared with, and the texts of every item that some embeddings may then make of it."""
        senseless, candidates, *_ = self.disambiguator.parser.parse(WordUse(item.text))
        if not (senseless.hint and candidates):
            return set()
        texts = set(BACKGROUND_WORDS)  # unrelated everyday words, which set the scale of a cue's cosines
        texts |= self._texts_in_sense(replace(senseless, is_ordinary=False))  # as the cue may fit no sense
        for candidate in self.disambiguator.cue_scorer.shortlist(
            CuedTarget(senseless.lemma, senseless.hint, candidates)
        ):
            texts.add(extended_gloss(candidate.synset, self.wordnet))
            texts |= self._texts_in_sense(self.disambiguator.with_sense(senseless, candidate))
        return texts

    def spelling(self, text: str) -> str:
        """Spell a text as WordNet does, in lower case and without accents."""
        return spelling(text)

    def family_key(self, text: str) -> str:
        """Give a key that all senses, inflections and spellings of a word share, such as colours and color (paint)."""
        word_without_cue = spelling(bare_word(text))
        headword = self.headword(word_without_cue)
        term = self.term(headword.replace(" ", "_"))
        first_spelling = min(self._earlier_spellings(term), default=term)
        letters_and_digits = "".join(WORD_PATTERN.findall(first_spelling))
        return letters_and_digits or text

    def _earlier_spellings(self, word: str) -> list[str]:
        """List a word's ordinary synonyms that are spelt nearly as it is, and sort before it: color, for colour."""
        sense = self.inventory.ordinary_sense(word.replace("_", " "))
        if sense is None:
            return []
        synonyms = [normalize(lemma) for lemma in sense.lemmas]
        return [synonym for synonym in synonyms if synonym < word and _is_spelt_alike(synonym, word)]

    def headword(self, word: str) -> str:
        """Give the singular of a noun, unless the plural is a word in its own right."""
        return self.lemmatizer.headword(word)

    def term(self, word: str) -> str:
        """Give the lemma by which a word is matched with evidence: flies, flying and fly share one."""
        return self.lemmatizer.term(word)

    def content_words(self, text: str) -> list[str]:
        """List a text's words, in order, without the stop words."""
        return self.lemmatizer.content_words(text)

    def terms(self, text: str) -> list[str]:
        """List the distinct lemmas of the content words that a text asserts, leaving out what it negates."""
        return self.lemmatizer.terms(text)

    def senses(self, lemma: str) -> list[Synset]:
        """List a lemma's senses in all parts of speech, the ordinary one first."""
        return [candidate.synset for candidate in self.inventory.candidates(lemma)]

    def synset(self, name: str) -> Synset:
        """Look up a name such as bat.n.01, raising KeyError if WordNet lacks it."""
        return self.wordnet[name]

    def ancestors(self, sense: Synset) -> list[str]:
        """Name all the synsets that a sense is a kind of, the nearest first."""
        if sense.is_user_defined:
            return [name for hypernym in sense.hypernyms for name in (hypernym, *self.wordnet.ancestors(hypernym))]
        return list(self.wordnet.ancestors(sense.name))

    def are_related(self, first: Item, second: Item) -> bool:
        """Tell whether two items are one word in the same sense, or in senses that are shades of one meaning."""
        if first.lemma != second.lemma:
            return False
        if first.sense is None or second.sense is None:
            return first.key == second.key
        if first.is_user_defined or second.is_user_defined:
            return first.sense == second.sense
        return self.meanings.are_related(first.lemma, first.sense.name, second.sense.name)

    def antonyms(self, item: Item) -> list[str]:
        """List the lemmas of the antonyms of an item's sense.

        A satellite adjective such as huge has no antonym of its own, and takes those of its head adjective, large.
        """
        if item.sense is None:
            return []
        senses = [item.sense]
        is_satellite = ".s." in item.sense.name
        if is_satellite:  # its SimilarTo link leads to its head
            senses += [self.wordnet[name] for name in item.sense.linked("SimilarTo")]
        antonyms = [self.wordnet[name] for sense in senses for name in sense.linked("Antonym")]
        return [normalize(lemma) for antonym in antonyms for lemma in antonym.lemmas]

    def entries(self, word: str) -> list[WordNetEntry]:
        """List WordNet's entries for this very spelling, one for each part of speech."""
        return list(self.wordnet.entries(word.replace(" ", "_")).values())

    def stored_zipf(self, word: str) -> float:
        """Give the Zipf frequency (log10 per billion words) that is stored with a dictionary word, or 0 for others."""
        return max((entry.zipf for entry in self.entries(word)), default=0.0)

    def zipf_frequency(self, word: str) -> float:
        """Give the Zipf frequency of any form. One that WordNet lacks is looked up in wordfreq, which loads slowly."""
        if stored_zipf := self.stored_zipf(word):
            return stored_zipf
        from wordfreq import zipf_frequency

        return zipf_frequency(word, "en")

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        """Tell whether to withhold an answer as offensive. `was_said` is whether people gave it in a data set."""
        return offence.is_unwelcome(answer, asked, was_said=was_said)

    def is_word(self, word: str) -> bool:
        """Tell whether a word is one of WordNet's, or an inflected form of one."""
        return any(self.lemmatizer.lemma_entries(word, pos) for pos in PARTS_OF_SPEECH)

    def vocabulary(self) -> set[str]:
        """Collect all the words and phrases that WordNet lists."""
        return {word.replace("_", " ") for word in self.wordnet.spellings()}


def _first_encoder(embeddings: Sequence[Embedder]) -> Embedder | None:
    """Pick the first embedding that can encode a word where it stands in a sentence."""
    return next((embedding for embedding in embeddings if embedding.reads_sentences), None)


def _widest_static_embedding(embeddings: Sequence[Embedder]) -> Embedder | None:
    """Pick the embedding with the most dimensions, of those that give a word the same vector in every sentence."""
    static_embeddings = [embedding for embedding in embeddings if not embedding.reads_sentences]
    return max(static_embeddings, key=lambda embedding: embedding.dimensions, default=None)


def _is_spelt_alike(synonym: str, word: str) -> bool:
    """Tell whether two words have the same first letter, and most of the others."""
    return synonym[:1] == word[:1] and SequenceMatcher(None, synonym, word).ratio() >= VARIANT_SPELLING_RATIO
