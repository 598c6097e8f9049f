"""What a model may consult, beside its training data.

An item is a word resolved to its lemma and its sense. An adviser is another task's fitted model, whose predictions a
model may read. A fused model is one that reads all embeddings and knowledge sources at once.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector
from lexiscope.core.protocols import Embedder, Language
from lexiscope.evidence.linked_terms import linked_terms
from lexiscope.evidence.source import Source

ModelT = TypeVar("ModelT", covariant=True)


@dataclass(frozen=True)
class Resources:
    """The dictionary, embeddings, knowledge sources and other models that one model may consult.

    A model is given only what its class asks for, and the same when it predicts as when it was fitted.
    """

    language: Language
    """The dictionary: it turns a text into an item, and knows words' senses and frequencies."""

    embeddings: Mapping[str, Embedder] = field(default_factory=dict)
    """The embeddings by name: none, one or all of the run's, as `Model.embeddings` says."""

    sources: Mapping[str, Source] = field(default_factory=dict)
    """The knowledge sources by name, of the kinds that `Model.knowledge` lists."""

    advisers: Mapping[str, "Fitted"] = field(default_factory=dict)
    """Other tasks' fused models, whose predictions this model may read. Each is named `TASK.DATASET`."""

    given_vectors: Mapping[str, Embedder] = field(default_factory=dict)
    """The vectors made elsewhere for a data set's items, by the names that `Model.given_vectors` lists."""

    memo: dict[object, object] = field(default_factory=dict, compare=False, repr=False)
    """Work that used no labels, kept for later. Copies of the resources share it, as folds and ablations do."""

    @classmethod
    def of(
        cls,
        language: Language,
        embeddings: Mapping[str, Embedder],
        indexes: Mapping[str, Path],
        sense_embeddings: Iterable[str] = (),
    ) -> "Resources":
        """Open the knowledge sources, and sort them and the embeddings, so that no result depends on a config's order.

        Args:
            language: The dictionary.
            embeddings: The embeddings, by name.
            indexes: The file of each knowledge source's index, by the source's name.
            sense_embeddings: The names of the embeddings that help the language to choose senses. By default all do.
        """
        chosen_embeddings = {name: embeddings[name] for name in sense_embeddings}
        language = language.with_embeddings(chosen_embeddings or embeddings)
        return cls(
            language,
            embeddings={name: embeddings[name] for name in sorted(embeddings)},
            # A source states facts of a word. `fact_probabilities` weighs each by whether it fits the sense meant.
            sources={name: Source(name, indexes[name], language.fact_probabilities) for name in sorted(indexes)},
        )

    def for_queries(self) -> "Resources":
        """Let the knowledge sources help to read sentences.

        Jobs do not, since a data set's words must have the same senses in all of them, with sources or without.
        """
        return replace(self, language=self.language.with_knowledge(partial(linked_terms, self.sources.values())))

    def embed(self, items: Sequence[Item]) -> np.ndarray:
        """Look the items up in the only embedding, for a model that is always given exactly one.

        Returns:
            Shape (n_items, n_dimensions), with a row of NaN for an item that has no vector.
        """
        (embedder,) = self.embeddings.values()
        return embedder.embed_items(items)

    def covers(self, items: Sequence[Item]) -> np.ndarray:
        """Tell which items have a vector in at least one embedding.

        Returns:
            Booleans of shape (n_items,). All are true for a model that needs no embedding.
        """
        if not self.embeddings:
            return np.ones(len(items), bool)
        return np.any([has_vector(embedder.embed_items(items)) for embedder in self.embeddings.values()], axis=0)

    def without(self, left_out: str) -> "Resources":
        """Return the resources less one, for an ablation. The advisers that remain keep all that they consult.

        Args:
            left_out: The name of an embedding, of a knowledge source, or of a task whose advisers are to go.
        """
        return replace(
            self,
            embeddings={name: embedder for name, embedder in self.embeddings.items() if name != left_out},
            sources={name: source for name, source in self.sources.items() if name != left_out},
            advisers={name: adviser for name, adviser in self.advisers.items() if task_of(name) != left_out},
        )


@dataclass(frozen=True, eq=False)
class Fitted(Generic[ModelT]):
    """A fitted model, with the resources that it was fitted with and must predict with."""

    model: ModelT
    resources: Resources


def task_of(adviser: str) -> str:
    """Return the task in an adviser's name, which is `TASK.DATASET`."""
    return adviser.partition(".")[0]


def dataset_of(adviser: str) -> str:
    """Return the data set in an adviser's name, which is `TASK.DATASET`."""
    return adviser.partition(".")[2]
