"""Files that are whole or absent, and typed records as JSON."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import msgspec

from lexiscope.errors import LexiscopeError

Record = TypeVar("Record")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to decode one of our own files into an error that names it."""
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, msgspec.DecodeError) as error:
        raise LexiscopeError(
            f"{path} is missing or damaged ({error}). Delete it and run the workflow again to rebuild it."
        ) from error


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A place to write to, which takes the final name only if the block succeeds."""
    # A name of its own keeps this writer apart from any other, even one on another machine.
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def from_builtins(value: object, kind: type[Record]) -> Record:
    return msgspec.convert(value, kind, dec_hook=_path)


def to_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=os.fspath)


def read_json(path: Path, kind: type[Record]) -> Record:
    with reading(path):
        return msgspec.json.decode(path.read_bytes(), type=kind, dec_hook=_path)


def write_json(value: object, path: Path) -> None:
    with writing(path) as partial:
        partial.write_bytes(msgspec.json.format(to_json(value), indent=1) + b"\n")


def _path(kind: type, value: object) -> object:
    return Path(value) if kind is Path and isinstance(value, str) else value
