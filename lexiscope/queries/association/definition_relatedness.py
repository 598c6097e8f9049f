"""Measure how related some associates are to definitions, by all of a model's embeddings.

An item is a word resolved to its sense, and a gloss is the text of a definition.
"""

from collections.abc import Sequence

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.relatedness import GlossRelatedness
from lexiscope.modelling.resources import Resources


class DefinitionRelatedness:
    """Relatedness in standard deviations of an unrelated word's cosine with a definition."""

    def __init__(self, resources: Resources) -> None:
        self._measures = [GlossRelatedness(embedder) for embedder in resources.embeddings.values()]

    def of(self, associates: Sequence[Item], glosses: Sequence[str], apart_from: str | None = None) -> np.ndarray:
        """Relate each associate to each gloss, by its word and by its own gloss.

        Args:
            associates: The items to relate.
            glosses: The definitions.
            apart_from: A word that all the glosses start with, and whose share in them is left aside.

        Returns:
            The mean of what the embeddings say, of shape (associates, glosses). It is NaN where none says anything.
        """
        words = [associate.word for associate in associates]
        own_glosses = [associate.gloss_text for associate in associates]
        opinions = [measure.of_words(words, glosses, apart_from) for measure in self._measures]
        if not apart_from:
            opinions += [measure.of_glosses(own_glosses, glosses) for measure in self._measures]
        stacked = np.reshape(opinions, (-1, len(associates), len(glosses)))
        return np.ma.masked_invalid(stacked).mean(axis=0).filled(np.nan)

    def cosines_with_first(self, glosses: Sequence[str]) -> np.ndarray:
        """Give each gloss its lowest cosine with the first in any embedding, or 0 if there is none to tell."""
        standardized = [measure.of_phrase(glosses[0], glosses) for measure in self._measures]
        cosines = [values / values[0] for values in standardized if values[0] > 0]
        return np.min(cosines, axis=0) if cosines else np.zeros(len(glosses))
