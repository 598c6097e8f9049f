"""Which words of a vocabulary stand for each synset, inflected forms included."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from lexiscope.core.items import PARTS_OF_SPEECH
from lexiscope.core.store import KeyedTable, write_rows
from lexiscope.language.wordnet import WordNet

SCHEMA = pa.schema({"synset": pa.string(), "word": pa.string()})


def write_synset_words(vocabulary: Iterable[str], wordnet: WordNet | None, output: Path) -> None:
    """A word is listed once for each of its base forms that reaches the synset."""
    rows = [
        (synset, word)
        for word in sorted({word.lower() for word in vocabulary})
        for pos in PARTS_OF_SPEECH
        for entry in (wordnet.base_forms(word, pos) if wordnet else ())
        for synset in entry.synsets
    ]
    write_rows(rows, SCHEMA, output)


def open_synset_words(path: Path) -> KeyedTable[str]:
    return KeyedTable(path, lambda _synset, word: word)
