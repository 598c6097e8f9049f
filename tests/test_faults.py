"""Kills, a full disk and damaged files: nothing partial passes for a result, and the cause is shown."""

import errno
import fcntl
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from in_process import SMALLEST, JobFailedError, Study
from project import ROOT, copy_from_checkout
from waiting import wait_until

import lexiscope
from lexiscope.cache.entries import Cache
from lexiscope.core.locks import locked
from lexiscope.locations import RESOURCES
from lexiscope.pipeline import call, hooks
from lexiscope.pipeline.graph import RUNNER
from lexiscope.sources import catalogue

GLOVE = (RESOURCES / "starter" / "glove.50d.txt.gz").read_bytes()
REMOTE_TABLE = "results/starter/tables/embeddings/remote.parquet"
GLOVE_TABLE = "results/starter/tables/embeddings/starter-glove.parquet"
NORMS_TABLE = "results/starter/tables/norms/starter-norms.parquet"
METRICS = "results/starter/metrics.csv"
BASELINE = "results/starter/models/norms/starter-norms/frequency/none.npz"
# Python runs this in each process of a run. The run leads a group of its own, so nothing else is killed.
KILL_BEFORE_A_TABLE_IS_NAMED = """
import fnmatch, os, signal, sys

def kill_run(event, arguments):
    if event == "os.rename" and os.path.isdir(arguments[0]) and fnmatch.fnmatch(arguments[0], "*/tables/*.partial"):
        os.killpg(os.getpgrp(), signal.SIGKILL)

sys.addaudithook(kill_run)
"""


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "my study", **SMALLEST)


def signal_when(study, has_happened, signal_number, *arguments):
    """Send a signal to a run and all its jobs, as a terminal does, and give the run's exit status and output.

    The run must stand still once `has_happened`, and must have printed a line by then.
    """
    with study.start(study.command(*arguments)) as process:
        first_line = process.stdout.readline()
        wait_until(lambda: has_happened() or process.poll() is not None)
        assert has_happened(), first_line + process.stdout.read()
        os.killpg(process.pid, signal_number)
        output = first_line + process.stdout.read()
    return process.returncode, output


class FaultyHandler(BaseHTTPRequestHandler):
    """Serves the starter's vectors, with the next of its server's `faults` each time."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if self.path == "/gone":
            return self.send_error(404)
        fault = server.faults.pop(0) if server.faults else None
        if fault == "503":
            return self.send_error(503)
        body = b"<!DOCTYPE html><html>Sign in</html>" if fault == "page" else GLOVE
        self.send_response(200)  # Range is ignored
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("drop", "stall") else body)
        if fault == "stall":
            server.stalls.append(self.path)
            server.released.wait()


@pytest.fixture
def server(study, monkeypatch):
    """Put a copy of lexiscope in the study, whose catalogue has the entry `remote` on a local server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadingHTTPServer(("127.0.0.1", 0), FaultyHandler)
    vars(server).update(requests=[], faults=[], stalls=[], released=threading.Event())
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    checksum = hashlib.sha256(GLOVE).hexdigest()
    addresses = [{"url": f"http://127.0.0.1:{server.server_port}/{path}", "sha256": checksum} for path in ("gone", "v")]
    entry = {"title": "Remote", "roles": ["embeddings"], "format": "vectors", "licence": "PDDL", "citation": "GloVe"}
    entry["files"] = [{"name": "remote.txt.gz", "size": len(GLOVE), "addresses": addresses}]
    for part in ("lexiscope", "configs", "envs", "profiles", "rules", "workflow_scripts", "resources/starter"):
        copy_from_checkout(part, study.root)
    for part in ("Snakefile", "config.yaml", "resources/sources.yaml"):
        shutil.copy(ROOT / part, study.root / part)
    with (study.root / "resources" / "sources.yaml").open("a") as listing:
        yaml.safe_dump({"remote": entry}, listing)
    study.configure(extra_embeddings=["remote"])
    monkeypatch.setattr(catalogue, "RESOURCES", study.root / "resources")
    catalogue.load_catalogue.cache_clear()
    yield server
    catalogue.load_catalogue.cache_clear()
    server.released.set()
    server.shutdown()


