"""Hand over to Snakemake, with the workflow that ships in the package."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import yaml

from lexiscope.errors import LexiscopeError
from lexiscope.locations import WORKFLOW_ROOT

SETS_CORES = re.compile(r"--(cores|jobs|profile|executor)(=|$)|-[cje]")


def _take(arguments: list[str], flags: tuple[str, ...], value: str) -> tuple[list[str], list[str]]:
    """The values of every use of a flag, and the other arguments. Snakemake keeps only the last use."""
    taken, rest, taking, is_first = [], [], False, False
    for argument in arguments:
        flag, _, attached = argument.partition("=")
        if flag in flags:
            taken += [attached] * bool(attached)
            taking, is_first = True, not attached
        elif taking and not argument.startswith("-") and (is_first or re.fullmatch(value, argument)):
            taken.append(argument)
            is_first = False
        else:
            rest.append(argument)
            taking = False
    return taken, rest


def _shipped(path: str) -> str:
    """`configs/variants.yaml` and `profiles/slurm` are found from any folder."""
    return str(WORKFLOW_ROOT / path) if not Path(path).exists() and (WORKFLOW_ROOT / path).exists() else path


def _embedding_entry(text: str) -> dict[str, str]:
    name, _, place = ("", "", text) if Path(text).exists() else text.rpartition("=")
    path = Path(place).expanduser()
    name = name or re.sub(r"(\.(txt|vec|bin|npy|gz|bz2|zip|words))+$", "", path.name)
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("-._")
    if path.is_dir() or (not path.exists() and re.fullmatch(r"[\w-]+/[\w-]+(\.\d[\w-]*)*", place)):
        return {"name": name, "model": place}
    is_catalogue_name = not path.exists() and place == name
    return {"name": name} if is_catalogue_name else {"name": name, "path": place}


def _extra_embeddings(overlays: list[str]) -> list[Any]:
    """Those of the user's own config, which --config would replace."""
    entries: list[Any] = []
    for overlay in overlays:
        with suppress(yaml.YAMLError, AttributeError):  # Snakemake will say what is wrong with the file
            entries = yaml.safe_load(Path(overlay).read_bytes()).get("extra_embeddings", entries)
    return entries or []


def snakemake_command(arguments: list[str], starter: bool, embeddings: list[str]) -> list[str]:
    overlays, arguments = _take(arguments, ("--configfile", "--configfiles"), r".*\.(ya?ml|json)")
    settings, arguments = _take(arguments, ("--config", "-C"), r"\w+=.*")
    profiles, arguments = _take(arguments, ("--profile",), "(?!)")
    overlays = [str(WORKFLOW_ROOT / "configs" / "starter.yaml")] * starter + list(map(_shipped, overlays))
    for overlay in overlays:
        if not Path(overlay).is_file():
            raise LexiscopeError(f"The config file {overlay} does not exist.")
    if embeddings:
        entries = [*_extra_embeddings(overlays), *map(_embedding_entry, embeddings)]
        settings.append(f"extra_embeddings={json.dumps(entries)}")
    arguments += [part for profile in profiles for part in ("--profile", _shipped(profile))]
    if not any(map(SETS_CORES.match, arguments)):
        arguments += ["--cores", "all"]
    return [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW_ROOT / "Snakefile"), *arguments),
        *(["--configfile", *overlays] if overlays else []),
        *(["--config", *settings] if settings else []),
    ]


def run_workflow(arguments: list[str], starter: bool, embeddings: list[str]) -> NoReturn:
    os.execv(sys.executable, snakemake_command(arguments, starter, embeddings))
