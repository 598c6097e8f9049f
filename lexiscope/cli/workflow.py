"""Hand over to Snakemake, with the workflow that ships in the package."""

import json
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import NoReturn

import platformdirs

from lexiscope.cli.watch import watch
from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.locations import WORKFLOW_ROOT, shipped
from lexiscope.pipeline.inputs import embedding_at
from lexiscope.pipeline.overlays import read_config

SETS_CORES = re.compile(r"--(cores|jobs|profile|executor)(=|$)|-[cje]")
QUIET = re.compile(r"(-q|--quiet)(=|$)")  # it hides the lines from which progress is read


def _take(arguments: list[str], flags: tuple[str, ...], value: str) -> tuple[list[str], list[str]]:
    """The values of every use of a flag, and the other arguments. Snakemake keeps only the last use."""
    taken, rest, taking, is_first = [], [], False, False
    for argument in arguments:
        flag, _, attached = argument.partition("=")
        if flag in flags:
            if attached:
                taken.append(attached)
            taking, is_first = True, not attached
        elif taking and not argument.startswith("-") and (is_first or re.fullmatch(value, argument)):
            taken.append(argument)
            is_first = False
        else:
            rest.append(argument)
            taking = False
    return taken, rest


def _embedding_entry(text: str) -> dict[str, str]:
    name, _, place = ("", "", text) if Path(text).exists() else text.rpartition("=")
    name = name or re.sub(r"(\.(txt|vec|bin|npy|gz|bz2|zip|words))+$", "", Path(place).name)
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("-._")
    is_catalogue_name = not Path(place).exists() and place == name
    return {"name": name} if is_catalogue_name else {"name": name, **embedding_at(place)}


def snakemake_command(arguments: list[str], preset: str | None, added: list[str], dropped: list[str]) -> list[str]:
    overlays, arguments = _take(arguments, ("--configfile", "--configfiles"), r".*\.(ya?ml|json)")
    settings, arguments = _take(arguments, ("--config", "-C"), r"\w+=.*")
    profiles, arguments = _take(arguments, ("--profile",), "(?!)")
    overlays = [str(shipped(overlay)) for overlay in overlays]
    if preset:
        overlays.insert(0, str(WORKFLOW_ROOT / "configs" / f"{preset}.yaml"))
    for overlay in overlays:
        if not Path(overlay).is_file():
            raise LexiscopeError(f"The config file {overlay} does not exist.")
        read_config(overlay)  # Snakemake would answer a slip in it with a traceback
    if added:
        settings.append(f"added_embeddings={json.dumps(list(map(_embedding_entry, added)))}")
    if dropped:
        settings.append(f"dropped_embeddings={json.dumps(dropped)}")
    arguments += [part for profile in profiles for part in ("--profile", str(shipped(profile)))]
    if not any(map(SETS_CORES.match, arguments)):
        arguments += ["--cores", "all"]
    return [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW_ROOT / "Snakefile"), *arguments),
        *(["--configfile", *overlays] if overlays else []),
        *(["--config", *settings] if settings else []),
    ]


def _use_writable_home() -> None:
    """Snakemake, the hub and lexiscope all keep caches in the home folder, which some clusters' nodes cannot write."""
    caches = platformdirs.user_cache_path()
    try:
        caches.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=caches).close()
    except OSError:
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_CONFIG_HOME"] = str(Path(".cache").absolute())
        print(f"{NOTE}{caches} cannot be written, so caches are kept in .cache here.", file=sys.stderr)


def run_workflow(command: list[str], verbose: bool) -> NoReturn:
    _use_writable_home()
    if verbose or any(map(QUIET.match, command)):
        os.execv(sys.executable, command)
    sys.exit(watch(command))
