"""What a model may consult, beside its training data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector
from lexiscope.core.protocols import Embedder, Language
from lexiscope.evidence.source import Source

if TYPE_CHECKING:
    from lexiscope.modelling.model import Model

Kind = TypeVar("Kind", bound="Model", covariant=True)


@dataclass(frozen=True)
class Resources:
    language: Language
    embeddings: Mapping[str, Embedder] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    advisers: Mapping[str, "Fitted[Model]"] = field(default_factory=dict)  # other tasks' fused models, as TASK.DATASET
    given: Mapping[str, Embedder] = field(default_factory=dict)  # vectors made elsewhere for a data set's items

    @classmethod
    def of(
        cls,
        language: Language,
        embeddings: Mapping[str, Embedder],
        indexes: Mapping[str, Path],
        readers: Iterable[str] = (),
    ) -> "Resources":
        """`readers` are the embeddings that help to choose senses, by default all. Names are put in order."""
        language = language.reading_with({name: embeddings[name] for name in readers} or embeddings)
        sources = {name: Source(name, indexes[name], language.fit) for name in sorted(indexes)}
        return cls(language, {name: embeddings[name] for name in sorted(embeddings)}, sources)

    def embed(self, items: Sequence[Item]) -> np.ndarray:
        """For a model on one embedding."""
        (embedder,) = self.embeddings.values()
        return embedder.embed(items)

    def covers(self, items: Sequence[Item]) -> np.ndarray:
        """Which items have a vector in some embedding. A model without embeddings covers all."""
        covered = [has_vector(embedder.embed(items)) for embedder in self.embeddings.values()]
        return np.any(covered, axis=0) if covered else np.ones(len(items), bool)

    def without(self, name: str) -> "Resources":
        """Less one embedding, source or advising task. The other advisers keep all that they consult."""
        return replace(
            self,
            embeddings={key: own for key, own in self.embeddings.items() if key != name},
            sources={key: own for key, own in self.sources.items() if key != name},
            advisers={key: own for key, own in self.advisers.items() if task_of(key) != name},
        )


@dataclass(frozen=True, eq=False)
class Fitted(Generic[Kind]):
    """A fitted model, with the resources that it was fitted with and must predict with."""

    model: Kind
    resources: Resources


def task_of(adviser: str) -> str:
    return adviser.partition(".")[0]


def dataset_of(adviser: str) -> str:
    return adviser.partition(".")[2]
