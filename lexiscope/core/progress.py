"""What the workflow and its jobs tell `lexiscope run`: marked lines on standard error, written only when it listens."""

import os
import sys
from collections.abc import Collection, Iterator
from typing import TypeVar

import msgspec

Step = TypeVar("Step")
LISTENING = "LEXISCOPE_PROGRESS"
MARK = "@lexiscope "


class PlannedJob(msgspec.Struct):
    script: str
    name: str
    seconds: float  # a rough guess


class Planned(msgspec.Struct, tag=True):
    jobs: dict[str, PlannedJob]  # by the path of their logs
    log: str  # for Snakemake's own output


class Advanced(msgspec.Struct, tag=True):
    job: str
    share: float  # 0 at its start


class Said(msgspec.Struct, tag=True):
    text: str


Event = Planned | Advanced | Said
_job = ""
_spans = [(0.0, 1.0)]  # the start and width, within the job, of the present step of each nested loop


def emit(event: Event) -> None:
    if LISTENING in os.environ:
        os.write(2, f"\n{MARK}".encode() + msgspec.json.encode(event) + b"\n")  # past the job's log


def say(text: str) -> None:
    if LISTENING in os.environ:
        emit(Said(text))
    else:
        print(text, file=sys.stderr)


def begin(job: str) -> None:
    global _job
    _job = job
    advance(0)


def advance(share: float) -> None:
    """Of the present step or, outside any tracked loop, of the job."""
    if _job:
        start, width = _spans[-1]
        emit(Advanced(_job, start + width * share))


def tracked(steps: Collection[Step], weights: Collection[float] | None = None) -> Iterator[Step]:
    shares = [1.0] * len(steps) if weights is None else weights
    (start, width), total = _spans[-1], sum(shares) or 1
    for step, share in zip(steps, shares, strict=True):
        _spans.append((start, width * share / total))
        try:
            yield step
            advance(1)
        finally:
            _spans.pop()
        start += width * share / total
