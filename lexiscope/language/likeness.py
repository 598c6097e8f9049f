"""How well words suit senses, by an embedding, on one scale whatever the embedding."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.matrices import has_vector, mean_row, unit_rows
from lexiscope.core.protocols import Embedder

# Everyday words of all kinds: what an unrelated word looks like.
BACKGROUND = """air angry animal arm army ball bed believe bird blue boat book bread build car carry child church city
cloth cold cut dance dark doctor door drink easy eat fall family fast fear fire fish flower friend game give grass
happy heavy hill horse house idea king knife law letter loud machine metal money month music number old paper push rain
read river road salt school sell shoe sick sleep small song speak stone sweet table throw tree truth walk war week
""".split()  # noqa: SIM905


class Likeness:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder

    @cached_property
    def _background(self) -> tuple[np.ndarray, np.ndarray]:
        vectors = unit_rows(self.embedder.words(BACKGROUND))
        center = mean_row(vectors)
        return center, unit_rows(vectors[has_vector(vectors)] - center)

    def centered(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors, less what all words have in common. A missing one is zero."""
        return np.nan_to_num(unit_rows(unit_rows(vectors) - self._background[0]))

    def __call__(self, words: np.ndarray, senses: Sequence[str]) -> np.ndarray:
        """Word by sense: their cosine, in standard deviations of that of an unrelated word. NaN without a vector."""
        described, background = self.centered(self.embedder.texts(senses)), self._background[1]
        if len(background) < 2:
            return np.full((len(words), len(senses)), np.nan)
        spread = float((background @ described.T).std()) or 1.0
        return np.where(has_vector(words)[:, None], self.centered(words) @ described.T / spread, np.nan)
