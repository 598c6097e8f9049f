"""Resolve a config entry, which names a source in the catalogue or a user's file, to what is read and how."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.pipeline.paths import existing_path
from lexiscope.pipeline.schema import KnowledgeEntry, without_region
from lexiscope.runs.manifest import HubModel, InputRecord
from lexiscope.sources.catalogue import CatalogueEntry, load_catalogue
from lexiscope.sources.downloads.remote import RemoteFile
from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.word_lists import ListColumns, read_word_list
from lexiscope.tasks.config import DatasetEntry, EmbeddingEntry, InputEntry
from lexiscope.tasks.registry import TASKS

EntryT = TypeVar("EntryT", bound=InputEntry)

ENCODER = "encoder"  # the format of an embedding that is a model, and no file of vectors
CORPUS = "corpus"  # that of one which the run learns from text
HUB_NAME = re.compile(r"[\w-]+/[\w-]+(\.\d[\w-]*)*")  # OWNER/MODEL, where a dot starts a version and not a suffix
HUB_HINT = "A hub model is written with its owner, as in `model: sentence-transformers/all-MiniLM-L6-v2`."
KNOWLEDGE_KIND_OF_FORMAT = {
    "conceptnet": "commonsense",
    "vg-attributes": "visual",
    "vg-relationships": "scene",
    "wiktextract": "definition",
    "usf": "association",
}
# The first format of each role is its default. A task lists the formats of its data sets itself.
FORMATS_OF_ROLE = {
    "wordnet": ("wordnet",),
    "embeddings": ("vectors", "word2vec", "fasttext", "npy"),
    "knowledge": ("table", *KNOWLEDGE_KIND_OF_FORMAT),
}
VECTOR_FORMAT_OF_SUFFIX = {".npy": "npy", ".bin": "word2vec"}


@dataclass(frozen=True)
class Input:
    """Something that a run reads: WordNet, an embedding, a knowledge source or a data set."""

    record: InputRecord  # what the manifest says of it
    read_options: ReadOptions
    path: Path | None = None
    files: tuple[RemoteFile, ...] = ()  # to download, where it has no path
    words: Path | None = None  # the list of words that goes with a bare matrix of vectors
    prompt: str | None = None  # what an encoder puts before each text

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def is_encoder(self) -> bool:
        return self.record.format == ENCODER

    @property
    def is_vector_file(self) -> bool:
        return self.record.role == "embeddings" and self.record.format not in (ENCODER, CORPUS)

    @property
    def reader(self) -> str:
        """The name of the module whose `convert` reads it."""
        return _readers_by_format(self.record.role)[self.record.format]

    @property
    def size(self) -> int:
        """Its size in bytes, as far as that is known before it is downloaded."""
        if self.path is None:
            return sum(file.size or 0 for file in self.files)
        return sum(file.stat().st_size for file in (self.path, *self.path.glob("*")) if file.is_file())


def embedding_at(path_or_name: str) -> dict[str, str]:
    """Give the key of a config entry, `path` or `model`, that suits a vector file, a model's folder or a hub name."""
    path = Path(path_or_name).expanduser()
    is_hub_name = not path.exists() and HUB_NAME.fullmatch(path_or_name)
    return {"model": path_or_name} if path.is_dir() or is_hub_name else {"path": path_or_name}


def language_of(entry: InputEntry) -> str | None:
    """Give an entry's language where it is known: from the catalogue, or from a reader that keeps English alone."""
    if _is_from_user(entry):
        return "en" if (entry.format or "").lower() in KNOWLEDGE_KIND_OF_FORMAT else None
    catalogued = load_catalogue().get(entry.name)
    return catalogued.language if catalogued else None


def resolve(entry: InputEntry, role: str, language: str = "en") -> Input:
    """Look an entry up and check it. `role` is wordnet, embeddings, knowledge, or a task's name."""
    config_place = f"{role} '{entry.name}'"  # opens each message about this entry
    if entry.path and _model_of(entry):
        raise LexiscopeError(f"{config_place} has both `path` and `model`. Keep one.")
    catalogued = None if _is_from_user(entry) else _look_up(entry.name, role)
    if catalogued:
        entry = _with_catalogue_values(entry, catalogued)

    path = existing_path(entry.path, config_place, _hint_for(role)) if entry.path else None
    format_name = _format_of(entry, role, config_place)
    read_options = _read_options(entry, role, language)
    record = InputRecord(
        role=role,
        name=entry.name,
        format=format_name,
        kind=_knowledge_kind(entry, format_name, config_place) if isinstance(entry, KnowledgeEntry) else None,
        title=catalogued.title if catalogued else None,
        licence=entry.licence,
        citation=entry.citation,
        model_labelled=bool(catalogued and catalogued.model_labelled),
        options=_data_options(entry, format_name, config_place, language) if isinstance(entry, DatasetEntry) else {},
        model=None,
        is_own_file=catalogued is None,
        is_looked_up=isinstance(entry, DatasetEntry) and entry.is_looked_up,
    )
    resolved = Input(record, read_options, path, catalogued.files if catalogued else ())
    if isinstance(entry, EmbeddingEntry):
        return _with_embedding_keys(resolved, entry, config_place)
    return resolved


