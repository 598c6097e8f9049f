"""Turn a block of a corpus into the lines that skip-gram is trained on.

A word's *contexts* are what its vector learns to predict. Window contexts are the words around it, so a training line
is just a run of words. Dependency contexts are the words that it is grammatically linked to, each with the link's name
(Levy and Goldberg 2014). A training line is then one word, followed by some of its contexts.
"""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex
from more_itertools import sliced

from lexiscope.corpora.parses import NO_HEAD, Parse

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*")  # unlike \w in `re`, this keeps accents and vowel signs
INVERSE = "-1"  # marks the context that a word's head gives it
CONTEXTS_PER_LINE = 32  # few, or a common word would be fitted to one block at a time
FORMS_REMEMBERED = 2**16
# Stanford's and spaCy's English parses hang a noun under its preposition. Universal Dependencies do the reverse.
OBJECT_OF_PREPOSITION = "pobj"
PREPOSITION_OF_NOUN = "case"
MODIFYING_NOUNS = ("nmod", "obl")
POSSESSOR = "nmod:poss"


def words_in(text: str) -> list[str]:
    """Split a text into lower-case words, at anything but letters, digits and underscores."""
    return WORD.findall(unicodedata.normalize("NFC", text).lower())


def window_lines(paragraphs: Iterable[str]) -> list[str]:
    """Give each paragraph as its words, with spaces between them."""
    lines = (" ".join(words_in(paragraph)) for paragraph in paragraphs)
    return [line for line in lines if line]


def dependency_lines(parses: Iterable[Parse]) -> list[str]:
    """Gather each word's contexts on lines that start with the word. gensim's cost for a line is that of many pairs."""
    contexts_by_word = defaultdict(list)
    for parse in parses:
        for word, context in dependency_contexts(parse):
            contexts_by_word[word].append(context)
    lines = [
        " ".join([word, *some_contexts])
        for word, contexts in contexts_by_word.items()
        for some_contexts in sliced(contexts, CONTEXTS_PER_LINE)
    ]
    random.Random(0).shuffle(lines)
    return lines


def dependency_contexts(parse: Parse) -> Iterator[tuple[str, str]]:
    """Yield each word with each of its contexts: its dependents and its head, with the relation. Marks have none.

    In "scientist discovers star with telescope", *discovers* has scientist/nsubj, star/dobj and telescope/prep_with,
    and *telescope* has discovers/prep_with-1.
    """
    words = [_as_one_word(token.form) for token in parse]
    for dependent, (head, relation) in _collapsed_links(parse, words).items():
        if words[dependent] and words[head]:
            yield words[head], f"{words[dependent]}/{relation}"
            yield words[dependent], f"{words[head]}/{relation}{INVERSE}"


def _collapsed_links(parse: Parse, words: list[str]) -> dict[int, tuple[int, str]]:
    """Give each dependent's head and relation. A preposition is no longer a word, but the name of its noun's link."""
    links = {position: (token.head, token.relation) for position, token in enumerate(parse) if token.head != NO_HEAD}
    for noun, preposition, modified in _prepositional_phrases(parse):
        if modified != NO_HEAD:
            links[noun] = (modified, f"prep_{words[preposition]}")
            links.pop(preposition, None)
    return links


def _prepositional_phrases(parse: Parse) -> Iterator[tuple[int, int, int]]:
    """Yield the positions of a phrase's noun, of its preposition, and of the word that it modifies."""
    for position, token in enumerate(parse):
        if token.head == NO_HEAD:
            continue
        head = parse[token.head]
        if token.relation == OBJECT_OF_PREPOSITION:
            yield position, token.head, head.head
        elif token.relation == PREPOSITION_OF_NOUN and _is_modifying_noun(head.relation):
            yield token.head, position, head.head


def _is_modifying_noun(relation: str) -> bool:
    return relation.startswith(MODIFYING_NOUNS) and relation != POSSESSOR


@lru_cache(maxsize=FORMS_REMEMBERED)
def _as_one_word(form: str) -> str:
    """Spell a parser's token as a word of the vocabulary, or as nothing if it is a mark."""
    return "_".join(words_in(form))
