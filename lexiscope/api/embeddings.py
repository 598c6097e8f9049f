"""An embedder for whatever a user passes to `evaluate` as an embedding."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias, TypeGuard, cast

import numpy as np
from more_itertools import chunked
from numpy.typing import ArrayLike

from lexiscope.api.materials import Materials
from lexiscope.core.protocols import Embedder
from lexiscope.errors import LexiscopeError
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.inputs import Input, embedding_at, resolve
from lexiscope.pipeline.schema import validated
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.tasks.config import EmbeddingEntry
from lexiscope.vectors.embedders import TextEmbedder, embedder_of
from lexiscope.vectors.encoder import Encoder, EncoderRecord, static_vectors
from lexiscope.vectors.tables import MemoryTable

if TYPE_CHECKING:
    from gensim.models import KeyedVectors
    from sentence_transformers import SentenceTransformer
    from torch import Tensor

TextFunction: TypeAlias = Callable[[list[str]], ArrayLike]
NameOrPath: TypeAlias = str | os.PathLike[str]
CorpusEntry: TypeAlias = Mapping[str, object]  # as in a config's `embeddings`, without the name
Embedding: TypeAlias = (
    "KeyedVectors | Mapping[str, ArrayLike] | TextFunction | SentenceTransformer | NameOrPath | CorpusEntry"
)
TEXTS_AT_ONCE = 1024


def learnt_embeddings(name: str, embedding: Embedding, config: Config) -> list[Input]:
    """List what is to be learnt from a corpus for one of the user's embeddings: one for each seed, or else nothing."""
    if isinstance(embedding, str):
        entries = [entry for entry in config.embedding_entries if entry.name == embedding and entry.corpus_keys]
        return config.resolve_embedding(entries[0].model_copy(update={"name": name})) if entries else []
    # A mapping from word to vector may have the word "corpus" too, but not with a path.
    if isinstance(embedding, Mapping) and isinstance(corpus := embedding.get("corpus"), str | os.PathLike):
        keys = {**embedding, "name": name, "corpus": os.fspath(corpus)}
        return config.resolve_embedding(validated(EmbeddingEntry, keys, f"The embedding {name}"))
    return []


def embedder_for(name: str, embedding: Embedding, materials: Materials) -> Embedder:
    """Make an embedder from any kind of ready-made embedding. `name` is the user's name for it."""
    if isinstance(embedding, str | os.PathLike):
        return _from_name_or_path(name, os.fspath(embedding), materials)
    if isinstance(embedding, Mapping):
        words = [key for key in embedding if isinstance(key, str)]
        return materials.static_embedder(MemoryTable(name, words, cast(Mapping[str, ArrayLike], embedding).__getitem__))
    keyed_vectors = getattr(embedding, "wv", embedding)  # a trained gensim model holds its vectors there
    if _is_keyed_vectors(keyed_vectors):
        words = [key for key in keyed_vectors.index_to_key if isinstance(key, str)]
        return materials.static_embedder(MemoryTable(name, words, keyed_vectors.get_vector))
    if _is_instance(embedding, "sentence_transformers", "SentenceTransformer"):
        return _from_sentence_transformer(name, embedding, materials)
    if callable(embedding):
        return TextEmbedder(CheckedFunction(name, embedding))
    raise LexiscopeError(
        f"The embedding {name} is a {type(embedding).__name__}. Give gensim's KeyedVectors, a mapping from word to "
        "vector, a function from a list of texts to a matrix, a SentenceTransformer, a path, a catalogue name, "
        'or a text to learn from, as in {"corpus": "text.txt"}.'
    )


class CheckedFunction:
    """A user's function from texts to vectors, called on batches, with each of its answers checked."""

    def __init__(self, name: str, function: TextFunction) -> None:
        self._name = name
        self._function = function
        self._width: int | None = None  # of its first answer

    def __call__(self, texts: list[str]) -> np.ndarray:
        """Give a float32 matrix of shape (texts, dimensions), with a row of NaN for a text that has no vector."""
        return np.vstack([self._encode_batch(batch) for batch in chunked(texts, TEXTS_AT_ONCE)])

    def _encode_batch(self, texts: list[str]) -> np.ndarray:
        text_count = len(texts)  # the function may change its list
        matrix = _as_matrix(self._function(texts))
        if matrix is None or matrix.shape != (text_count, self._width or matrix.shape[1]):
            raise LexiscopeError(
                f"The embedding {self._name} was given a list of {text_count} texts, and returned something other than "
                "a matrix of numbers with a row for each, always of one width. For a text without a vector, give a row "
                "of NaN or of zeros."
            )
        self._width = matrix.shape[1]
        matrix[np.isnan(matrix).any(axis=1)] = np.nan
        return matrix


def _as_matrix(answer: ArrayLike) -> np.ndarray | None:
    """Copy a function's answer into a float32 matrix, or give None if it is not one or has an infinity."""
    if _is_tensor(answer):
        answer = answer.detach().float().cpu().numpy()
    try:
        matrix = np.array(answer, np.float32)
    except (TypeError, ValueError):
        return None
    is_usable = matrix.ndim == 2 and matrix.size > 0 and not np.isinf(matrix).any()
    return matrix if is_usable else None


def _from_name_or_path(name: str, name_or_path: str, materials: Materials) -> Embedder:
    """Open an embedding of the config or, failing that, of the catalogue, or else a file, a folder or a hub model."""
    config = materials.config
    if name_or_path in config.embeddings:
        return materials.embedder(config.embeddings[name_or_path])
    # Unlike `Path.exists`, this does not fail on a text that is too long for a path.
    looks_like_path = os.path.exists(name_or_path) or "." in name_or_path or "/" in name_or_path  # noqa: PTH110
    if looks_like_path and name_or_path not in load_catalogue():
        entry = EmbeddingEntry.model_validate({"name": name, **embedding_at(name_or_path)})
    else:
        entry = EmbeddingEntry.model_construct(name=name_or_path)  # `resolve` has the message for a wrong name
    return materials.embedder(resolve(entry, "embeddings", config.keys.language))


def _from_sentence_transformer(name: str, model: "SentenceTransformer", materials: Materials) -> Embedder:
    static_table = static_vectors(model)
    if static_table is None:
        return embedder_of(Encoder(EncoderRecord(name), materials.cache, loaded=model))
    vectors: dict[str, np.ndarray] = {}
    for word, vector in zip(*static_table, strict=True):
        vectors.setdefault(word, vector)  # the first of a repeated word wins
    return materials.static_embedder(MemoryTable(name, list(vectors), vectors.__getitem__))


def _is_instance(value: object, module: str, class_name: str) -> bool:
    """Check a value's class without importing its library: one that is not loaded has no instances."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], class_name))


def _is_keyed_vectors(value: object) -> TypeGuard["KeyedVectors"]:
    return _is_instance(value, "gensim.models", "KeyedVectors")


def _is_tensor(value: object) -> TypeGuard["Tensor"]:
    return _is_instance(value, "torch", "Tensor")
