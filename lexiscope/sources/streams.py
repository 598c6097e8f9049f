"""Open plain, compressed and archived files as bytes."""

import bz2
import io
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
DAMAGED_FILE_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,  # from zipfile, for a password or a compression method that it lacks
    zipfile.BadZipFile,
    zlib.error,
    cast(type[Exception], isal_zlib.error),
    lzma.LZMAError,
    UnicodeError,  # from UTF-16, where stray bytes cannot be kept
)
COPY_CHUNK_BYTES = 2**20
MOST_MEMBERS_LISTED = 20


@contextmanager
def _explaining_read_errors(path: Path) -> Iterator[None]:
    """Turn a failure to open or unpack `path` into an error that names it and the remedy."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise LexiscopeError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    except DAMAGED_FILE_ERRORS as error:
        raise LexiscopeError(
            f"{path} is cut short, damaged or not the kind of file that its name says ({error}). "
            "Copy or download it again."
        ) from error


class Stream:
    """The unpacked bytes of a file, and its `name` for messages.

    Only a failure inside `read` is reported as damage to the file, so the caller's full disk is not.
    """

    def __init__(self, file: IO[bytes], path: Path, member: str | None) -> None:
        self._file = file
        self._path = path
        self.name = f"{path} ({member})" if member else str(path)

    def read(self, size: int) -> bytes:
        with _explaining_read_errors(self._path):
            return self._file.read(size)

    def text_lines(self, encoding: str, longest: int) -> Iterator[str]:
        """Yield the lines, in parts of at most `longest` characters. A stray byte is read as a lone surrogate."""
        text = io.TextIOWrapper(self._file, encoding, errors="surrogateescape")
        with _explaining_read_errors(self._path):
            while line := text.readline(longest):
                yield line


@contextmanager
def open_stream(path: Path, member: str | None = None, usual_member: str | None = None) -> Iterator[Stream]:
    """Open a file, and unpack it as its suffix says.

    Args:
        path: A plain, .gz, .bz2, .xz or .zip file.
        member: The user's choice among the files of a zip archive.
        usual_member: The file to take if the user chose none. Failing that, the archive must hold just one.
    """
    with ExitStack() as stack:
        with _explaining_read_errors(path):
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _choose_member(path, archive.namelist(), member, usual_member)
                file = stack.enter_context(archive.open(member))
            elif member:
                raise LexiscopeError(f"{path} is not a .zip archive. Remove `member: {member}`.")
            suffix = Path(member or path).suffix.lower()
            if suffix in DECOMPRESSORS:
                file = stack.enter_context(DECOMPRESSORS[suffix](file))
        yield Stream(file, path, member)


@contextmanager
def unpacked(path: Path, member: str | None, scratch: Path) -> Iterator[Path]:
    """Yield a temporary plain file with the same content, in the folder `scratch`, for a library that needs a path."""
    with open_stream(path, member) as stream, TemporaryDirectory(dir=scratch) as folder:
        plain = Path(folder, "unpacked")  # no suffix, from which the library would guess a compression
        if path.suffix.lower() in (".zip", *DECOMPRESSORS):
            with plain.open("wb") as file:
                while chunk := stream.read(COPY_CHUNK_BYTES):
                    file.write(chunk)
        else:
            plain.symlink_to(path.resolve())
        yield plain


def _choose_member(path: Path, archived_names: list[str], member: str | None, usual_member: str | None) -> str:
    """Return the full name of the file to read. A member may be given without its folders."""
    files = [name for name in archived_names if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")]
    if member and member in files:
        return member
    matches = [name for name in files if PurePosixPath(name).name == (member or usual_member)]
    if member and not matches:
        raise LexiscopeError(f"{path}: {unknown_name('member', member, files)}")
    choices = matches or files
    if len(choices) != 1:
        listed = ", ".join(choices[:MOST_MEMBERS_LISTED])
        raise LexiscopeError(f"{path} holds {len(choices)} files. Choose one with `member:` ({listed}).")
    return choices[0]


def find_file(folder: Path, *names: str) -> Path:
    """Find one file of a format that has several, under any of the names that it goes by."""
    if not folder.is_dir():
        raise LexiscopeError(f"{folder} is not a folder. Give the folder that holds {names[0]}.")
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise LexiscopeError(f"{folder} has no {' or '.join(names)}. Put that file of the release there.")
