"""An embedding as a results folder holds it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec

from lexiscope.cache.entries import Cache
from lexiscope.core.files import reading, to_json
from lexiscope.core.hardware import Precision, precision
from lexiscope.core.protocols import Embedder, Language
from lexiscope.vectors.embedders import StaticEmbedder, embedder_of
from lexiscope.vectors.encoder import Encoder, EncoderRecord
from lexiscope.vectors.synset_words import open_synset_words
from lexiscope.vectors.tables import StoredTable
from lexiscope.vectors.writing import VectorBlock, write_vectors

ENCODER_KEY = "encoder"  # in a table's Parquet metadata


@dataclass(frozen=True)
class EmbeddingFiles:
    """The tables of one embedding."""

    vectors: Path  # a static embedding's table, or an encoder's vectors for the everyday vocabulary
    synset_words: Path
    encodings: list[Path] = field(default_factory=list)  # an encoder's vectors for the rest of some data sets

    def open_tables(self) -> list[StoredTable]:
        """Open `vectors`, and then each of `encodings`."""
        return [StoredTable(path) for path in (self.vectors, *self.encodings)]


def encoder_of(table: StoredTable) -> EncoderRecord | None:
    """Return the encoder that made a table, or None if the table is a static embedding."""
    with reading(table.path):
        return msgspec.json.decode(table.metadata.get(ENCODER_KEY.encode(), b"null"), type=EncoderRecord | None)


def precision_of(files: EmbeddingFiles) -> Precision | None:
    """Return the precision in which this machine encodes an embedding's new texts, or None for a static embedding."""
    return precision() if encoder_of(StoredTable(files.vectors)) else None


def vocabulary_of(table: StoredTable) -> list[str]:
    """Return a static embedding's words. An encoder has no vocabulary, whatever texts it has been asked for."""
    return [] if encoder_of(table) else table.words.to_pylist()


def open_embedding(
    files: EmbeddingFiles, language: Language, cache: Cache, *, model_folder: str | None = None
) -> Embedder:
    """Open a stored embedding, without loading any model.

    Args:
        files: Its tables.
        language: The language of its words.
        cache: Where an encoder keeps its vectors for texts that the tables lack.
        model_folder: Where the config has a local encoder, which may have moved since it made the files.
    """
    tables = files.open_tables()
    record = encoder_of(tables[0])
    if record is None:
        return StaticEmbedder(tables[0], language, partial(open_synset_words, files.synset_words))
    record = replace(record, folder=model_folder or record.folder)
    return embedder_of(Encoder(record, cache, stored=tables[0]), tables)


def write_encodings(
    texts: Iterable[str], encoder: EncoderRecord | None, cache: Cache, output: Path, ahead: Collection[str] = ()
) -> None:
    """Write a table of texts and their vectors, in this machine's precision. Without an encoder, it is empty.

    If the encoder has to be loaded for that, the texts in `ahead` are encoded too, and are left in the cache.
    """
    sorted_texts = sorted(texts)
    blocks: list[VectorBlock] = []
    if encoder and sorted_texts:
        encoder = replace(encoder, precision=precision())
        blocks.append((sorted_texts, Encoder(encoder, cache)(sorted_texts, ahead)))
    write_vectors(blocks, output, {ENCODER_KEY: to_json(encoder).decode()})
