"""Open what a model may consult, from the files of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.modelling.stored import read_header, read_model
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.shuffled import ShuffledEmbedder
from lexiscope.vectors.stored import EmbeddingFiles, open_embedding


def open_resources(
    language: LanguageFiles,
    embeddings: Mapping[str, EmbeddingFiles],
    sources: Mapping[str, Path],
    cache: Cache,
    advisers: Mapping[str, Path] | None = None,
    given_vectors: Mapping[str, EmbeddingFiles] | None = None,
    *,
    model_folders: Mapping[str, str] | None = None,
    sense_embeddings: Sequence[str] = (),
) -> Resources:
    """Open the files, each under the name that it is given.

    Args:
        language: The run's language.
        embeddings: The embeddings' tables.
        sources: The knowledge sources' indexes.
        cache: Where an encoder keeps the vectors of new texts.
        advisers: The stored fused models of other tasks, whose predictions a model may read.
        given_vectors: Vectors made elsewhere, from which a variant of a model may start.
        model_folders: Where each local encoder is now, since it may have moved.
        sense_embeddings: The embeddings that help to choose a word's sense. By default, all do.
    """
    opened_language = open_language(language)
    model_folders = model_folders or {}
    embedders = {
        name: open_embedding(files, opened_language, cache, model_folder=model_folders.get(name))
        for name, files in embeddings.items()
    }
    given_vectors = given_vectors or {}
    given_embedders = {name: open_embedding(files, opened_language, cache) for name, files in given_vectors.items()}
    resources = Resources.of(opened_language, embedders, sources, sense_embeddings)
    resources = replace(resources, given_vectors=given_embedders)
    adviser_models = {name: open_model(task_of(name), path, resources) for name, path in (advisers or {}).items()}
    return replace(resources, advisers=adviser_models)


def with_shuffled_vectors(resources: Resources, embeddings: Mapping[str, EmbeddingFiles]) -> Resources:
    """Make the resources of the shuffled control. Its words keep the senses that the real vectors chose."""
    shuffled = {}
    for name, embedder in resources.embeddings.items():
        largest_table = max(embeddings[name].open_tables(), key=lambda table: len(table.words))
        shuffled[name] = ShuffledEmbedder(embedder, largest_table)
    return replace(resources, embeddings=shuffled)


def open_model(
    task: str, path: Path, available: Resources, renamed_fields: Mapping[str, str] | None = None
) -> Fitted[Model]:
    """Read a stored model, and pair it with those of the available resources that it was fitted with."""
    header = read_header(path)
    model = read_model(path, TASKS[task].model_class(header.kind), renamed_fields)
    return Fitted(model, header.consulted_among(available))