def _with_embedding_keys(resolved: Input, entry: EmbeddingEntry, config_place: str) -> Input:
    """Add what only an embedding has: a matrix's list of words, or an encoder's model and prompt."""
    if not entry.model:
        if entry.prompt:
            raise LexiscopeError(f"{config_place} is a file of vectors, which takes no `prompt`. Remove it.")
        return replace(resolved, words=existing_path(entry.words, config_place) if entry.words else None)
    is_local = Path(entry.model).expanduser().is_dir() or entry.model.startswith((".", "/", "~"))
    if not is_local:
        record = replace(resolved.record, model=HubModel(entry.model, entry.revision))
        return replace(resolved, record=record, prompt=entry.prompt)
    model_folder = existing_path(entry.model, config_place, HUB_HINT)
    record = replace(resolved.record, model_folder=str(model_folder.resolve()))
    return replace(resolved, record=record, path=model_folder, prompt=entry.prompt)


def _model_of(entry: InputEntry) -> str | None:
    return entry.model if isinstance(entry, EmbeddingEntry) else None


def _is_from_user(entry: InputEntry) -> bool:
    """Say whether an entry brings a file, a model or a corpus, rather than naming a source of the catalogue."""
    is_learnt = isinstance(entry, EmbeddingEntry) and entry.corpus_keys
    return bool(entry.path or _model_of(entry) or is_learnt)


def _hint_for(role: str) -> str:
    return HUB_HINT if role == "embeddings" else ""


def _look_up(name: str, role: str) -> CatalogueEntry:
    """Find a name among the catalogue's sources for this role."""
    offered = {key: source for key, source in load_catalogue().items() if role in source.roles}
    if name not in offered:
        message = f"{unknown_name(f'{role} source', name, offered)} Your own needs a `path`. {_hint_for(role)}"
        raise LexiscopeError(message.rstrip())
    return offered[name]


def _with_catalogue_values(entry: EntryT, catalogued: CatalogueEntry) -> EntryT:
    """Fill in the keys that the user left out."""
    catalogue_values = {**vars(catalogued), **catalogued.options, "path": catalogued.path and str(catalogued.path)}
    users_keys = entry.model_dump(exclude_unset=True, exclude_none=True).keys()
    left_out = type(entry).model_fields.keys() - users_keys
    return entry.model_copy(update={key: value for key, value in catalogue_values.items() if key in left_out and value})


def _readers_by_format(role: str) -> Mapping[str, str]:
    if role in TASKS:
        return TASKS[role].readers
    return {name: f"lexiscope.sources.readers.{name.replace('-', '_')}" for name in FORMATS_OF_ROLE[role]}


def _format_of(entry: InputEntry, role: str, config_place: str) -> str:
    """Give the format that the entry names, or else that of a vector file's suffix, or else the role's default."""
    if _model_of(entry):
        return ENCODER
    formats = list(_readers_by_format(role))
    if entry.format:
        if entry.format.lower() not in formats:
            raise LexiscopeError(f"{config_place}: {unknown_name('format', entry.format.lower(), formats)}")
        return entry.format.lower()
    suffixes = Path((entry.path or "").lower()).suffixes
    for suffix, format_name in VECTOR_FORMAT_OF_SUFFIX.items():
        if suffix in suffixes and format_name in formats:
            return format_name
    return formats[0]


def _read_options(entry: InputEntry, role: str, language: str) -> ReadOptions:
    """Take from the entry each key that is also an option of the readers."""
    # The path in `words` is added later, as an input of the reading job, so that a change in that file reruns it.
    option_names = {option.name for option in fields(ReadOptions)} - {"words"}
    return ReadOptions(role, **entry.model_dump(include=option_names), language=without_region(language))


def _knowledge_kind(entry: KnowledgeEntry, format_name: str, config_place: str) -> str:
    if format_name == "vg-relationships":  # scenes are indexed in a way of their own, whatever the config says
        return "scene"
    kind = entry.kind or KNOWLEDGE_KIND_OF_FORMAT.get(format_name)
    if kind is None:
        raise LexiscopeError(f"{config_place} needs a `kind`: definition, visual, commonsense or association.")
    return kind


def _data_options(entry: DatasetEntry, format_name: str, config_place: str, language: str) -> dict[str, object]:
    """Give the options for the task's `load`, with the words of `test`, which may be listed or in a file."""
    options = entry.data_options(format_name)
    if entry.test is None:
        return options
    if isinstance(entry.test, str):
        path = existing_path(entry.test, config_place)
        rows = read_word_list(path, ListColumns(["word"]), TableOptions(language=without_region(language)))
        test_words = [row.cells["word"] for row in rows]
    else:
        test_words = entry.test
    if not test_words:
        raise LexiscopeError(f"{config_place}: `test` is empty. List the test items, or remove the key.")
    return options | {"test": sorted(set(test_words))}
