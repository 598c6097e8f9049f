"""The signals from which the fused model predicts a word's ratings.

Each signal is a matrix of shape (n_items, n_dimensions). The model takes two words to be alike in a signal when their
rows have a high cosine. A row of NaN means that the signal is missing for that word. An item is a word
resolved to its sense, and it is bare if no cue or sentence chose that sense (`is_chosen` is false). An embedding is
a static table of words, or an encoder of any text (`reads_sentences`). `language.senses` lists the WordNet senses of a
dictionary form (a lemma), first the one that people think of when they see the word alone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from lexiscope.core.items import Item, Synset
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder, Language
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.ratings.data import text_shown_to_raters
from lexiscope.tasks.ratings.hashing import hashed_vectors
from lexiscope.tasks.ratings.word_measures import form_angles, frequency_angles, on_circles, spread_angles
from lexiscope.vectors.senses import sense_vectors

Senses = Sequence[Synset]  # all those of one lemma

# These signals hold points on circles, whose cosines mean something only as they are, without centring.
MEASURE_SIGNALS = ("frequency", "spread", "form")
MAX_SENSES = 4  # of a bare word, whose definitions and synonyms are used
N_CATEGORY_COLUMNS = 128
N_SPELLING_COLUMNS = 256
SUFFIX_LENGTHS = (2, 3)
WORD_WEIGHT_AMONG_ASSOCIATES = 0.3  # against 1 for all of them
SUFFIX_WEIGHT = 0.5  # against 1 for the part of speech and for the WordNet category


def signals_of(items: Sequence[Item], resources: Resources) -> Iterator[Signal]:
    """Compute the items' signals, always in the same order."""
    language = resources.language
    has_wordnet = language.code == "en"
    senses = [language.senses(item.lemma) for item in items]
    synonyms = list(map(_synonyms_as_text, items, senses))
    associates = [_associates(item, resources) for item in items]
    for embedding, embedder in resources.embeddings.items():
        word_vectors = _word_vectors(embedder, items, language)
        yield Signal(f"word:{embedding}", word_vectors, means="The vector of the word, in the sense that is meant.")
        if has_wordnet:
            yield Signal(
                f"gloss:{embedding}",
                _gloss_vectors(embedder, items, senses),
                means="The vector of the word's definition. English only.",
            )
        if has_wordnet and not embedder.reads_sentences:
            yield Signal(
                f"synonyms:{embedding}",
                unit_rows(embedder.embed_texts(synonyms)),
                means="The vector of the word's synonyms. English only, and not for an encoder.",
            )
        if resources.sources and not embedder.reads_sentences:
            yield Signal(
                f"associates:{embedding}",
                _associate_vectors(embedder, items, associates, word_vectors),
                means="The vector of the words that it evokes or is evoked by, in a source of free associations. Not "
                "for an encoder.",
            )
    yield Signal(
        "frequency",
        on_circles([frequency_angles(item, language) for item in items]),
        means="How common the word is, alone and with its inflections, such as kicks, kicked and kicking.",
    )
    yield Signal(
        "spread",
        on_circles([spread_angles(item, len(words), language) for item, words in zip(items, associates, strict=True)]),
        means="How many senses the word has as a noun and as a verb, how often WordNet's corpus uses it, how many "
        "associates it has, how specific its sense is, and whether that is its usual one.",
    )
    yield Signal(
        "form",
        on_circles([form_angles(item, language) for item in items]),
        means="The word's length in letters and syllables, how rare its letters are, how common its stem or the halves "
        "of a compound are, and whether it is a phrase.",
    )
    yield Signal(
        "spelling",
        unit_rows(hashed_vectors([_spelling_labels(item.word) for item in items], N_SPELLING_COLUMNS)),
        means="The word's pairs of letters, its start and its ending, which stand for its sound and its affixes.",
    )
    yield Signal(
        "category",
        unit_rows(hashed_vectors(list(map(_category_labels, items)), N_CATEGORY_COLUMNS)),
        means="The word's part of speech, its WordNet category (such as animal or feeling) and its last letters.",
    )


