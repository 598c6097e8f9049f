"""What models, scoring and queries may ask of a language, an embedding and a data set.

Each is an extension point: any class that has these members will do, without inheriting from anything. An *item* is
a word resolved to its sense (core/items.py).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from lexiscope.core.items import Disambiguation, Item, Occurrence, Synset, WordNetEntry, WordUse


class Language(Protocol):
    """A language's words and senses: the one place where a text becomes an `Item`.

    A language without a dictionary takes words as they are spelt. Its items have no sense, and the methods that ask
    about senses give empty lists.

    Attributes:
        code: The config's `language`, such as `en`.
    """

    code: str

    # From texts to items

    def with_embeddings(self, embeddings: Mapping[str, "Embedder"]) -> "Language":
        """Return the same language, with some embeddings, by name, to help it choose senses."""

    def with_knowledge(self, linked_terms: Callable[[Item], Iterable[str]]) -> "Language":
        """Return the same language, with the terms that knowledge sources link to a word, to help it read sentences."""

    def item(self, text: str) -> Item:
        """Resolve a text by itself: a word, a phrase, a word with a cue as in `bat (animal)`, or a synset's name."""

    def items(self, texts: Sequence[str]) -> list[Item]:
        """Resolve a data set's texts, in order, each in the light of the rest: among things, a fly is an insect."""

    def disambiguate(self, uses: Sequence[WordUse]) -> list[Disambiguation]:
        """Resolve words that may come with a sentence, a part of speech or a definition.

        Returns:
            For each use, in order, its item and the probability of each sense. A word that comes with nothing to choose
            by has just its ordinary sense.
        """

    def as_word(self, item: Item) -> Item:
        """Return the item without its sentence or its spelling. A synset becomes a word in that sense."""

    # The forms of words

    def spelling(self, text: str) -> str:
        """Return one form for all the ways to type a word, such as with capitals or underscores."""

    def headword(self, word: str) -> str:
        """Return the form under which a dictionary lists a normalised word: `goose`, for `geese`."""

    def family_key(self, text: str) -> str:
        """Return a key that all senses, forms and spellings of a word share, so that they are held out together."""

    def term(self, word: str) -> str:
        """Return a word's term, the form by which evidence is matched: `flies`, `flying` and `fly` share one."""

    def terms(self, text: str) -> list[str]:
        """Return the distinct terms that a text, such as a property, asserts."""

    def content_words(self, text: str) -> list[str]:
        """Return the normalised words that carry a text's meaning, in order. A static embedding averages these."""

    # Senses

    def senses(self, lemma: str) -> list[Synset]:
        """Return a dictionary form's senses, first the one that people think of when they see the word alone."""

    def synset(self, name: str) -> Synset:
        """Return the sense with a name such as `bat.n.01`, which came from this language."""

    def ancestors(self, sense: Synset) -> Iterable[str]:
        """Return the names of all the senses that a sense is a kind of, however far above it."""

    def are_related(self, first: Item, second: Item) -> bool:
        """Tell whether two items are one word in one meaning: in the same sense, or in senses that are shades of it.

        A bat for baseball and one for cricket are related. The animal is unrelated to both.
        """

    def antonyms(self, item: Item) -> list[str]:
        """Return the antonyms of an item's sense, as normalised words."""

    def paraphrases(self, item: Item) -> list[str]:
        """Return at least one word. Together they mean what the item does, so their vectors can stand for its sense."""

    def fact_probabilities(self, item: Item, terms: Sequence[str]) -> np.ndarray:
        """Weigh some things that a source says of an item's word by whether they are said of its sense.

        Args:
            item: A word in one sense, such as the bat that is an animal.
            terms: What is said of the word in any sense, such as `wing` and `wood`.

        Returns:
            Weights from 0 to 1, of shape (terms,). All are 1 if the language cannot tell.
        """

    def texts_to_encode_for(self, item: Item) -> set[str]:
        """Return every text that an encoder will be asked for about an item, so that a run can store their vectors."""

    def texts_to_weigh_facts_of(self, item: Item) -> set[str]:
        """Return the further texts that `fact_probabilities` will ask an encoder for, apart from everyday words."""

    # The dictionary

    def entries(self, word: str) -> list[WordNetEntry]:
        """Return the dictionary's entries for this very spelling, one for each part of speech."""

    def is_word(self, word: str) -> bool:
        """Tell whether a normalised text is a word of the language in any of its forms, and not a typing error."""

    def vocabulary(self) -> Iterable[str]:
        """Return the words of the dictionary, with spaces in phrases."""

    def stored_zipf(self, word: str) -> float:
        """Return the log10 of a dictionary form's frequency per billion words, or 0 if it is unknown. It is quick."""

    def zipf_frequency(self, word: str) -> float:
        """Return the same as `stored_zipf`, for any form of a word. It may have to load a frequency list."""

    def is_unwelcome(self, answer: Item, asked: Item, was_said: bool) -> bool:
        """Tell whether to leave an answer out, unless the user has asked for offensive ones.

        Args:
            answer: A word that a query is about to give.
            asked: The word that the query is about.
            was_said: Whether people gave this answer in a data set, as opposed to a model guessing it.
        """


class Embedder(Protocol):
    """An embedding: a static table of words, or an encoder of any text.

    Its methods give float32 arrays, with a row for each thing asked, in order. A row of NaN means that there is no
    vector. Rows are not scaled to unit length, unless a method says so.
    """

    @property
    def dimensions(self) -> int:
        """The length of a vector."""

    @property
    def reads_sentences(self) -> bool:
        """Whether `embed_in_context` may be called."""

    def embed_items(self, items: Sequence[Item]) -> np.ndarray:
        """Embed items. A synset gets the mean of its words, and a word is averaged with its `hint`, if it has one.

        Returns:
            A matrix (items, dimensions).
        """

    def embed_glosses(self, items: Sequence[Item]) -> np.ndarray:
        """Embed the definitions of items' senses, which are their `gloss_text`.

        Returns:
            A matrix (items, dimensions).
        """

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        """Embed words or short phrases, in any spelling. A static embedding may fall back on a word's lemma or parts.

        Returns:
            A matrix (words, dimensions).
        """

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Embed whole texts. A static embedding averages their content words.

        Returns:
            A matrix (texts, dimensions).
        """

    def embed_in_context(self, uses: Sequence[Occurrence]) -> np.ndarray:
        """Embed words where they stand in their texts.

        Returns:
            An array (uses, 3, hidden size) of unit vectors: the word's in the inner layers, the word's in the last
            layer, and the whole text's. They are comparable only with each other. The size need not be `dimensions`.
        """

    def in_vocabulary(self, words: Iterable[str]) -> set[str]:
        """Return those of some normalised words that are in the vocabulary.

        An encoder has no vocabulary, since it embeds any typing error too, and returns none.
        """


class Dataset(Protocol):
    """A task's labelled data, as far as the code that all tasks share needs to know it."""

    @property
    def items(self) -> Sequence[Item]:
        """The things that the labels are about."""

    def claims(self) -> Iterable[tuple[Item, str]]:
        """Yield what the labels say, as pairs of an item and a text, such as a concept and one of its properties.

        A knowledge source that says too many of the same things is a copy of the data, and is kept from its models.
        """

    def texts(self, language: Language) -> set[str]:
        """Return every text that its models will ask an encoder for, so that a run can store their vectors."""
