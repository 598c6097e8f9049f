"""What a model may consult, beside its training data."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lexiscope.core.store import read_arrays
from lexiscope.evidence.source import Source
from lexiscope.language.english import Concept, Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.runs.folder import ResultsFolder, Trial
from lexiscope.vectors.embedders import Embedding, has_vector

# A fitted model is nothing but named arrays.
Arrays = dict[str, np.ndarray]
Names = Sequence[str] | np.ndarray


@dataclass(frozen=True)
class Context:
    lexicon: Lexicon
    embeddings: Mapping[str, Embedding] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    given: Mapping[str, Embedding] = field(default_factory=dict)  # vectors made elsewhere, by item name
    advisers: Mapping[str, Arrays] = field(default_factory=dict)  # other tasks' final fused models, by task
    ignored: Collection[str] = ()  # left out by an ablation, though advisers still consult them
    memo: dict[Any, Any] = field(default_factory=dict)  # label-free results, kept between the fits of a job

    @property
    def embedding(self) -> Embedding:
        """The one embedding of a model that uses one."""
        (embedding,) = self.embeddings.values()
        return embedding

    def concepts(self, names: Names) -> list[Concept]:
        return [self.lexicon.concept(str(name)) for name in names]

    def keys(self, names: Names) -> list[str]:
        """One name for every spelling of a concept, the plural too."""
        return [concept.key for concept in self.concepts(names)]

    def vectors(self, names: Names) -> np.ndarray:
        return self.embedding.concepts(self.concepts(names))

    def covers(self, names: Names) -> np.ndarray:
        """Which items have a vector in some embedding. A model without embeddings covers all."""
        covered = [has_vector(embedding.concepts(self.concepts(names))) for embedding in self.embeddings.values()]
        return np.any(covered, axis=0) if covered else np.ones(len(names), bool)

    def origins(self) -> Arrays:
        """What a model records of what it consults, so that `narrowed_to` can give it the same view again."""
        groups = {"embeddings": self.embeddings, "sources": self.sources, "advisers": self.advisers}
        return {key: np.array([n for n in names if n not in self.ignored], str) for key, names in groups.items()}

    def narrowed_to(self, model: Arrays) -> "Context":
        return replace(
            self,
            embeddings={name: self.embeddings[name] for name in model["embeddings"].tolist()},
            sources={name: self.sources[name] for name in model["sources"].tolist()},
            advisers={name: self.advisers[name] for name in model["advisers"].tolist()},
        )


def open_context(
    folder: ResultsFolder,
    embeddings: Mapping[str, Sequence[tuple[str, str]]],
    sources: Sequence[str],
    advisers: Sequence[Sequence[str]] = (),
    given: Sequence[str] = (),
    lexicon: Lexicon | None = None,
    embedding_type: type[Embedding] = Embedding,
) -> Context:
    """`embeddings` gives, for each, the (task, data set) pairs whose stored encodings it should read."""
    lexicon = lexicon or Lexicon(WordNet(*folder.wordnet))
    return Context(
        lexicon,
        {
            name: embedding_type(folder.vector_tables(name, embeddings[name]), folder.synset_words(name), lexicon)
            for name in sorted(embeddings)
        },
        {name: Source(folder.index(name)) for name in sorted(sources)},
        {name: Embedding([folder.vectors(name)], None, lexicon) for name in given},
        {trial[0]: read_arrays(folder.final_model(Trial(*trial))) for trial in advisers},
    )
