"""A run's progress: live bars on a terminal, and a few plain lines elsewhere."""

import time

from rich.console import Console, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from lexiscope.cli.estimate import Estimate, roughly, stage_of
from lexiscope.cli.output import printable

MOST_JOBS_SHOWN = 4
SHOWN_AFTER_SECONDS = 2
QUIET_SECONDS = 600


class Display:
    def __init__(self) -> None:
        self.console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self.estimate = Estimate({})
        self._started = self._last_line = time.monotonic()
        self._stages: set[str] = set()
        self._stage = "Planning"
        self._said: set[str] = set()

    def say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.console.print("\n".join(map(printable, text.split("\n"))), soft_wrap=True)

    def advance(self, job: str, share: float) -> None:
        now = time.monotonic()
        self.estimate.advance(job, share, now)
        if job not in self.estimate.jobs:
            return
        self._stage = stage_of(self.estimate.jobs[job])
        if not self.console.is_terminal and (self._stage not in self._stages or now > self._last_line + QUIET_SECONDS):
            self._stages.add(self._stage)
            self._last_line = now
            self.say(f"{self._stage}: {self._overall(now)}")

    def _overall(self, now: float) -> str:
        done, total = len(self.estimate.took), len(self.estimate.jobs)
        return f"{done} of {total} jobs done, about {roughly(self.estimate.seconds_left(now))} left"

    def __rich__(self) -> RenderableType:
        now, estimate = time.monotonic(), self.estimate
        if not estimate.jobs:
            return Text("Planning...")
        grid, elapsed = Table.grid(padding=(0, 1)), now - self._started
        grid.add_column(max_width=max(self.console.width - 56, 12), no_wrap=True)
        whole = ProgressBar(elapsed + estimate.seconds_left(now), elapsed, width=12)
        grid.add_row(Text(self._stage, "bold"), whole, Text(self._overall(now), no_wrap=True))
        long_jobs = [pair for pair in estimate.running.items() if now - pair[1].started > SHOWN_AFTER_SECONDS]
        for job, own in long_jobs[:MOST_JOBS_SHOWN]:
            left, planned = own.seconds_left(now), estimate.jobs[job]
            state = f"{own.share:.0%}, about {roughly(left)} left" if left else f"for {roughly(now - own.started)}"
            name = Text(f"  {planned.script.partition('_')[0]} {planned.name.removesuffix('/default')}")
            grid.add_row(name, ProgressBar(1, own.share, width=12), Text(state))
        return grid
