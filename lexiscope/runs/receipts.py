"""Each job leaves a receipt in the results folder, so what reruns is decided by the folder alone."""

import platform
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from lexiscope.core.files import read_json
from lexiscope.errors import LexiscopeError

PACKAGES = (
    "snakemake",
    "numpy",
    "scipy",
    "pandas",
    "pyarrow",
    "duckdb",
    "torch",
    "gensim",
    "sentence-transformers",
    "wordfreq",
)


@dataclass(frozen=True)
class Receipt:
    signature: str  # of the job's settings, code and inputs
    outputs: list[str]  # within the results folder
    upstream: list[str] = field(default_factory=list)  # the signatures of the jobs that fed it
    checksums: dict[str, str] = field(default_factory=dict)  # of the outside files that it read
    versions: dict[str, str] = field(default_factory=dict)
    seconds: float = 0
    megabytes: float = 0


@dataclass(frozen=True)
class JobOutline:
    """A job of the present config."""

    script: str
    name: str  # its wildcards
    signature: str
    outputs: list[Path]
    receipt: Path
    needs: list[str]  # the scripts of the jobs that feed it


def read_receipt(path: Path) -> Receipt | None:
    """A damaged one is as good as none: its job reruns."""
    with suppress(LexiscopeError):
        return read_json(path, Receipt)
    return None


def library_versions() -> dict[str, str]:
    from lexiscope import __version__

    versions = {"lexiscope": __version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):  # a job's conda environment has no Snakemake
            versions[package] = metadata.version(package)
    return versions


def merged_versions(receipts: Iterable[Receipt]) -> dict[str, str]:
    """Each library's version, or all of them where jobs differ."""
    found: dict[str, set[str]] = {}
    for receipt in receipts:
        for package, version in receipt.versions.items():
            found.setdefault(package, set()).add(version)
    return {package: ", ".join(sorted(versions)) for package, versions in found.items()}