def test_a_download_outlasts_a_page_ctrl_c_a_kill_and_faults_and_is_never_repeated(study, server):
    downloads = study.root / "resources" / "downloads"
    server.faults = ["page"] * 20
    with pytest.raises(JobFailedError) as failure:
        study.run("download")
    ending = str(failure.value).rpartition("Error: ")[2]
    assert all(word in ending for word in ("/gone", "/v", "mirror", "starter")), ending

    server.faults = ["stall", "stall", "503", "drop"]
    status, output = signal_when(study, lambda: len(server.stalls) == 1, signal.SIGINT, REMOTE_TABLE)
    progress, *conclusion = output.splitlines()
    assert status == 130 and progress.startswith("Downloading")
    assert conclusion == ["Interrupted. Finished jobs are kept, and the same command goes on from here."]
    assert "Traceback" not in (study.results / "logs" / "snakemake.txt").read_text()

    signal_when(study, lambda: len(server.stalls) == 2, signal.SIGKILL, REMOTE_TABLE)
    assert not [path for path in downloads.rglob("remote.txt.gz") if path.is_file()]

    study.output_of(study.command("download"))
    study.run(REMOTE_TABLE, GLOVE_TABLE)
    assert not server.faults and (study.root / REMOTE_TABLE).read_bytes() == (study.root / GLOVE_TABLE).read_bytes()
    requests = len(server.requests)
    assert study.run("download", "--forceall") == {"remote.txt.gz"}
    assert len(server.requests) == requests


def test_ctrl_c_in_a_job_gets_one_line(study):
    script = study.root / "interrupted.py"
    script.write_text("import signal\n\ndef main(table):\n    table.touch()\n    signal.raise_signal(signal.SIGINT)\n")
    with study.planned(NORMS_TABLE) as run:
        (job,) = run.jobs()
        fields = run.call_of(job) | {"script": str(script), "arguments": {}, "log": "job.log"}
    (study.root / NORMS_TABLE).parent.mkdir(parents=True)
    with study.start([sys.executable, RUNNER], stdin=subprocess.PIPE) as process:
        output = process.communicate(json.dumps(fields))[0]
    assert (process.returncode, output) == (130, "The job was interrupted.\n")
    assert not list((study.root / NORMS_TABLE).parent.iterdir())


def test_no_edit_to_the_code_repeats_a_download(study):
    study.configure(extra_embeddings=["glove-50d", "minilm"])
    with study.planned("download") as run:
        assert {(job.spec.script, *job.signed_code) for job in run.jobs()} == {("download_file",), ("download_model",)}


def test_a_run_killed_while_writing_a_table_completes_next_time(study, tmp_path):
    target = "results/starter/tables/wordnet/words.parquet"
    table = study.root / target
    study.run(METRICS)
    study.pretend_to_run()  # the report is not the subject
    whole = table.read_bytes()
    metrics = (study.root / METRICS).read_text()
    study.configure(cache="cache")  # an empty one, so that WordNet is really read

    (tmp_path / "sitecustomize.py").write_text(KILL_BEFORE_A_TABLE_IS_NAMED)
    search_path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    study.output_of(study.command(target, "--force"), succeeds=False, environment={"PYTHONPATH": search_path})
    assert any(study.root.glob("cache/*/tables/*.partial/*.parquet"))
    assert not table.exists()
    with pytest.raises(lexiscope.LexiscopeError, match="no finished run"):
        lexiscope.load(study.results)
    rerun = study.run(METRICS)
    assert "read_wordnet" in rerun and "read_dataset/norms/starter-norms" not in rerun
    assert table.read_bytes() == whole and not list(study.root.rglob("*.partial"))
    assert (study.root / METRICS).read_text() == metrics


