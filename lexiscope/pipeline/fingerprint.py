"""Hashes of code and of users' files. They go into each rule's params, and so decide what reruns."""

import ast
import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lexiscope.locations import PACKAGE

REMEMBERED = Path(".snakemake") / "lexiscope" / "hashes"


def module_path(module: str) -> Path:
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parse(path: Path) -> tuple[str, frozenset[Path]]:
    """A hash that ignores comments, docstrings and layout, and the package's modules that the file imports."""
    tree = ast.parse(path.read_bytes())
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            imported |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    paths = {module_path(name) for name in imported if name.startswith("lexiscope.")}
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), frozenset(filter(Path.is_file, paths))


def code_hash(files: Iterable[Path]) -> str:
    """Of these files and all that they import from the package, inside functions too."""
    reached, waiting = set[Path](), set(files)
    while waiting:
        reached |= waiting
        waiting = {imported for path in waiting for imported in _parse(path)[1]} - reached
    return hashlib.sha256("".join(sorted(_parse(path)[0] for path in reached)).encode()).hexdigest()[:16]


@cache
def content_hash(path: Path) -> str:
    """A file's sha256; for a folder, that of the names and hashes of its visible files."""
    if path.is_dir():
        files = [child for child in sorted(path.iterdir()) if not child.name.startswith(".") and child.exists()]
        return hashlib.sha256(json.dumps([(f.name, content_hash(f)) for f in files]).encode()).hexdigest()
    # No edit keeps the change time, even one that restores the modification time.
    status = path.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} "
    note = REMEMBERED / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    remembered = note.read_text() if note.exists() else ""
    if remembered.startswith(stamp) and len(remembered) == len(stamp) + 64:
        return remembered.removeprefix(stamp)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text(stamp + digest)
    return digest
