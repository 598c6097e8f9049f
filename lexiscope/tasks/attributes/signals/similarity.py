"""Signals from an embedding: how similar the attribute is to the word, and to its definition.

A signal is one named input of the model that decides whether an attribute tells two words apart. The group's
`origin` is the embedding, and its `name` is the embedding's.
"""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder
from lexiscope.evidence.citations import Evidence
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, WordAndAttribute
from lexiscope.vectors.senses import sense_vectors


class AttributeCosines(NamedTuple):
    """An attribute's cosines with a word and with its gloss, or definition. One without a vector is NaN."""

    word: float
    gloss: float


class EmbeddingSimilarity(SignalGroup[Embedder, AttributeCosines]):
    """The cosines in one embedding."""

    kind = "similarity"

    def measure(self, measured: MeasuredPairs) -> list[AttributeCosines]:
        pairs = measured.pairs
        distinct_items = sorted({item for pair in pairs for item in pair}, key=lambda item: item.text)
        row_of = {item: row for row, item in enumerate(distinct_items)}
        word_rows = np.array([row_of[pair.word] for pair in pairs])
        attribute_rows = np.array([row_of[pair.attribute] for pair in pairs])
        # For each pair, the dot product of the word's row of one matrix with the attribute's row of another.
        pair_products = PairProducts(word_rows, attribute_rows)

        canonical_items = [item.canonical for item in distinct_items]  # one spelling for each meaning: bat, for Bats
        vectors = sense_vectors(self.origin, canonical_items, self.language)  # of unit length
        gloss_vectors = unit_rows(self.origin.embed_glosses(canonical_items))
        with_words = pair_products(vectors, vectors).tolist()
        with_glosses = pair_products(gloss_vectors, vectors).tolist()
        return list(map(AttributeCosines, with_words, with_glosses))

    def signals(self, measurements: Sequence[AttributeCosines]) -> Iterator[Signal]:
        with_words, with_glosses = np.array(measurements).T
        yield Signal(f"cosine:{self.name}", with_words, means="The cosine of the attribute and the word.")
        yield Signal(
            f"gloss-cosine:{self.name}", with_glosses, means="The cosine of the attribute and the word's definition."
        )

    def evidence(self, pair: WordAndAttribute, measurement: AttributeCosines) -> Evidence:
        word = pair.word.text
        cosines = {word: measurement.word, f"the gloss of {word}": measurement.gloss}
        listing = ", ".join(f"with {text} {cosine:.2f}" for text, cosine in cosines.items() if not isnan(cosine))
        return {"word": word, "source": self.name, "text": f"cosine of {pair.attribute.text} {listing}"}
