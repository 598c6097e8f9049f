"""Rehearse the default run from end to end, with its downloads served locally. It is killed once, and resumed.

It runs in a copy of the repository, whose catalogue points at the server and has the checksums of the served files.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import psutil
import yaml

from benchmarks.catalogue_stand_ins import CatalogueStandIns
from benchmarks.checkouts import copy_checkout, megabytes_in
from benchmarks.measure import LEXISCOPE
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merge_with_defaults
from lexiscope.pipeline.schema import validate
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.receipts import Receipt, read_receipt

LOOPBACK = "127.0.0.1"
JOBS_BEFORE_KILL = 40
SECONDS_BETWEEN_SAMPLES = 1


@dataclass
class ProcessTreeUsage:
    """What a process and all its descendants have used, as far as it has been sampled."""

    peak_megabytes: float = 0  # the most that they held at once
    cpu_seconds: float = 0

    def sample(self, root: psutil.Process) -> None:
        """Bring the figures up to date."""
        with suppress(psutil.Error):  # a job may end while it is being read
            processes = [root, *root.children(recursive=True)]
            megabytes = sum(process.memory_info().rss for process in processes) / 1e6
            self.peak_megabytes = max(self.peak_megabytes, megabytes)
            self.cpu_seconds = sum(map(_cpu_seconds_with_finished_children, processes))


def _cpu_seconds_with_finished_children(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def rehearse(folder: Path, data: Path, glove_zip: Path, scale: float, run_arguments: Sequence[str]) -> Iterator[str]:
    """Rehearse the run, and give the lines of a Markdown report.

    Args:
        folder: Where the stand-ins and the copy of the repository are kept.
        data: A folder with real files under their names in the catalogue. Stand-ins are made for those it lacks.
        glove_zip: An archive that has the real GloVe 50d.
        scale: The size of the stand-ins, where 1 is that of the real sources.
        run_arguments: Further arguments for `lexiscope run`.
    """
    concreteness_norms = next(data.rglob("Concreteness_ratings_*.txt"))
    stand_ins = CatalogueStandIns(folder, glove_zip, concreteness_norms, scale)
    checkout = copy_checkout(folder / "rehearsal")
    served = folder / "served"
    _link_default_downloads(served, data, stand_ins)
    settings = [f"mirror={stand_ins.hub_mirror().resolve()}", "cache=cache"]
    command = [*LEXISCOPE, "run", "--cores", "2", "--config", *settings, *run_arguments]
    with _serving(served) as server_url:
        _redirect_catalogue(checkout / "resources" / "sources.yaml", served, server_url)
        start = time.time()
        killed = _run_and_sample(command, checkout, jobs_before_kill=JOBS_BEFORE_KILL)
        resumed = _run_and_sample(command, checkout)
    minutes = (time.time() - start) / 60
    cpu_minutes = (killed.cpu_seconds + resumed.cpu_seconds) / 60
    (results,) = (checkout / "results").glob("[!.]*")
    results_folder = ResultsFolder(results)
    minutes_until_answers = (results_folder.answers_manifest.stat().st_mtime - start) / 60
    yield f"\nThe default run took {minutes:.0f} min on two cores, and {cpu_minutes:.0f} min of processor time."
    yield f"It could be asked after {minutes_until_answers:.0f} min."
    yield f"It held {max(killed.peak_megabytes, resumed.peak_megabytes):,.0f} MB at most."
    yield f"On disk: {_describe_disk_use(checkout, results)}.\n"
    yield from _jobs_table(results_folder.receipts)


def _link_default_downloads(served: Path, data: Path, stand_ins: CatalogueStandIns) -> None:
    """Fill the folder `served` with a link to each file that the default config downloads, or to its stand-in."""
    shutil.rmtree(served, ignore_errors=True)
    served.mkdir()
    default_config = Config(validate(merge_with_defaults(())))
    file_names = {file.name for source in default_config.inputs for file in source.files}
    for name in file_names:
        path = next(data.rglob(name), None) or stand_ins.file(name)
        (served / name).symlink_to(path.resolve())


class _SilentHandler(SimpleHTTPRequestHandler):
    """A handler that serves files without logging each request."""

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    """Serve a folder on a free local port, and give its URL."""
    with ThreadingHTTPServer((LOOPBACK, 0), partial(_SilentHandler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}"
        server.shutdown()


def _redirect_catalogue(catalogue: Path, served: Path, server_url: str) -> None:
    """Rewrite a catalogue so that each served file has the server's address, and its size and checksum there."""
    sources = yaml.safe_load(catalogue.read_bytes())
    listed_files = [listed for source in sources.values() for listed in source.get("files", ())]
    for listed in listed_files:
        path = served / listed["name"]
        if not path.exists():
            continue
        with path.open("rb") as content:
            checksum = hashlib.file_digest(content, "sha256").hexdigest()
        listed["size"] = path.stat().st_size
        listed["addresses"] = [{"url": f"{server_url}/{path.name}", "sha256": checksum}]
    catalogue.write_text(yaml.safe_dump(sources))


def _run_and_sample(command: Sequence[str], checkout: Path, jobs_before_kill: int | None = None) -> ProcessTreeUsage:
    """Run the workflow to its end, or kill all its processes once a number of jobs have finished."""
    environment = os.environ | {"PYTHONPATH": str(checkout), "no_proxy": LOOPBACK}
    usage = ProcessTreeUsage()
    with psutil.Popen(command, cwd=checkout, env=environment, start_new_session=True) as workflow:
        while workflow.poll() is None:
            usage.sample(workflow)
            if jobs_before_kill and _count_finished_jobs(checkout) >= jobs_before_kill:
                os.killpg(workflow.pid, signal.SIGKILL)
                return usage
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if workflow.returncode:
        raise subprocess.CalledProcessError(workflow.returncode, command)
    return usage


def _count_finished_jobs(checkout: Path) -> int:
    return len(list(checkout.glob("results/*/receipts/**/*.json")))


def _describe_disk_use(checkout: Path, results: Path) -> str:
    folders = {"downloads": checkout / "resources" / "downloads", "cache": checkout / "cache", "results": results}
    return ", ".join(f"{name} {megabytes_in(folder):,.0f} MB" for name, folder in folders.items())


def _jobs_table(receipts_folder: Path) -> Iterator[str]:
    """Tabulate the longest time and the highest memory of each kind of job."""
    receipts_by_kind: dict[str, list[Receipt]] = defaultdict(list)
    for path in sorted(receipts_folder.rglob("*.json")):
        receipt = read_receipt(path)
        if receipt:
            receipts_by_kind[_job_kind(path.relative_to(receipts_folder))].append(receipt)
    yield "| Jobs | Count | Longest | Peak |\n|---|---|---|---|"
    for kind, receipts in receipts_by_kind.items():
        longest = max(receipt.seconds for receipt in receipts)
        peak = max(receipt.megabytes for receipt in receipts)
        yield f"| {kind} | {len(receipts)} | {longest:,.0f} s | {peak:,.0f} MB |"


def _job_kind(receipt_path: Path) -> str:
    """Name a job by its rule. The fused models are the largest, so they are told apart by task and data set too.

    Args:
        receipt_path: The path within the folder of receipts, such as `RULE/TASK/DATASET/MODEL/EMBEDDING.json`.
    """
    rule, *wildcards = receipt_path.with_suffix("").parts
    if "fused" not in wildcards:
        return rule
    task, dataset = wildcards[:2]
    return f"{rule} {task} {dataset} fused"
