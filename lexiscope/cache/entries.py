"""The cache of label-free work, shared by all runs. An entry is a folder, named after all that it was made from."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import platformdirs

from lexiscope.cache.code import Symbol, code_hash
from lexiscope.core.files import read_json, write_json, writing
from lexiscope.errors import LexiscopeError

if TYPE_CHECKING:
    from filelock import BaseFileLock

DESCRIPTION = "entry.json"


@dataclass(frozen=True)
class Description:
    label: str
    checksums: dict[str, str]
    log: str = ""  # what was said while it was made


@dataclass(frozen=True)
class Listed:
    kind: str
    label: str
    megabytes: float
    folder: Path


class Cache:
    def __init__(self, place: str | Path | None = None, announces: bool = False) -> None:
        """One that `announces` says when it spares some work."""
        chosen = place or os.environ.get("LEXISCOPE_CACHE") or platformdirs.user_cache_dir("lexiscope")
        self.place = Path(chosen).expanduser().absolute()
        # The place may hold a user's own files, which clearing must not touch.
        self._root = self.place / "lexiscope-cache-1"
        self._announces = announces

    def entry(self, kind: str, label: str, made_from: Sequence[object], build: Callable[[Path], object]) -> Path:
        """The folder that `build` fills. In `made_from`, a path counts by its content and a function by its code."""
        folder = self.folder(kind, self.key(made_from))
        found = self._intact(folder)
        if found is None:
            with self.lock(folder):
                found = self._intact(folder)  # another run may have made it while this one waited
                if found is None:
                    print(self._build(folder, label, made_from, build), end="")
                    return folder
        if self._announces:
            print(f"{found.log}Took {label} from the cache in {self.place}.")
        return folder

    def folder(self, kind: str, key: str) -> Path:
        return self._root / kind / key

    def key(self, made_from: Sequence[object]) -> str:
        def by_content(part: object) -> str:
            if isinstance(part, Path):
                return self.content_hash(part)
            if callable(part):
                return code_hash([part])
            raise TypeError(f"{part!r} cannot be part of a key")

        made_from = [code_hash([part]) if isinstance(part, Symbol) else part for part in made_from]
        parts = msgspec.json.encode(made_from, enc_hook=by_content, order="deterministic")
        return hashlib.sha256(parts).hexdigest()[:32]

    @contextmanager
    def lock(self, path: Path) -> Iterator[None]:
        """The system frees it when its holder is killed."""
        with self._file_lock(path):
            yield

    def locked_in_turn(self, paths: Iterable[Path]) -> Generator[Path, None, None]:
        """Each path while its lock is held. Those that another job holds come last, so that neither stands idle."""
        from filelock import Timeout

        busy = []
        for path in paths:
            try:
                with self._file_lock(path).acquire(blocking=False):
                    yield path
            except Timeout:
                busy.append(path)
        for path in busy:
            with self.lock(path):
                yield path

    def _file_lock(self, path: Path) -> "BaseFileLock":
        from filelock import FileLock

        self._make_folder(path.parent)
        return FileLock(path.with_name(f"{path.name}.lock"))

    def content_hash(self, path: Path) -> str:
        """A file's sha256; for a folder, that of the names and hashes of its visible files."""
        if path.is_dir():
            files = [child for child in sorted(path.iterdir()) if not child.name.startswith(".") and child.exists()]
            return hashlib.sha256(json.dumps([(f.name, self.content_hash(f)) for f in files]).encode()).hexdigest()
        # No edit keeps the change time, even one that restores the modification time.
        status = path.stat()
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} "
        note = self._root / "hashes" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
        is_large = status.st_size > 1_000_000
        with suppress(OSError):
            if is_large and (remembered := note.read_text()).startswith(stamp):
                return remembered.removeprefix(stamp)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if is_large:
            with suppress(OSError), writing(note) as partial:
                self._make_folder(note.parent)
                partial.write_text(stamp + digest)
        return digest

    def listing(self) -> list[Listed]:
        found = []
        for path in sorted(self._root.glob(f"*/[!.]*/{DESCRIPTION}")):
            size = sum(file.stat().st_size for file in path.parent.iterdir())
            with suppress(LexiscopeError):
                found.append(
                    Listed(path.parent.parent.name, read_json(path, Description).label, size / 1e6, path.parent)
                )
        return found

    def clear(self, kinds: Sequence[str] = ()) -> None:
        for folder in [self._root / kind for kind in kinds] or [self._root]:
            if folder.exists():
                shutil.rmtree(folder)

    def _make_folder(self, folder: Path) -> None:
        # Users' own tables end up here, and are not for other accounts to read.
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)

    def _intact(self, folder: Path) -> Description | None:
        with suppress(LexiscopeError, OSError):
            description = read_json(folder / DESCRIPTION, Description)
            if all(self.content_hash(folder / name) == wanted for name, wanted in description.checksums.items()):
                return description
        return None

    def _build(self, folder: Path, label: str, made_from: Sequence[object], build: Callable[[Path], object]) -> str:
        partial, log = folder.with_name(f".{folder.name}.partial"), io.StringIO()
        for leftover in (partial, folder):
            shutil.rmtree(leftover, ignore_errors=True)
        partial.mkdir()
        try:
            with redirect_stdout(log):
                build(partial)
            if self.key(made_from) != folder.name:
                raise LexiscopeError(f"{label} was changed while it was being read. Try again.")
            checksums = {file.name: self.content_hash(file) for file in partial.iterdir()}
            write_json(Description(label, checksums, log.getvalue()), partial / DESCRIPTION)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return log.getvalue()