def on_a_new_disk(folder, options):
    """Give a prefix that runs a command with a file system of its own at `folder`, and lists what is left there."""
    folder.mkdir(parents=True, exist_ok=True)
    script = f'mount -t tmpfs -o {options} tmpfs "$0" || exit; touch "$0/x" 2>/dev/null; '
    script += '"$@"; code=$?; echo left: $(ls -A "$0").; exit $code'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder)]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("cannot mount a file system here")
    return prefix


def test_a_full_disk_is_named_and_leaves_nothing_partial(study):
    study.run(NORMS_TABLE)  # claims the folder, before the disk is put in it
    small_disk = on_a_new_disk((study.root / GLOVE_TABLE).parent, "size=200k")
    output = study.output_of([*small_disk, *study.command(GLOVE_TABLE)], succeeds=False)
    assert "No space left" in output.rpartition("Error: ")[2] and "left: x." in output
    study.run(GLOVE_TABLE)
    assert (study.root / GLOVE_TABLE).stat().st_size > 200_000


def test_a_read_only_working_folder_gets_one_line(study):
    folder = study.root / "read only"
    in_folder = [*on_a_new_disk(folder, "ro"), "env", "--chdir", str(folder)]
    error, listing = study.output_of([*in_folder, *study.command()[:4], "--starter"], succeeds=False).splitlines()
    assert error.startswith(f"Error: The working folder {folder} cannot be written") and listing == "left: ."


def test_a_damaged_result_and_a_wrong_name_are_named(study):
    study.run(BASELINE)
    table = study.root / NORMS_TABLE
    content = bytearray(table.read_bytes())
    content[100:140] = bytes(40)
    table.write_bytes(content)
    with pytest.raises(JobFailedError, match=r"^Error: \S*starter-norms\.parquet is missing or damaged"):
        study.run(BASELINE, "--force")
    table.unlink()  # as the message says
    assert "read_dataset/norms/starter-norms" in study.run(BASELINE)
    study.configure(norms={"datasets": [{"name": "starter-norms", "exclude": ["zebar"]}]})
    with pytest.raises(JobFailedError, match=r"'zebar'\. Did you mean 'zebra'"):
        study.run("norms")


def test_a_job_that_is_killed_from_outside_is_named(study):
    with study.planned(NORMS_TABLE) as run:
        cause = hooks._cause_of_failure(run.jobs()[0], "Its status is OUT_OF_MEMORY.")
    assert cause.startswith("Error: read_dataset/norms/starter-norms ended") and cause.endswith("OUT_OF_MEMORY.")


def test_the_results_folders_lock_is_refused_in_one_line(study, capsys, monkeypatch):
    def last_line_of_run():
        with pytest.raises(SystemExit):
            study.run(NORMS_TABLE, "--force")
        return capsys.readouterr().err.splitlines()[-1]

    def no_locks(file, operation):
        raise OSError(errno.ENOLCK, "No locks available")

    study.run(NORMS_TABLE)
    with locked(study.results / ".lock", "results"):
        assert last_line_of_run().startswith("Error: another run is writing")
    monkeypatch.setattr(fcntl, "flock", no_locks)
    assert "Set `results`" in last_line_of_run()


def test_clearing_the_cache_waits_for_a_job(study, monkeypatch):
    study.configure(cache="cache")
    cache = Cache(study.root / "cache")
    clearing = threading.Thread(target=cache.clear)
    run_script = call._run_script

    def run_while_clearing(*arguments):
        clearing.start()
        run_script(*arguments)
        assert clearing.is_alive() and cache.listing()

    monkeypatch.setattr(call, "_run_script", run_while_clearing)
    study.run(NORMS_TABLE)
    clearing.join()
    assert (study.root / NORMS_TABLE).exists() and cache.listing() == []
