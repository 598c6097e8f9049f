"""The signals from which the fused model predicts a word's ratings.

Each signal is a matrix of shape (n_items, n_dimensions). The model takes two words to be alike in a signal when their
rows have a high cosine. A row of NaN means that the signal is missing for that word. An item is a word
resolved to its sense, and it is bare if no cue or sentence chose that sense (`is_chosen` is false). An embedding is
a static table of words, or an encoder of any text (`reads_sentences`). `language.senses` lists the WordNet senses of a
dictionary form (a lemma), first the one that people think of when they see the word alone.
"""

from collections.abc import Iterator, Sequence
from math import log1p

import numpy as np

from lexiscope.core.items import Item, Synset
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder, Language
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.ratings.data import text_shown_to_raters
from lexiscope.tasks.ratings.hashing import hashed_vectors
from lexiscope.vectors.senses import sense_vectors

Senses = Sequence[Synset]  # all those of one lemma

MAX_SENSES = 4  # of a bare word, whose definitions and synonyms are used
N_HASHED_COLUMNS = 128
SUFFIX_LENGTHS = (2, 3)
SUFFIX_WEIGHT = 0.5  # against 1 for the part of speech and for the WordNet category


def signals_of(items: Sequence[Item], resources: Resources) -> Iterator[Signal]:
    """Compute the items' signals, always in the same order."""
    language = resources.language
    has_wordnet = language.code == "en"
    senses = [language.senses(item.lemma) for item in items]
    synonyms = list(map(_synonyms_as_text, items, senses))
    for embedding, embedder in resources.embeddings.items():
        yield Signal(
            f"word:{embedding}",
            _word_vectors(embedder, items, language),
            means="The vector of the word, in the sense that is meant.",
        )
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
    yield Signal(
        "form",
        _form_vectors(items, senses, language),
        means="How common and how long the word is, how many senses it has, whether its usual sense is meant, and "
        "whether it is a phrase.",
    )
    yield Signal(
        "category",
        unit_rows(hashed_vectors(list(map(_category_labels, items)), N_HASHED_COLUMNS)),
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


def _form_vectors(items: Sequence[Item], senses: Sequence[Senses], language: Language) -> np.ndarray:
    """Encode each measure of a word as a point on a circle, so that two words' cosine falls as the measures differ."""
    angles = np.array(
        [_form_angles(item, len(its_senses), language) for item, its_senses in zip(items, senses, strict=True)]
    )
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def _form_angles(item: Item, sense_count: int, language: Language) -> list[float]:
    """Measure a word's form, in radians. The divisors set how much a difference in each measure counts."""
    log_frequency = language.stored_zipf(item.word)  # log10 of its frequency per billion words, or 0 if unknown
    log_length = log1p(len(item.word))
    log_sense_count = log1p(sense_count)
    has_unusual_sense = not item.is_ordinary  # it is not the sense that people think of first
    is_phrase = " " in item.word
    return [log_frequency / 2, log_length, log_sense_count / 3, has_unusual_sense / 2, is_phrase / 2]


def _category_labels(item: Item) -> dict[str, float]:
    """Return the word's part of speech, WordNet category and suffixes, each with its weight."""
    labels = {}
    if item.sense:
        labels[item.sense.pos] = 1.0  # n, v, a or r
        labels[item.sense.category] = 1.0  # such as noun.animal
    for length in SUFFIX_LENGTHS:
        labels[f"-{item.word[-length:]}"] = SUFFIX_WEIGHT
    return labels
