"""Run Snakemake with its own output in a log, and show the run's progress, notes and errors instead."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock
from typing import TextIO

import msgspec
from rich.console import RenderableType
from rich.live import Live

from lexiscope.cli.display import Display
from lexiscope.core.progress import LISTENING, MARK, Advanced, Event, Planned, Said
from lexiscope.errors import NOTE

# Jobs on a cluster cannot be heard, so the start and the end of each are read from Snakemake's own lines.
JOB_LOG = re.compile(r"    log: (.+\.log)")
JOB_NUMBER = re.compile(r"    jobid: (\d+)")
FINISHED = re.compile(r"Finished jobid: (\d+)")
TROUBLE = re.compile(r"(Error in rule|\w*(Error|Exception)\b|.*\bKilled\b)")
MOST_TROUBLE, LONGEST_LINE = 8, 200


class Watcher:
    def __init__(self, files: ExitStack) -> None:
        self.display, self._files, self._lock = Display(), files, Lock()
        self._log: TextIO | None = None
        self._before_start: list[str] = []
        self._trouble: list[str] = []
        self._last_job = ""
        self._numbered: dict[str, str] = {}
        self._has_cause = False

    def __rich__(self) -> RenderableType:
        with self._lock:
            return self.display.__rich__()

    def read(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line.startswith(MARK):
                with suppress(msgspec.DecodeError):  # two jobs may write at once
                    self._handle(msgspec.json.decode(line.removeprefix(MARK), type=Event))
            elif line.strip():
                self._keep(line)
                self._notice(line.rstrip("\n"))

    def _keep(self, line: str) -> None:
        if self._log is None:
            self._before_start.append(line)
        else:
            with suppress(OSError):  # a full disk must not hide the message about it
                self._log.write(line)

    def _handle(self, event: Event) -> None:
        match event:
            case Planned(jobs, log):
                self.display.estimate.jobs = jobs
                Path(log).parent.mkdir(parents=True, exist_ok=True)
                self._log = self._files.enter_context(Path(log).open("w", buffering=1, encoding="utf-8"))  # noqa: SIM115
                self._keep("".join(self._before_start))
            case Advanced(job, share):
                self._advance(job, share)
            case Said(text):
                self._has_cause |= "Error: " in text
                self.display.say(text)

    def _advance(self, job: str, share: float) -> None:
        with self._lock:
            self.display.advance(job, share)

    def _notice(self, line: str) -> None:
        if line.startswith(NOTE):
            self.display.say(line)
        elif match := JOB_LOG.fullmatch(line):
            self._last_job = match[1]
        elif (match := JOB_NUMBER.fullmatch(line)) and self._last_job:
            self._numbered[match[1]] = self._last_job
            self._advance(self._last_job, 0)
            self._last_job = ""
        elif (match := FINISHED.match(line)) and match[1] in self._numbered:
            with self._lock:
                self.display.estimate.finish(self._numbered[match[1]], time.monotonic())
        elif TROUBLE.match(line):
            self._trouble.append(line[:LONGEST_LINE])

    def close(self, status: int) -> None:
        """Without a job to run, as after a dry run or a wrong config, Snakemake's own words are the answer."""
        if self._log is None:
            sys.stderr.writelines(self._before_start)
        elif status:
            causes = [] if self._has_cause else self._trouble[-MOST_TROUBLE:]
            self.display.say("\n".join([*causes, f"The run stopped. Its whole output is in {self._log.name}."]))


def watch(command: list[str]) -> int:
    """Snakemake's standard output, which only a dry run or a listing uses, goes straight through."""
    with ExitStack() as files:
        watcher = Watcher(files)
        process = subprocess.Popen(
            command, stderr=subprocess.PIPE, env=os.environ | {LISTENING: "1"}, encoding="utf-8", errors="replace"
        )
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to Snakemake too
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        with process, Live(watcher, console=watcher.display.console, transient=True, redirect_stdout=False) as live:
            if not watcher.display.console.is_terminal:
                live.stop()
            watcher.read(process.stderr or ())
        watcher.close(process.returncode)
    return process.returncode
