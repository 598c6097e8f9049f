"""How far a word is from every training concept, and so how far to trust its predicted norms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling.resources import Resources
from lexiscope.vectors.meanings import meanings

USUAL_SHARE = 0.95


class Distance(NamedTuple):
    nearest: str | None = None
    distance: float | None = None
    far: bool | None = None  # more isolated than nearly all training concepts, or of a WordNet category that none has


@dataclass(frozen=True)
class Territory:
    """Where the training concepts lie."""

    concepts: list[Item]
    anchors: np.ndarray
    categories: list[str]
    usual_distance: float

    @classmethod
    def of(cls, concepts: Sequence[Item], resources: Resources) -> "Territory":
        anchors = _joined(concepts, resources)
        cosines = anchors @ anchors.T
        np.fill_diagonal(cosines, -1)
        usual = float(np.quantile(1 - cosines.max(axis=1), USUAL_SHARE))
        return cls(list(concepts), anchors, sorted(set(map(_category, concepts))), usual)

    def distances(self, items: Sequence[Item], resources: Resources) -> list[Distance]:
        found = []
        other_senses = same_word(items, self.concepts, other_sense_only=True)
        for item, cosines, others in zip(items, _joined(items, resources) @ self.anchors.T, other_senses, strict=True):
            cosines[others] = -1
            gap = max(float(1 - cosines.max()), 0.0)
            is_far = gap > self.usual_distance or _category(item) not in self.categories
            found.append(Distance(self.concepts[cosines.argmax()].text, round(gap, 4), is_far))
        return found


def _joined(items: Sequence[Item], resources: Resources) -> np.ndarray:
    parts = [meanings(embedder, items, resources.language) for embedder in resources.embeddings.values()]
    return unit_rows(np.nan_to_num(np.hstack(parts)))


def _category(item: Item) -> str:
    return item.sense.category if item.sense else ""
