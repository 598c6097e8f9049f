"""The default run from end to end, with its downloads served locally. It is killed once, and resumed.

It runs in a copy of the workflow, whose catalogue points at the server and has the stand-ins' checksums.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import psutil
import yaml

from benchmarks.catalogue_stand_ins import StandIns
from benchmarks.checkouts import copy_of_checkout, megabytes_in
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merged
from lexiscope.pipeline.schema import validate
from lexiscope.runs.receipts import read_receipt

KILLED_AFTER_JOBS = 40


class Usage(NamedTuple):
    megabytes: float  # the most that all the run's processes held at once
    cpu_seconds: float


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _gather(served: Path, data: Path, stand_ins: StandIns) -> None:
    shutil.rmtree(served, ignore_errors=True)
    served.mkdir()
    for name in {file.name for source in Config(validate(merged(()))).inputs for file in source.files}:
        real = next(data.rglob(name), None)
        (served / name).symlink_to((real or stand_ins.file(name)).resolve())


def _point_at(catalogue: Path, served: Path, address: str) -> None:
    sources = yaml.safe_load(catalogue.read_bytes())
    for file in (file for source in sources.values() for file in source.get("files", ())):
        if (path := served / file["name"]).exists():
            with path.open("rb") as content:
                checksum = hashlib.file_digest(content, "sha256").hexdigest()
            file |= {"size": path.stat().st_size, "addresses": [{"url": f"{address}/{path.name}", "sha256": checksum}]}
    catalogue.write_text(yaml.safe_dump(sources))


def _watched(command: Sequence[str], project: Path, killed_after: int | None) -> Usage:
    environment, peak = os.environ | {"PYTHONPATH": str(project), "no_proxy": "127.0.0.1"}, 0
    with psutil.Popen(command, cwd=project, env=environment, start_new_session=True) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                processes = [run, *run.children(recursive=True)]
                peak = max(peak, sum(own.memory_info().rss for own in processes))
                seconds = sum(sum(own.cpu_times()[:4]) for own in processes)  # with those of finished children
            if killed_after and len(list(project.glob("results/*/receipts/**/*.json"))) >= killed_after:
                os.killpg(run.pid, signal.SIGKILL)
                return Usage(peak / 1e6, seconds)
            time.sleep(1)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return Usage(peak / 1e6, seconds)


def _jobs_table(results: Path) -> Iterator[str]:
    jobs = defaultdict(list)
    for path in sorted((results / "receipts").rglob("*.json")):
        rule, *wildcards = path.relative_to(results / "receipts").with_suffix("").parts
        if receipt := read_receipt(path):
            jobs[" ".join([rule, *wildcards[:2], "fused"] if "fused" in wildcards else [rule])].append(receipt)
    yield "| Jobs | Count | Longest | Peak |\n|---|---|---|---|"
    for kind, own in jobs.items():
        longest, peak = max(job.seconds for job in own), max(job.megabytes for job in own)
        yield f"| {kind} | {len(own)} | {longest:,.0f} s | {peak:,.0f} MB |"


def run(folder: Path, data: Path, glove: Path, scale: float, arguments: Sequence[str]) -> Iterator[str]:
    """`data` has the real files, by their names in the catalogue. `arguments` go to `lexiscope run`."""
    stand_ins = StandIns(folder, glove, next(data.rglob("Concreteness_ratings_*.txt")), scale)
    project, served = copy_of_checkout(folder / "rehearsal"), folder / "served"
    _gather(served, data, stand_ins)
    places = ["--config", f"mirror={stand_ins.hub_folder().resolve()}", "cache=cache"]
    command = [sys.executable, "-m", "lexiscope", "run", "--cores", "2", *places, *arguments]
    with _serving(served) as address:
        _point_at(project / "resources" / "sources.yaml", served, address)
        start = time.perf_counter()
        parts = _watched(command, project, KILLED_AFTER_JOBS), _watched(command, project, None)
    minutes = (time.perf_counter() - start) / 60
    peak, cpu_minutes = max(own.megabytes for own in parts), sum(own.cpu_seconds for own in parts) / 60
    (results,) = (project / "results").glob("[!.]*")
    places_used = {"downloads": project / "resources" / "downloads", "cache": project / "cache", "results": results}
    disk = ", ".join(f"{name} {megabytes_in(place):,.0f} MB" for name, place in places_used.items())
    yield f"\nThe default run took {minutes:.0f} min on two cores, and {cpu_minutes:.0f} min of processor time."
    yield f"It held {peak:,.0f} MB at most."
    yield f"On disk: {disk}.\n"
    yield from _jobs_table(results)
