"""A whole run beside that of an earlier commit, each in float32 on one core and from nothing."""

import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.checkouts import copy_of_checkout, megabytes_in
from benchmarks.measure import Measurement, measure_command

HAS_BFLOAT16 = re.compile(r"torch\.cpu\._is_\w+_supported\(\)")
TARGET = 0.7


def _in_float32(project: Path, config: Path, results: Path) -> Measurement:
    """It runs in the present folder, to which the config's paths are relative."""
    (hardware,) = project.rglob("hardware.py")
    hardware.write_text(HAS_BFLOAT16.sub("False", hardware.read_text()))
    environment = [f"PYTHONPATH={project}", "PYTHONSAFEPATH=1", f"LEXISCOPE_CACHE={project / 'cache'}"]
    environment.append("PYTHONDONTWRITEBYTECODE=")  # or else each job would compile the package again
    options = ["--cores", "1", "--quiet", "all", "--configfile", str(config), "--config", f"results={results}"]
    return measure_command(["env", *environment, sys.executable, "-m", "lexiscope", "run", *options])


def run(folder: Path, config: Path, commit: str) -> Iterator[str]:
    projects = [copy_of_checkout(folder / f"commit-{own or 'present'}", own) for own in (commit, None)]
    folders = [Path(os.path.relpath(project / "results" / "run")) for project in projects]
    with ThreadPoolExecutor(2) as pool:  # side by side, so that other work on the machine slows both alike
        seconds = [own.cpu_seconds for own in pool.map(_in_float32, projects, [config, config], folders)]
    yield "\n| Commit | CPU time | Results | Of which models |\n|---|---|---|---|"
    for name, results, own in zip((commit, "present"), folders, seconds, strict=True):
        sizes = (f"{megabytes_in(place):,.0f} MB" for place in (results, results / "models"))
        yield f"| {name} | {own / 60:.1f} min | {' | '.join(sizes)} |"
    ratio = seconds[1] / seconds[0]
    yield f"\nThe ratio is {ratio:.2f}, and the target {TARGET}: {'met' if ratio <= TARGET else '**missed**'}."