def _word_vectors(embedder: Embedder, items: Sequence[Item], language: Language) -> np.ndarray:
    """Embed each word in its sense. A cued word also gets the vector of the text that raters saw: "bat (animal)"."""
    vectors = sense_vectors(embedder, items, language)  # unit vectors, with NaN for an unknown word
    # A hint is the cue in the brackets, or a synonym or hypernym that stands in for one.
    cued_texts = {row: text_shown_to_raters(item) for row, item in enumerate(items) if item.hint}
    if cued_texts:
        vectors[list(cued_texts)] += _unit_vectors(embedder, list(cued_texts.values()))
    return unit_rows(vectors)


def _gloss_vectors(embedder: Embedder, items: Sequence[Item], senses: Sequence[Senses]) -> np.ndarray:
    """Embed each word's definition.

    People who rate a bare word think of several senses, so its k-th sense's definition is added with the weight 1/k.
    That costs nothing with static vectors, but is too slow with an encoder.
    """
    vectors = unit_rows(embedder.embed_glosses(items))
    if embedder.reads_sentences:
        return vectors
    for rank in range(2, MAX_SENSES + 1):
        glosses = _glosses_of_bare_words(items, senses, rank)
        if glosses:
            vectors[list(glosses)] += _unit_vectors(embedder, list(glosses.values())) / rank
    return unit_rows(vectors)


def _glosses_of_bare_words(items: Sequence[Item], senses: Sequence[Senses], rank: int) -> dict[int, str]:
    """Return, by row, the definition of the sense at this rank (from 1) of each word whose sense was not chosen."""
    rows = [row for row, item in enumerate(items) if not item.is_chosen and len(senses[row]) >= rank]
    return {row: senses[row][rank - 1].gloss for row in rows}


def _unit_vectors(embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
    """Embed texts, with zeros for one that has no vector."""
    return np.nan_to_num(unit_rows(embedder.embed_texts(texts)))


def _synonyms_as_text(item: Item, senses: Senses) -> str:
    """Join the synonyms of the item's chosen sense, or of a bare word's first senses. Without any, give the word."""
    meant = [item.sense] if item.is_chosen and item.sense else senses[:MAX_SENSES]
    synonyms = dict.fromkeys(lemma.replace("_", " ") for sense in meant for lemma in sense.lemmas)
    return " ".join(synonyms) or item.word


def _associates(item: Item, resources: Resources) -> list[str]:
    """List what the sources of free associations link with a word, in any of its senses."""
    word = Item(item.lemma, word=item.lemma, lemma=item.lemma)
    return sorted({term for source in resources.sources.values() for term in source.terms(word)})


def _associate_vectors(
    embedder: Embedder, items: Sequence[Item], associates: Sequence[Sequence[str]], word_vectors: np.ndarray
) -> np.ndarray:
    """Embed each word's associates, with a little of the word, which stands in where there are none.

    People associate to a word's ordinary sense, so any other sense goes without them.
    """
    texts = [" ".join(words) if item.is_ordinary else "" for item, words in zip(items, associates, strict=True)]
    return unit_rows(_unit_vectors(embedder, texts) + WORD_WEIGHT_AMONG_ASSOCIATES * word_vectors)


def _spelling_labels(word: str) -> Counter[str]:
    """Count a word's pairs of letters, its first two and its last three. "<" and ">" mark its ends."""
    marked = f"<{word}>"
    pairs = map("".join, pairwise(marked))
    return Counter([*pairs, marked[:3], marked[-4:]])


def _category_labels(item: Item) -> dict[str, float]:
    """Return the word's part of speech, WordNet category and suffixes, each with its weight."""
    labels = {}
    if item.sense:
        labels[item.sense.pos] = 1.0  # n, v, a or r
        labels[item.sense.category] = 1.0  # such as noun.animal
    for length in SUFFIX_LENGTHS:
        labels[f"-{item.word[-length:]}"] = SUFFIX_WEIGHT
    return labels
