"""Open what a model may consult, from a run's files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.errors import LexiscopeError
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.modelling.stored import read_header, read_model
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles, open_embedding


def open_resources(
    language: LanguageFiles,
    embeddings: Mapping[str, EmbeddingFiles],
    sources: Mapping[str, Path],
    cache: Cache,
    advisers: Mapping[str, Path] | None = None,
    given: Mapping[str, EmbeddingFiles] | None = None,
    shuffled: bool = False,
    model_folders: Mapping[str, str] | None = None,
    readers: Sequence[str] = (),
) -> Resources:
    plain = open_language(language)
    folders = model_folders or {}
    embedders = {
        name: open_embedding(own, plain, cache, shuffled, folders.get(name)) for name, own in embeddings.items()
    }
    made_elsewhere = {name: open_embedding(files, plain, cache) for name, files in (given or {}).items()}
    own = replace(Resources.of(plain, embedders, sources, readers), given=made_elsewhere)
    return replace(
        own, advisers={name: open_model(task_of(name), path, own) for name, path in (advisers or {}).items()}
    )


def open_model(task: str, path: Path, offered: Resources) -> Fitted[Model]:
    if (header := read_header(path)) is None:
        raise LexiscopeError(f"{path} is from an older lexiscope. Run the workflow again to refit it.")
    return Fitted(read_model(path, TASKS[task].model_class(header.kind)), header.narrow(offered))
