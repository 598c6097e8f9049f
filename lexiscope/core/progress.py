"""What the workflow and its jobs tell `lexiscope run`.

Each event is a marked line of JSON on standard error, written only when that command listens. Events know a job by
the path of its log.
"""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, TypeVar

import msgspec

Element = TypeVar("Element")
LISTENING = "LEXISCOPE_PROGRESS"  # the environment variable that the listener sets
MARK = "@lexiscope "
STANDARD_ERROR = 2


class PlannedJob(msgspec.Struct):
    """A job that is about to run."""

    script: str
    name: str
    guessed_seconds: float


class Planned(msgspec.Struct, tag=True):
    """The run starts, with these jobs to show."""

    jobs: dict[str, PlannedJob]
    snakemake_log: str  # where to keep Snakemake's output


class Advanced(msgspec.Struct, tag=True):
    """A job has done this share of its work, which is 0 at its start."""

    job: str
    share: float


class Finished(msgspec.Struct, tag=True):
    """A job has made its outputs."""

    job: str


class Said(msgspec.Struct, tag=True):
    """The workflow has something to tell the user."""

    text: str


class Failed(msgspec.Struct, tag=True):
    """The run stops, for a cause that lexiscope can name."""

    cause: str


class SnakemakeComplained(msgspec.Struct, tag=True):
    """Snakemake has logged an error, which is worth showing only if no better cause is named."""

    text: str


Event = Planned | Advanced | Finished | Said | Failed | SnakemakeComplained


class _Span(NamedTuple):
    """A part of a job's work, in shares of the whole."""

    listener: Callable[[float], None]
    start: float
    width: float


# The running job's whole span, and then that of the current pass of each `with_progress` loop, outermost first.
_spans: list[_Span] = []


def emit(event: Event) -> None:
    """Send an event to `lexiscope run`, if it listens."""
    if LISTENING in os.environ:
        # In a job, `sys.stderr` also writes to the job's log, where events do not belong.
        os.write(STANDARD_ERROR, f"\n{MARK}".encode() + msgspec.json.encode(event) + b"\n")


def tell_user(text: str) -> None:
    """Show the user a message, with or without `lexiscope run`."""
    _emit_or_print(Said(text), text)


def say_failure(cause: str) -> None:
    """Show the user why the run stops, with or without `lexiscope run`."""
    _emit_or_print(Failed(cause), cause)


def _emit_or_print(event: Event, text: str) -> None:
    if LISTENING in os.environ:
        emit(event)
    else:
        print(text, file=sys.stderr)


def report_progress(share: float) -> None:
    """Report the share that is done of the innermost `with_progress` loop's pass or, outside any, of the job."""
    if _spans:
        span = _spans[-1]
        span.listener(span.start + span.width * share)


def report_count(done: int, total: int) -> None:
    """Report how many of a query's questions are answered: as a share if anyone listens, or else on the terminal."""
    if _spans:
        report_progress(done / total)
        return
    will_be_overwritten = done < total and sys.stderr.isatty()
    print(f"{done:,} of {total:,} done", end="\r" if will_be_overwritten else "\n", file=sys.stderr)


def reporting_for(job: str) -> AbstractContextManager[None]:
    """Count the progress made in this block as that of one of the workflow's jobs."""
    return reporting_to(lambda share: emit(Advanced(job, share)))


@contextmanager
def reporting_to(listener: Callable[[float], None]) -> Iterator[None]:
    """Tell `listener` the share of this block's work that is done. Outside such a block, none is reported."""
    _spans.append(_Span(listener, start=0.0, width=1.0))
    try:
        yield
    finally:
        _spans.clear()


def with_progress(elements: Collection[Element], weights: Collection[float] | None = None) -> Iterator[Element]:
    """Loop over `elements`, reporting progress after each. `weights` are their relative costs, by default equal."""
    if not _spans:
        yield from elements
        return
    costs = [1.0] * len(elements) if weights is None else weights
    total_cost = sum(costs) or 1
    depth = len(_spans)
    listener, start, loop_width = _spans[-1]
    for element, cost in zip(elements, costs, strict=True):
        width = loop_width * cost / total_cost
        _spans.append(_Span(listener, start, width))
        try:
            yield element
            report_progress(1)
        finally:
            del _spans[depth:]
        start += width
