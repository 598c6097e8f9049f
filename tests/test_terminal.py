"""What `lexiscope run` shows."""

import os
import pty
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.console import Console

from lexiscope.cli.display import Display
from lexiscope.cli.estimate import Estimate
from lexiscope.core import progress
from lexiscope.core.progress import PlannedJob


def test_a_run_prints_a_few_lines_and_a_query_that_works(small_project):
    output = small_project.lexiscope("run", "--starter", "--forceall")
    assert len(output.splitlines()) < 25 and "localrule" not in output and "\x1b" not in output
    assert "Testing the models" in output and "Report: results/starter/report.html" in output
    assert "localrule" in (small_project.results / "logs" / "snakemake.txt").read_text()
    assert "flamingo" in small_project.lexiscope(*shlex.split(output.partition("Try:")[2])[1:])
    assert "localrule" in small_project.lexiscope("run", "--starter", "--verbose", "--forcerun", "write_manifest")
    quiet = small_project.lexiscope("run", "--starter", "--quiet", "all", "--forcerun", "write_manifest")
    assert "Report:" in quiet and "jobs done" not in quiet


def test_a_terminal_gets_a_bar_and_keeps_the_notes_and_the_error(small_project):
    norms = small_project.root / "resources" / "starter" / "norms.csv"
    norms.write_text(f"My norms\n\n{norms.read_text()}")
    small_project.configure(norms={"datasets": [{"name": "starter-norms", "exclude": ["zebar"]}]})
    screen, device = pty.openpty()
    command = [sys.executable, "-m", "lexiscope", "run", "--starter"]
    environment, shown = small_project.environment | {"TERM": "xterm", "COLUMNS": "100"}, b""
    with subprocess.Popen(command, cwd=small_project.root, env=environment, stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    text = shown.decode()
    assert process.returncode and "━" in text and " left" in text and "Traceback" not in text
    assert "skipped as a title" in text and "'zebar'. Did you mean 'zebra'" in text and "snakemake.txt" in text


def test_the_time_left_follows_the_pace_of_finished_and_running_jobs():
    estimate = Estimate({name: PlannedJob("fit_final_model", name, 30) for name in "abc"})
    estimate.advance("a", 0, now=0)
    estimate.finish("a", now=90)
    assert estimate.seconds_left(now=90) == 120
    estimate.advance("b", 0, now=90)
    estimate.advance("b", 0.1, now=110)
    assert estimate.seconds_left(now=110) == pytest.approx(180 + 60)


def test_a_long_job_shows_its_own_progress():
    display, console = Display(), Console(width=80, record=True)
    display.estimate.jobs = {"log": PlannedJob("encode_common_words", "[mpnet]", 200)}
    display.advance("log", 0.25)
    display.estimate.running["log"].started -= 100
    console.print(display)
    assert "encode [mpnet]" in (text := console.export_text()) and "25%, about 5 min left" in text


def test_nested_loops_share_out_a_job(monkeypatch):
    shares = []
    monkeypatch.setattr(progress, "_job", "log")
    monkeypatch.setattr(progress, "emit", lambda event: shares.append(event.share))
    for _ in progress.tracked("ab", weights=[1, 3]):
        list(progress.tracked("cd"))
    assert shares == [0.125, 0.25, 0.25, 0.625, 1, 1]
