"""The named sources in resources/sources.yaml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from lexiscope.locations import WORKFLOW_ROOT
from lexiscope.sources.remote import Address, RemoteFile

RESOURCES = WORKFLOW_ROOT / "resources"


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    roles: tuple[str, ...]
    format: str
    licence: str
    citation: str
    files: tuple[RemoteFile, ...] = ()
    path: Path | None = None  # of a file that ships with the package
    model: str | None = None
    revision: str | None = None
    member: str | None = None
    kind: str | None = None
    produced_only: bool = False
    model_labelled: bool = False


@cache
def load_catalogue() -> dict[str, Source]:
    entries = yaml.safe_load((RESOURCES / "sources.yaml").read_text(encoding="utf-8"))
    return {name: _source(name, **entry) for name, entry in entries.items()}


def _source(
    name: str,
    roles: list[str],
    files: list[dict[str, Any]] | None = None,
    path: str | None = None,
    **rest: Any,
) -> Source:
    return Source(
        name=name,
        roles=tuple(roles),
        files=tuple(_remote_file(**file) for file in files or []),
        path=RESOURCES / path if path else None,
        **rest,
    )


def _remote_file(name: str, addresses: list[dict[str, str]], size: int | None = None) -> RemoteFile:
    return RemoteFile(name, size, tuple(Address(entry["url"], entry.get("sha256")) for entry in addresses))
