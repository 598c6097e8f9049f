"""What `lexiscope run` shows."""

import os
import pty
import shlex
import subprocess
import sys
import sysconfig
import zipfile
from contextlib import suppress

import msgspec
import pytest
from in_process import SMALLEST, Study
from project import ROOT
from rich.console import Console
from serving import serving

from lexiscope.cli import workflow
from lexiscope.cli.display import Display
from lexiscope.cli.estimate import TimeEstimate
from lexiscope.cli.watch import Watcher
from lexiscope.core import progress
from lexiscope.core.progress import Advanced, Failed, Finished, Planned, PlannedJob, SnakemakeComplained
from lexiscope.locations import RESOURCES


def install_wheel(folder):
    """Give the `lexiscope` command of a wheel, in an environment that takes the dependencies from this one."""
    venv = folder / "my venv"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    wheel = next(folder.glob("*.whl"))
    install = ["--python", venv / "bin" / "python", "install", "--no-deps", "--ignore-installed", "--no-compile", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (next(venv.glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    shipped = {f"lexiscope/workflow/{path.relative_to(ROOT)}" for path in RESOURCES.glob("[ls]*/*")}
    assert shipped <= set(zipfile.ZipFile(wheel).namelist())
    return venv / "bin" / "lexiscope"


def test_the_wheel_on_one_core_prints_a_few_lines_and_gives_the_same_metrics(starter_run, tmp_path):
    """It runs with a home folder that cannot be written, as on some clusters' nodes."""
    lexiscope = install_wheel(tmp_path)
    study = Study(tmp_path / "my study", **SMALLEST)
    study.configure(norms={"models": ["knn-5"], "splits": 3})
    (tmp_path / "file").touch()
    environment = {"HOME": str(tmp_path / "file" / "home"), "XDG_CACHE_HOME": "", "PYTHONPATH": ""}
    output = study.output_of([lexiscope, *study.command("--cores", "1")[3:]], environment=environment)

    assert len(output.splitlines()) < 25 and "localrule" not in output and "\x1b" not in output
    assert "caches are kept in .cache" in output
    assert "Testing the models: " in output and "Writing the report: 0 of" not in output
    assert (study.results / "scorecard.txt").read_text().strip() in output
    assert "Report: results/starter/report.html" in output
    assert "localrule" in (study.results / "logs" / "snakemake.txt").read_text()
    suggested = shlex.split(output.partition("Try:")[2])[1:]
    assert "flamingo" in study.output_of([lexiscope, *suggested], environment=environment)
    with serving([lexiscope], study.root, environment) as server:
        assert "has wings" in server.get("/?word=flamingo").text
        assert server.get("/static/page.js").ok
        assert server.get("/report").content == (study.results / "report.html").read_bytes()

    assert "model-labelled" in (study.results / "report.html").read_text()
    rows = (study.results / "metrics.csv").read_text().splitlines()
    assert len(rows) > 10 and set(rows) <= set((starter_run / "metrics.csv").read_text().splitlines())
    assert study.pending() == set()  # to the checkout, which is the same code in another place


def test_a_terminal_gets_a_bar_and_keeps_the_notes_and_the_errors(tmp_path):
    (tmp_path / "norms.csv").write_text(f"My norms\n\n{(RESOURCES / 'starter' / 'norms.csv').read_text()}")
    (tmp_path / "wordnet.zip").write_bytes((RESOURCES / "starter" / "wordnet.zip").read_bytes()[:100_000])
    study = Study(tmp_path, **SMALLEST, wordnet="wordnet.zip")
    study.configure(norms={"datasets": [{"name": "mine", "path": "norms.csv"}]})
    command = study.command("results/starter/models/norms/mine/frequency/none.npz", "--keep-going")
    screen, device = pty.openpty()
    shown = b""
    with study.start(command, {"TERM": "xterm", "COLUMNS": "100"}, stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    text = shown.decode()
    assert process.returncode and "━" in text and " left" in text and "Traceback" not in text
    assert "Note: " in text and "title" in text
    assert "wordnet.zip" in text.rpartition("Error: ")[2] and "snakemake.txt" in text


def test_verbose_hands_the_terminal_to_snakemake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda program, command: sys.exit(command))
    with pytest.raises(SystemExit, match="snakemake"):
        workflow.run_workflow(["python", "-m", "snakemake"], verbose=True)


def test_a_quiet_run_announces_no_jobs(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv(progress.LISTENING, "1")
    Study(tmp_path, **SMALLEST).run("results/starter/tables/norms/starter-norms.parquet")  # it plans with --quiet
    lines = capfd.readouterr().err.splitlines(keepends=True)
    assert any("Planned" in line for line in lines)
    monkeypatch.chdir(tmp_path)
    assert "jobs done" not in shown_for(lines, 0, capfd)


def shown_for(lines, status, capture):
    watcher = Watcher(Display())
    watcher.read(
        line if isinstance(line, str) else progress.MARK + msgspec.json.encode(line).decode() for line in lines
    )
    watcher.conclude(status)
    watcher.close()
    return capture.readouterr().err


def test_snakemakes_words_are_shown_only_where_there_are_no_better(tmp_path, capsys):
    started = ["Building the DAG\n", Planned({}, str(tmp_path / "log.txt")), SnakemakeComplained("qsub: no such queue")]
    assert shown_for(["Nothing to be done.\n"], 0, capsys) == "Nothing to be done.\n"
    assert shown_for(["Building the DAG\n", Failed("Error: a slip")], 1, capsys) == "Error: a slip\n"
    assert "no such queue" in shown_for(started, 1, capsys)
    assert "no such queue" not in shown_for([*started, Failed("Error: a slip")], 1, capsys)


def test_progress_comes_from_events_alone(tmp_path, capsys):
    jobs = {"a.log": PlannedJob("read_dataset", "a", 1), "b.log": PlannedJob("score_task", "b", 1)}
    events = [Planned(jobs, str(tmp_path / "log.txt")), Advanced("a.log", 0), Finished("a.log"), Advanced("b.log", 0)]
    assert "Scoring: 1 of 2 jobs done" in shown_for(events, 0, capsys)


def test_the_time_left_follows_the_pace_of_finished_and_running_jobs():
    estimate = TimeEstimate({name: PlannedJob("fit_final_model", name, 30) for name in "abc"})
    estimate.advance("a", 0, now=0)
    estimate.finish("a", now=90)
    assert estimate.seconds_left(now=90) == 120
    estimate.advance("b", 0, now=90)
    estimate.advance("b", 0.1, now=110)
    assert estimate.seconds_left(now=110) == pytest.approx(180 + 60)


def test_a_long_job_shows_its_own_progress():
    now = 0
    display = Display(clock=lambda: now)
    display.plan({"log": PlannedJob("encode_common_words", "[mpnet]", 200)})
    display.advance("log", 0.25)
    now = 100
    console = Console(width=80, record=True)
    console.print(display)
    text = console.export_text()
    assert "encode [mpnet]" in text and "25%, about 5 min left" in text


def test_nested_loops_share_out_a_job(monkeypatch):
    shares = []
    monkeypatch.setattr(progress, "emit", lambda event: shares.append(event.share))
    with progress.reporting_for("log"):
        for _ in progress.with_progress("ab", weights=[1, 3]):
            list(progress.with_progress("cd"))
    assert shares == [0.125, 0.25, 0.25, 0.625, 1, 1]
