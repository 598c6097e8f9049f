"""A run's progress: live bars on a terminal, and a few plain lines elsewhere."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from threading import Lock

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from lexiscope.cli.estimate import RunningJob, TimeEstimate, roughly
from lexiscope.cli.output import printable
from lexiscope.core.progress import PlannedJob
from lexiscope.core.trials import DEFAULT_VARIANT

# By how the name of a job's script starts.
STAGES = {
    "download": "Downloading",
    "read": "Reading the sources",
    "pool": "Reading the sources",
    "list": "Reading the sources",
    "map": "Reading the sources",
    "cut": "Reading the corpus",
    "find_contexts": "Finding the corpus's contexts",
    "learn": "Learning word vectors",
    "encode": "Encoding words",
    "index": "Indexing the knowledge",
    "train": "Indexing the knowledge",
    "predict": "Testing the models",
    "fit": "Fitting the final models",
    "write_answers": "Fitting the final models",
    "score": "Scoring",
    "export": "Exporting",
}
LAST_STAGE = "Writing the report"
MOST_JOBS_SHOWN = 4
SHOWN_AFTER_SECONDS = 2  # a shorter job gets no bar
LONGEST_SILENCE_SECONDS = 600  # between plain lines
# Widths are in characters.
BAR_WIDTH = 12
LEAST_NAME_WIDTH = 12
WIDTH_BESIDE_NAME = 56


class Display:
    """Shows a run on standard error. It knows each job by the path of its log."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._estimate_lock = Lock()  # the bars are drawn from another thread
        self._estimate = TimeEstimate({})
        self._started = clock()
        self._stage: str | None = "Planning..."
        self._last_plain_line_time = self._started
        self._stages_announced: set[str] = set()
        self._texts_said: set[str] = set()

    def live(self) -> AbstractContextManager[object]:
        """Keep the bars up to date within a block, if there is a terminal to draw them on."""
        if not self._console.is_terminal:
            return nullcontext()
        return Live(self, console=self._console, transient=True, redirect_stdout=False)

    def say(self, text: str) -> None:
        """Print a text above the bars, unless it was printed before."""
        if text not in self._texts_said:
            self._texts_said.add(text)
            self._console.print("\n".join(map(printable, text.split("\n"))), soft_wrap=True)

    def plan(self, jobs: dict[str, PlannedJob]) -> None:
        """Take the jobs to show. With none, no progress is shown."""
        with self._estimate_lock:
            self._estimate = TimeEstimate(jobs)
            if not jobs:
                self._stage = None

    def advance(self, job: str, share: float) -> None:
        """Note that a job has done a share of its work."""
        if job not in self._estimate.jobs:
            return
        stage = _stage_of(self._estimate.jobs[job])
        with self._estimate_lock:
            self._estimate.advance(job, share, self._clock())
            self._stage = stage
        if not self._console.is_terminal:
            self._print_plain_line_if_due(stage)

    def finish(self, job: str) -> None:
        """Note that a job is done."""
        with self._estimate_lock:
            self._estimate.finish(job, self._clock())

    def __rich__(self) -> RenderableType:
        with self._estimate_lock:
            if self._stage and self._estimate.jobs:
                return self._bars(self._stage, self._clock())
            return Text(self._stage or "")

    def _print_plain_line_if_due(self, stage: str) -> None:
        now = self._clock()
        if stage not in self._stages_announced or now > self._last_plain_line_time + LONGEST_SILENCE_SECONDS:
            self._stages_announced.add(stage)
            self._last_plain_line_time = now
            self.say(f"{stage}: {self._overall_state(now)}")

    def _overall_state(self, now: float) -> str:
        estimate = self._estimate
        time_left = roughly(estimate.seconds_left(now))
        return f"{len(estimate.seconds_taken)} of {len(estimate.jobs)} jobs done, about {time_left} left"

    def _bars(self, stage: str, now: float) -> Table:
        """Draw one bar for the run, and one for each of its long jobs."""
        grid = Table.grid(padding=(0, 1))
        grid.add_column(max_width=max(self._console.width - WIDTH_BESIDE_NAME, LEAST_NAME_WIDTH), no_wrap=True)
        elapsed = now - self._started
        run_bar = ProgressBar(total=elapsed + self._estimate.seconds_left(now), completed=elapsed, width=BAR_WIDTH)
        grid.add_row(Text(stage, "bold"), run_bar, Text(self._overall_state(now), no_wrap=True))
        running = self._estimate.running
        long_jobs = [job for job in running if now - running[job].started > SHOWN_AFTER_SECONDS]
        for job in long_jobs[:MOST_JOBS_SHOWN]:
            planned = self._estimate.jobs[job]
            short_name = planned.name.removesuffix(f"/{DEFAULT_VARIANT}")
            name = f"  {_verb_of(planned)} {short_name}"
            job_bar = ProgressBar(total=1, completed=running[job].share, width=BAR_WIDTH)
            grid.add_row(Text(name), job_bar, Text(_state_of(running[job], now)))
        return grid


def _stage_of(job: PlannedJob) -> str:
    return next((stage for start, stage in STAGES.items() if job.script.startswith(start)), LAST_STAGE)


def _verb_of(job: PlannedJob) -> str:
    return job.script.partition("_")[0]


def _state_of(job: RunningJob, now: float) -> str:
    if seconds_left := job.seconds_left(now):
        return f"{job.share:.0%}, about {roughly(seconds_left)} left"
    return f"for {roughly(now - job.started)}"
