"""The shuffled control: an embedding whose vectors say nothing about their words."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from lexiscope.core.items import Item, Occurrence
from lexiscope.core.matrices import has_vector
from lexiscope.core.protocols import Embedder
from lexiscope.vectors.tables import VectorTable


class ShuffledEmbedder:
    """An `Embedder` that gives each thing a vector drawn at random from one table, and always the same one.

    It draws for the whole thing, after the real embedder has averaged its parts. To shuffle the parts would leave
    clues to meaning: two words with one hint would still be alike, and a phrase would still differ from a word.

    Args:
        real: The embedder to stand in for. What has no vector there has none here.
        pool: The vectors to draw from, whichever table the real vector is in.
    """

    reads_sentences = False

    def __init__(self, real: Embedder, pool: VectorTable) -> None:
        self.real = real
        self._pool = pool
        self._drawn: dict[str, np.ndarray] = {}

    @property
    def dimensions(self) -> int:
        return self.real.dimensions

    def embed_items(self, items: Sequence[Item]) -> np.ndarray:
        return self._replace(self.real.embed_items(items), [item.text for item in items])

    def embed_glosses(self, items: Sequence[Item]) -> np.ndarray:
        return self.embed_texts([item.gloss_text for item in items])

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        return self._replace(self.real.embed_words(words), words)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._replace(self.real.embed_texts(texts), texts)

    def embed_in_context(self, uses: Sequence[Occurrence]) -> np.ndarray:
        raise NotImplementedError

    def in_vocabulary(self, words: Iterable[str]) -> set[str]:
        return self.real.in_vocabulary(words)

    def _replace(self, real_vectors: np.ndarray, texts: Sequence[str]) -> np.ndarray:
        """Give a drawn vector in the place of each text's real one, both of shape (texts, dimensions)."""
        new_texts = [text for text in texts if text not in self._drawn]
        if new_texts:
            rows = np.array([self._random_row(text) for text in new_texts])
            self._drawn.update(zip(new_texts, self._pool.take(rows), strict=True))
        drawn = np.array([self._drawn[text] for text in texts]).reshape(real_vectors.shape)
        return np.where(has_vector(real_vectors)[:, None], drawn, real_vectors)

    def _random_row(self, text: str) -> int:
        return crc32(text.encode(errors="replace")) % len(self._pool.words)
