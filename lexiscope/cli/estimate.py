"""How far a run has come, and how long it has left."""

from dataclasses import dataclass, field

from lexiscope.core.progress import PlannedJob

STAGES = {
    "download": "Downloading",
    "read": "Reading the sources",
    "list": "Reading the sources",
    "map": "Reading the sources",
    "encode": "Encoding words",
    "index": "Indexing the knowledge",
    "train": "Indexing the knowledge",
    "predict": "Testing the models",
    "fit": "Fitting the final models",
    "score": "Scoring",
    "export": "Exporting",
}
TRUSTED_SHARE = 0.05  # of a job, from which its own pace is believed
PRIOR_SECONDS = 30


def stage_of(job: PlannedJob) -> str:
    return STAGES.get(job.script.partition("_")[0], "Writing the report")


@dataclass
class Running:
    started: float
    share: float = 0

    def seconds_left(self, now: float) -> float | None:
        return (now - self.started) * (1 / self.share - 1) if self.share >= TRUSTED_SHARE else None


@dataclass
class Estimate:
    """The guesses of the jobs' times are scaled by how the finished jobs compared with theirs."""

    jobs: dict[str, PlannedJob]
    running: dict[str, Running] = field(default_factory=dict)
    took: dict[str, float] = field(default_factory=dict)
    most_at_once: int = 1

    def advance(self, job: str, share: float, now: float) -> None:
        if job in self.jobs and job not in self.took:
            own = self.running.setdefault(job, Running(now))
            own.share = max(own.share, share)
            self.most_at_once = max(self.most_at_once, len(self.running))

    def finish(self, job: str, now: float) -> None:
        if job in self.jobs:
            self.took[job] = now - self.running.pop(job, Running(now)).started

    def seconds_left(self, now: float) -> float:
        # A job that the cache served says nothing of the machine's speed.
        worked = {job: seconds for job, seconds in self.took.items() if seconds > self.jobs[job].seconds / 10}
        pace = (sum(worked.values()) + PRIOR_SECONDS) / (sum(self.jobs[job].seconds for job in worked) + PRIOR_SECONDS)
        left = {job: own.seconds * pace for job, own in self.jobs.items() if job not in self.took}
        for job, own in self.running.items():
            left[job] = own.seconds_left(now) or max(left[job] - (now - own.started), 1)
        return max([sum(left.values()) / self.most_at_once, *(left[job] for job in self.running)])


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds / 5), 1) * 5} s"
    return f"{seconds / 60:.0f} min" if seconds < 2 * 3600 else f"{seconds / 3600:.1f} h"
