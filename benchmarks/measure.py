"""Time a command or a function in a fresh process, and take its peak memory."""

import multiprocessing
import os
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from lexiscope.pipeline.call import MAXRSS_PER_MB

Value = TypeVar("Value")
QUALITY_SLACK = 0.005


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    quality: float = 0


@dataclass(frozen=True)
class Result:
    """One row of the benchmark table."""

    step: str
    baseline_name: str
    ours: Measurement
    baseline: Measurement
    min_speedup: float  # below 1 for a step that may take longer than its baseline
    max_peak_mb: float | None = None
    quality: str | None = None  # what the two measurements' values are, where speed must not cost accuracy

    @property
    def speedup(self) -> float:
        return self.baseline.seconds / self.ours.seconds

    @property
    def met(self) -> bool:
        small_enough = self.max_peak_mb is None or self.ours.peak_mb <= self.max_peak_mb
        good_enough = not self.quality or self.ours.quality >= self.baseline.quality - QUALITY_SLACK
        return self.speedup >= self.min_speedup and small_enough and good_enough


def measure_call(function: Callable[..., object], *arguments: object) -> Measurement:
    return measure_with_result(function, *arguments)[0]


def measure_with_result(function: Callable[..., Value], *arguments: object) -> tuple[Measurement, Value]:
    """Time a module-level function. Importing its module counts towards memory, but not towards time."""
    # A forked server starts small, whereas a spawned process inherits this one's peak memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_timed_call, function, arguments).result()


def measure_command(command: Sequence[str | Path]) -> Measurement:
    """Time a command, discarding its output. The peak is that of its largest process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_timed_command, command).result()


def _timed_call(function: Callable[..., Value], arguments: Sequence[object]) -> tuple[Measurement, Value]:
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        start, cpu_start = time.perf_counter(), time.process_time()
        value = function(*arguments)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Measurement(seconds, cpu_seconds, peak / MAXRSS_PER_MB), value


def _timed_command(command: Sequence[str | Path]) -> Measurement:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB)
