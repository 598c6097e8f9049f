"""Resolve a config entry, a catalogue name or a user's own file, to what the workflow reads."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.pipeline.schema import Input
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.sources.remote import RemoteFile

FORMATS = {
    "wordnet": ("wordnet",),
    "embeddings": ("vectors", "word2vec", "fasttext", "npy"),
    "knowledge": ("table", "conceptnet", "vg-attributes", "vg-relationships", "wiktextract", "usf"),
    "norms": ("table", "mcrae", "cslb"),
    "association": ("table", "evocation", "usf"),
    "attributes": ("table", "semeval"),
}
KIND_OF_FORMAT = {
    "conceptnet": "commonsense",
    "vg-attributes": "visual",
    "vg-relationships": "scene",
    "wiktextract": "definition",
    "usf": "association",
}
READ_OPTIONS = ("member", "words", "sheet", "columns", "min_frequency", "normalize")
# The paper's vectors lacked these, so its figures are for the other 538.
LEFT_OUT_OF_MCRAE = ["armour", "axe", "dunebuggy"]


@dataclass(frozen=True)
class Resolved:
    role: str
    name: str
    format: str  # `encoder` for a sentence-transformers model
    path: Path | None = None
    files: tuple[RemoteFile, ...] = ()
    hub: dict[str, str | None] | None = None
    kind: str | None = None
    read_options: dict[str, Any] = field(default_factory=dict)
    data_options: dict[str, Any] = field(default_factory=dict)  # how a data set is split and modelled
    credit: dict[str, Any] = field(default_factory=dict)

    @property
    def own_files(self) -> list[Path]:
        words = self.read_options.get("words")
        return [*([self.path] if self.path else []), *([Path(words)] if words else [])]


def local_path(text: str | Path) -> Path:
    """One spelling for each place, so that restating a path reruns nothing."""
    path = Path(os.path.abspath(Path(text).expanduser()))  # noqa: PTH100 (resolve would follow links)
    if "{" in str(text) or "}" in str(text):
        raise LexiscopeError(f"{text}: Snakemake cannot use a path with braces. Rename it.")
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def existing_path(text: str | Path, owner: str) -> Path:
    path = local_path(text)
    if not path.exists():
        raise LexiscopeError(f"{owner}: {text} does not exist. Paths are relative to {Path.cwd()}.")
    return path


def resolve(entry: Input, role: str) -> Resolved:
    given = {key: value for key, value in entry.model_dump().items() if value is not None}
    owner = f"{role} '{entry.name}'"
    if "path" in given and "model" in given:
        raise LexiscopeError(f"{owner} has both `path` and `model`. Keep one.")
    files: tuple[RemoteFile, ...] = ()
    if "path" not in given and "model" not in given:
        catalogue = {name: source for name, source in load_catalogue().items() if role in source.roles}
        if entry.name not in catalogue:
            raise LexiscopeError(f"{unknown_name(f'{role} source', entry.name, catalogue)} Your own needs a `path`.")
        source = catalogue[entry.name]
        given = {key: value for key, value in vars(source).items() if value} | given
        files = source.files
    credit = {key: given.get(key) for key in ("title", "licence", "citation")}
    credit["model_labelled"] = given.get("model_labelled", False)
    if model := given.get("model"):
        if Path(model).expanduser().is_dir() or model.startswith((".", "/", "~")):
            return Resolved(role, entry.name, "encoder", existing_path(model, owner), credit=credit)
        hub = {"model": model, "revision": given.get("revision")}
        return Resolved(role, entry.name, "encoder", hub=hub, credit=credit)

    path = existing_path(given["path"], owner) if "path" in given else None
    format_name = given.get("format", "").lower() or _usual_format(role, path)
    if format_name not in FORMATS[role]:
        raise LexiscopeError(f"{owner}: {unknown_name('format', format_name, FORMATS[role])}")
    kind = (given.get("kind") or KIND_OF_FORMAT.get(format_name)) if role == "knowledge" else None
    if role == "knowledge" and kind is None:
        raise LexiscopeError(f"{owner} needs a `kind`: definition, visual, commonsense or association.")
    if format_name == "vg-relationships":
        kind = "scene"
    read_options = {key: given[key] for key in READ_OPTIONS if given.get(key)}
    if "words" in read_options:
        read_options["words"] = str(existing_path(read_options["words"], owner))
    data_options = _data_options(given, role, format_name, owner)
    return Resolved(role, entry.name, format_name, path, files, None, kind, read_options, data_options, credit)


def _usual_format(role: str, path: Path | None) -> str:
    suffixes = [suffix.lower() for suffix in path.suffixes] if path and role == "embeddings" else []
    return "npy" if ".npy" in suffixes else "word2vec" if ".bin" in suffixes else FORMATS[role][0]


def _data_options(given: dict[str, Any], role: str, format_name: str, owner: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if (test := given.get("test")) is not None:
        if isinstance(test, str):
            from lexiscope.sources.user_table import read_items

            test = [row["word"] for row in read_items(existing_path(test, owner), ["word"])]
        if not test:
            raise LexiscopeError(f"{owner}: `test` is empty. List the test items, or remove the key.")
        options["test"] = sorted(set(test))
    if role == "norms":
        options["exclude"] = sorted(given.get("exclude", LEFT_OUT_OF_MCRAE if format_name == "mcrae" else []))
    if role == "association":
        options["produced_only"] = given.get("produced_only", format_name == "usf")
    if format_name == "semeval":
        options["skip_train"] = True  # it restates McRae, and is unlike the other two splits
    return options
