"""Time the page's look-ups beside the commands that give the same answers, and check them under load."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.measure import LEXISCOPE, Measurement, measure_command, median_by_time
from benchmarks.table import BenchmarkRow
from lexiscope.queries.run import Run

# No word is timed twice, since the server remembers some of its work on each.
WARM_UP_WORDS = ("dog", "table")
API_WORDS = ("jar", "flamingo", "hammer", "apple", "violin")
PAGE_WORDS = ("zebra", "kettle", "lemon", "truck", "owl")
USERS_WORDS = ("horse", "banana", "piano", "shirt", "knife", "eagle", "boat", "chair")
PAGE_QUERIES = ("senses", "ratings", "properties", "evoke")
MOST_SHARE_OF_COLD = 1 / 3


class Server:
    """A running `lexiscope serve`."""

    def __init__(self, process: psutil.Process, host_and_port: str) -> None:
        self._process = process
        self._host_and_port = host_and_port

    def get(self, path: str) -> bytes:
        connection = HTTPConnection(self._host_and_port)
        connection.request("GET", path)
        with connection.getresponse() as response:
            if response.status != 200:
                raise RuntimeError(f"{path} has the status {response.status}.")
            return response.read()

    def measure(self, ask: Callable[[], object]) -> Measurement:
        """Measure what some requests cost the server's processes. The memory is the most that one holds afterwards."""
        processes = [self._process, *self._process.children()]
        cpu_start = _cpu_seconds(processes)
        start = time.perf_counter()
        ask()
        seconds = time.perf_counter() - start
        megabytes = max(process.memory_info().rss for process in processes) / 2**20
        return Measurement(seconds, _cpu_seconds(processes) - cpu_start, megabytes)


def compare_with_commands(run: Run, folder: Path) -> Iterator[BenchmarkRow]:
    """Time one query of the API, a word's whole page, and eight users at once."""
    results = run.folder.root
    with _serving(results) as server:
        for word in WARM_UP_WORDS:
            server.get(f"/?word={word}")
        yield BenchmarkRow(
            step="Served `/api/properties`",
            ours=_median_request(server, "/api/properties", API_WORDS),
            baseline_name="cold `properties`",
            baseline=_median_commands(results, ["properties"], API_WORDS),
            max_time_ratio=MOST_SHARE_OF_COLD,
        )
        yield BenchmarkRow(
            step="A word's whole page",
            ours=_median_request(server, "/", PAGE_WORDS),
            baseline_name=f"its {len(PAGE_QUERIES)} commands, cold",
            baseline=_median_commands(results, PAGE_QUERIES, PAGE_WORDS),
            max_time_ratio=MOST_SHARE_OF_COLD,
        )
        yield _compare_users(server, results, folder)


def _compare_users(server: Server, results: Path, folder: Path) -> BenchmarkRow:
    """Have each user ask about a word at the same time, and stop unless each gets the command's rows."""
    answers: list[bytes] = []
    paths = [f"/api/properties?word={word}" for word in USERS_WORDS]
    with ThreadPoolExecutor(len(paths)) as users:
        at_once = server.measure(lambda: answers.extend(users.map(server.get, paths)))
    output = folder / "properties.json"
    commands = []
    for word, answer in zip(USERS_WORDS, answers, strict=True):
        command = [*LEXISCOPE, "properties", word, "--format", "json", "--results", str(results)]
        commands.append(measure_command(command, output))
        if json.loads(answer) != json.loads(output.read_bytes()):
            raise RuntimeError(f"The server's rows for {word} are not the command's.")
    return BenchmarkRow(
        step=f"{len(paths)} users at once, all with the command's rows",
        ours=at_once,
        baseline_name=f"{len(paths)} cold commands",
        baseline=_in_turn(commands),
        max_time_ratio=MOST_SHARE_OF_COLD,
    )


@contextmanager
def _serving(results: Path) -> Iterator[Server]:
    command = [*LEXISCOPE, "serve", "--no-browser", "--port", "0", "--results", str(results)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            [host_and_port] = re.findall(r"http://([\d.:]+)", process.stdout.readline())
            yield Server(psutil.Process(process.pid), host_and_port)
        finally:
            process.terminate()


def _median_request(server: Server, path: str, words: Sequence[str]) -> Measurement:
    return median_by_time([server.measure(partial(server.get, f"{path}?word={word}")) for word in words])


def _median_commands(results: Path, queries: Sequence[str], words: Sequence[str]) -> Measurement:
    def measure(word: str) -> Measurement:
        return _in_turn([measure_command([*LEXISCOPE, query, word, "--results", results]) for query in queries])

    return median_by_time(list(map(measure, words)))


def _in_turn(measurements: Sequence[Measurement]) -> Measurement:
    return Measurement(
        sum(measurement.seconds for measurement in measurements),
        sum(measurement.cpu_seconds for measurement in measurements),
        max(measurement.peak_megabytes for measurement in measurements),
    )


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(times.user + times.system for times in (process.cpu_times() for process in processes))
