"""Open plain, compressed and archived files as bytes."""

import bz2
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, cast

from isal import igzip, isal_zlib

from lexiscope.errors import LexiscopeError, unknown_name

DECOMPRESSORS = cast(dict[str, Callable[..., IO[bytes]]], {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open})
# zipfile raises RuntimeError for passwords and for methods that it lacks.
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    cast(type[Exception], isal_zlib.error),
    lzma.LZMAError,
)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise LexiscopeError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    except DAMAGE as error:
        raise LexiscopeError(
            f"{path} is cut short, damaged or not the kind of file that its name says ({error}). "
            "Copy or download it again."
        ) from error


class Stream:
    """Unpacked bytes. Only failures to read are blamed on the file, so a full disk is not."""

    def __init__(self, file: IO[bytes], path: Path, member: str | None) -> None:
        self._file = file
        self._path = path
        self.name = f"{path} ({member})" if member else str(path)

    def read(self, size: int) -> bytes:
        with _blaming(self._path):
            return self._file.read(size)


@contextmanager
def open_stream(path: Path, member: str | None = None, usual_member: str | None = None) -> Iterator[Stream]:
    """From a zip archive take `member`, or else `usual_member`, or else its only file."""
    with ExitStack() as stack:
        with _blaming(path):
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _choose_member(path, archive.namelist(), member, usual_member)
                file = stack.enter_context(archive.open(member))
            elif member:
                raise LexiscopeError(f"{path} is not a .zip archive. Remove `member: {member}`.")
            if decompress := DECOMPRESSORS.get(Path(member or path).suffix.lower()):
                file = stack.enter_context(decompress(file))
        yield Stream(file, path, member)


@contextmanager
def unpacked(path: Path, member: str | None, scratch: Path) -> Iterator[Path]:
    """A plain file with the same content, for libraries that need a path."""
    with open_stream(path, member) as stream, TemporaryDirectory(dir=scratch) as folder:
        plain = Path(folder, "unpacked")  # no suffix, from which they would guess a compression
        if path.suffix.lower() in (".zip", *DECOMPRESSORS):
            with plain.open("wb") as file:
                file.writelines(iter(lambda: stream.read(2**20), b""))
        else:
            plain.symlink_to(path.resolve())
        yield plain


def _choose_member(path: Path, names: list[str], member: str | None, usual: str | None) -> str:
    files = [name for name in names if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")]
    if member in files:
        return str(member)
    matches = [name for name in files if PurePosixPath(name).name == (member or usual)]
    if member and not matches:
        raise LexiscopeError(f"{path}: {unknown_name('member', member, files)}")
    choices = matches or files
    if len(choices) != 1:
        raise LexiscopeError(
            f"{path} holds {len(choices)} files. Choose one with `member:` ({', '.join(choices[:20])})."
        )
    return choices[0]


def find_file(folder: Path, *names: str) -> Path:
    """Find one file of a format that has several, under any of its names."""
    if not folder.is_dir():
        raise LexiscopeError(f"{folder} is not a folder. Give the folder that holds {names[0]}.")
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise LexiscopeError(f"{folder} has no {' or '.join(names)}. Put that file of the release there.")
