"""Open what a model may consult, from a run's files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError
from lexiscope.evidence.source import Source
from lexiscope.language.english import English
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.modelling.stored import read_header, read_model
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles, open_embedding


def open_language(wordnet: WordNetFiles) -> Language:
    return English(WordNet(wordnet))


def open_resources(
    wordnet: WordNetFiles,
    embeddings: Mapping[str, EmbeddingFiles],
    sources: Mapping[str, Path],
    cache: Cache,
    advisers: Mapping[str, Path] | None = None,
    given: Mapping[str, EmbeddingFiles] | None = None,
    shuffled: bool = False,
    model_folders: Mapping[str, str] | None = None,
) -> Resources:
    """Sorted by name, since the order of a config's lists must change no result."""
    language = open_language(wordnet)
    own = Resources(
        language,
        {
            name: open_embedding(embeddings[name], language, cache, shuffled, (model_folders or {}).get(name))
            for name in sorted(embeddings)
        },
        {name: Source(name, sources[name]) for name in sorted(sources)},
        given={name: open_embedding(files, language, cache) for name, files in (given or {}).items()},
    )
    return replace(own, advisers={task: open_model(task, path, own) for task, path in (advisers or {}).items()})


def open_model(task: str, path: Path, offered: Resources) -> Fitted[Model]:
    if (header := read_header(path)) is None:
        raise LexiscopeError(f"{path} is from an older lexiscope. Run the workflow again to refit it.")
    return Fitted(read_model(path, TASKS[task].model_class(header.kind)), header.narrow(offered))
