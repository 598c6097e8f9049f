"""What a run was made from: its inputs' checksums and the packages' versions."""

import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from lexiscope import __version__
from lexiscope.core.store import read_json
from lexiscope.pipeline.fingerprint import content_hash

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


def with_provenance(run: dict[str, Any]) -> dict[str, Any]:
    versions = {"lexiscope": __version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):  # a job's conda environment has no Snakemake
            versions[package] = metadata.version(package)
    return run | {"inputs": list(map(_with_checksums, run["inputs"])), "versions": versions}


def _with_checksums(entry: dict[str, Any]) -> dict[str, Any]:
    entry = dict(entry)
    for path in map(Path, entry.pop("fetched")):
        if entry["model"]:
            receipt = read_json(path)
            entry["model"] = {key: receipt[key] for key in ("model", "revision")}
            path = Path(receipt["folder"])
        entry["sha256"] = entry["sha256"] | ({path.name: content_hash(path)} if path.exists() else {})
    return entry
