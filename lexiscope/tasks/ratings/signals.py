"""What the fused model knows of a word. Here a signal is a view: a row of numbers by which words are alike or not."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder, Language
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.ratings.data import as_shown
from lexiscope.vectors.meanings import meanings

CATEGORY_COLUMNS = 128
SENSES_BLENDED = 4


def signals_of(items: Sequence[Item], resources: Resources) -> Iterator[Signal]:
    language = resources.language
    synonyms = [_synonyms(item, language) for item in items]
    for name, embedder in resources.embeddings.items():
        yield Signal(f"word:{name}", _words(embedder, items, language), means="The vector of the word, in its sense.")
        if language.code == "en":
            yield Signal(f"gloss:{name}", _glosses(embedder, items, language), means="The vector of its definition.")
        if language.code == "en" and not embedder.reads_sentences:
            yield Signal(f"synonyms:{name}", unit_rows(embedder.texts(synonyms)), means="The vector of its synonyms.")
    yield Signal(
        "form", _forms(items, language), means="How common and how long the word is, and how many senses it has."
    )
    yield Signal("category", _categories(items), means="Its part of speech and WordNet category, and how it ends.")


def _words(embedder: Embedder, items: Sequence[Item], language: Language) -> np.ndarray:
    """A cued word is also read just as its raters saw it."""
    vectors = meanings(embedder, items, language)
    if cued := {row: as_shown(item) for row, item in enumerate(items) if item.hint}:
        vectors[list(cued)] += np.nan_to_num(unit_rows(embedder.texts(list(cued.values()))))
    return unit_rows(vectors)


def _glosses(embedder: Embedder, items: Sequence[Item], language: Language) -> np.ndarray:
    """People who rate a bare word think of several senses. With static vectors, blending those costs nothing."""
    vectors = unit_rows(embedder.glosses(items))
    if embedder.reads_sentences:
        return vectors
    for rank in range(1, SENSES_BLENDED):
        others = {
            row: senses[rank].gloss
            for row, item in enumerate(items)
            if not item.is_chosen and len(senses := language.senses(item.lemma)) > rank
        }
        if others:
            vectors[list(others)] += np.nan_to_num(unit_rows(embedder.texts(list(others.values())))) / (rank + 1)
    return unit_rows(vectors)


def _synonyms(item: Item, language: Language) -> str:
    senses = [item.sense] if item.is_chosen and item.sense else language.senses(item.lemma)[:SENSES_BLENDED]
    words = dict.fromkeys(lemma.replace("_", " ") for sense in senses for lemma in sense.lemmas)
    return " ".join(words) or item.word


def _forms(items: Sequence[Item], language: Language) -> np.ndarray:
    """Each number becomes a point on an arc, so that the cosine of two words falls as their numbers move apart."""
    numbers = [
        (
            language.zipf(item.word) / 2,
            np.log(len(item.word) + 1),
            np.log1p(len(language.senses(item.lemma))) / 3,
            (not item.is_ordinary) / 2,
            min(item.word.count(" "), 1) / 2,
        )
        for item in items
    ]
    return np.hstack([np.cos(numbers), np.sin(numbers)]).astype(np.float32)


def _categories(items: Sequence[Item]) -> np.ndarray:
    rows = np.zeros((len(items), CATEGORY_COLUMNS), np.float32)
    for row, item in zip(rows, items, strict=True):
        labels = {item.sense.pos: 1.0, item.sense.category: 1.0} if item.sense else {}
        for label, weight in (labels | {f"-{item.word[-2:]}": 0.5, f"-{item.word[-3:]}": 0.5}).items():
            row[crc32(label.encode(errors="replace")) % CATEGORY_COLUMNS] += weight
    return unit_rows(rows)
