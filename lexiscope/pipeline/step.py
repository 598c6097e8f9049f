"""One job as the rules see it: its inputs, the signature that decides reruns, and its command."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexiscope.locations import PACKAGE, WORKFLOW_ROOT
from lexiscope.pipeline.fingerprint import code_hash, content_hash, module_path

SCRIPTS = WORKFLOW_ROOT / "workflow_scripts"


@dataclass(frozen=True)
class Step:
    script: str
    inputs: Sequence[Path] = ()  # outputs of other jobs
    settings: dict[str, Any] = field(default_factory=dict)
    places: dict[str, Any] = field(default_factory=dict)
    # Users' files count by content alone: Snakemake's own checks go by dates, which mislead both ways.
    own_files: Sequence[Path] = ()
    modules: Sequence[str] = ()  # those that the script imports by name
    tracks_code: bool = True

    def signature(self, upstream: str) -> str:
        code = [SCRIPTS / f"{self.script}.py", *map(module_path, self.modules)]
        parts = {
            "script": self.script,
            "settings": self.settings,
            "code": code_hash(code) if self.tracks_code else None,
            "upstream": upstream,
            "content": [content_hash(path) for path in self.own_files],
        }
        return json.dumps(parts, sort_keys=True)


Describe = Callable[..., Step]


def inputs_of(describe: Describe) -> Callable[[Any], list[str]]:
    return lambda wildcards: [str(path) for path in dict.fromkeys(describe(**wildcards).inputs)]


def params_of(
    describe: Describe, sign: Callable[[Step], str], results: Path, in_conda: bool
) -> dict[str, Callable[..., Any]]:
    """Snakemake ignores a param that takes `input`, so the interpreter and the paths are free to move."""

    def command(wildcards: Any, input: Any, output: Any, threads: int) -> list[str]:
        call = {
            "package": PACKAGE,
            "results": results,
            "outputs": dict(output),
            "places": describe(**wildcards).places,
            "threads": threads,
        }
        return [
            "python" if in_conda else sys.executable,
            str(SCRIPTS / "run.py"),
            json.dumps(call, default=str),
        ]

    return {"command": command, "signature": lambda wildcards: sign(describe(**wildcards))}


def needs(megabytes: int | Callable[..., int], minutes: int) -> dict[str, Callable[..., int]]:
    """A rule's resources, doubled on each retry."""

    def memory(wildcards: Any) -> int:
        return megabytes(**wildcards) if callable(megabytes) else megabytes

    return {
        "mem_mb": lambda wildcards, attempt: memory(wildcards) * 2 ** (attempt - 1),
        "runtime": lambda wildcards, attempt: minutes * 2 ** (attempt - 1),
    }
