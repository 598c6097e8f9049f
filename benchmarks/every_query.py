"""Time queries from Python once their models are open, beside an earlier commit, fewer rows, and the command."""

import json
import random
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.checkouts import Checkout
from benchmarks.measure import LEXISCOPE, Measurement, measure_command
from benchmarks.table import BenchmarkRow
from lexiscope.core.files import read_json
from lexiscope.core.spreadsheet import write_csv
from lexiscope.language.common import CommonWords
from lexiscope.runs.folder import ResultsFolder

TIMER = Path(__file__).with_name("warm_query.py")
WORD = ("word",)
PAIR = ("first", "second")
COLUMNS_BY_QUERY = {
    "properties": WORD,
    "ratings": WORD,
    "neighbors": WORD,
    "matrix": WORD,
    "senses": WORD,
    "find": WORD,
    "statements": WORD,
    "verify": ("word", "property"),
    "evoke": ("cue",),
    "pairs": PAIR,
    "contrast": PAIR,
    "similarity": PAIR,
    "explain": ("pivot", "comparison", "attribute"),
    "uses": ("word", "first", "second"),
}
ARGUMENTS_BY_QUERY = {"find": ["is dangerous"]}  # beside its file
SENTENCES = ("She asked about the {}.", "Nobody had seen a {} there before.")  # for `uses`
FIRST_ROW_NOUNS = ["knife", "gun", "axe"]  # a command fails if it can answer no row
WARM_UP_ROWS = 5
LONG_LIST_ROWS = 1000
MAX_GROWTH = 12  # of the time, for ten times the rows


class Call(NamedTuple):
    """What a query is given."""

    arguments: Sequence[str] = ()
    options: Mapping[str, str] = {}


class ListCase(NamedTuple):
    """A query on a list of rows, and how many times faster than the earlier commit it is meant to be."""

    query: str
    n_rows: int
    speed_up: int


LIST_CASES = (
    ListCase("contrast", n_rows=100, speed_up=6),
    ListCase("pairs", n_rows=LONG_LIST_ROWS, speed_up=3),
    ListCase("explain", n_rows=LONG_LIST_ROWS, speed_up=3),
    ListCase("properties", n_rows=LONG_LIST_ROWS, speed_up=3),
)
FIND_SPEED_UP = 15
# By the kind of search: a first one, and the different one that is then timed.
SEARCHES = {
    "a property": (Call(["has wings"]), Call(["made of metal"])),
    "a range of ratings": (Call(options={"where": "valence > 6"}), Call(options={"where": "concreteness > 5"})),
    "words like another": (Call(options={"like": "doctor"}), Call(options={"like": "river"})),
}


def compare_with_commit(present: Checkout, earlier: Checkout, run_name: str) -> Iterator[BenchmarkRow]:
    """Time `find`, and queries on lists of random nouns. Each checkout asks its own finished run of that name."""

    def compare(step: str, query: str, calls: tuple[Call, Call], speed_up: int) -> BenchmarkRow:
        baseline = _measure(earlier, run_name, query, *calls)
        return BenchmarkRow(
            step=step,
            ours=_measure(present, run_name, query, *calls),
            baseline_name=earlier.name,
            baseline=baseline,
            max_time_ratio=1 / speed_up,
            max_megabytes=baseline.peak_megabytes,
        )

    for kind, searches in SEARCHES.items():
        yield compare(f"A second `find`, for {kind}", "find", searches, FIND_SPEED_UP)
    for case in LIST_CASES:
        lists = _calls_on_lists(present, run_name, case.query, case.n_rows)
        yield compare(f"`{case.query}` for {case.n_rows:,} rows", case.query, lists, case.speed_up)


def time_every_query(checkout: Checkout, run_name: str) -> Iterator[BenchmarkRow]:
    """Time each query on one row and on a long list, from Python and from the command."""
    for query in COLUMNS_BY_QUERY:
        yield from _time_query(checkout, run_name, query)


def _time_query(checkout: Checkout, run_name: str, query: str) -> Iterator[BenchmarkRow]:
    in_python = {}
    for n_rows in (1, LONG_LIST_ROWS // 10, LONG_LIST_ROWS):
        in_python[n_rows] = _measure(checkout, run_name, query, *_calls_on_lists(checkout, run_name, query, n_rows))
    yield BenchmarkRow(
        step=f"`{query}` for {LONG_LIST_ROWS:,} rows",
        ours=in_python[LONG_LIST_ROWS],
        baseline_name="a tenth of them",
        baseline=in_python[LONG_LIST_ROWS // 10],
        max_time_ratio=MAX_GROWTH,
    )
    for n_rows in (1, LONG_LIST_ROWS):
        _, call = _calls_on_lists(checkout, run_name, query, n_rows)
        yield BenchmarkRow(
            step=f"The command `{query}`, for a list of {n_rows:,}",
            ours=_measure_command(checkout, run_name, query, call),
            baseline_name="from Python",
            baseline=in_python[n_rows],
        )


def _measure_command(checkout: Checkout, run_name: str, query: str, call: Call) -> Measurement:
    """Measure a query as a command, from the start of its process to its last line of CSV."""
    _empty_cache(checkout)
    options = {**call.options, "results": checkout.results(run_name), "format": "csv"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    return measure_command(checkout.command([*LEXISCOPE, query, *call.arguments, *flags]))


def _empty_cache(checkout: Checkout) -> None:
    """Remove what earlier queries left, such as the encodings of their words."""
    shutil.rmtree(checkout.cache, ignore_errors=True)


def _measure(checkout: Checkout, run_name: str, query: str, warm_up: Call, timed: Call) -> Measurement:
    """Give the time of the second call, and the peak memory of the process that made both."""
    _empty_cache(checkout)
    arguments = [str(checkout.results(run_name)), query, json.dumps(warm_up), json.dumps(timed)]
    printed = checkout.root / "timing.json"
    process = measure_command(checkout.command([sys.executable, TIMER, *arguments]), output=printed)
    return replace(process, **json.loads(printed.read_text()))


def _calls_on_lists(checkout: Checkout, run_name: str, query: str, n_rows: int) -> tuple[Call, Call]:
    """Write a short list to warm up with and one to time, of random everyday nouns, and give the call for each."""
    nouns = read_json(ResultsFolder(checkout.results(run_name)).common_words, CommonWords)["nouns"]
    rng = random.Random(0)
    warm_up_file = checkout.root / "warm-up.csv"
    timed_file = checkout.root / "timed.csv"
    for path, length in ((warm_up_file, WARM_UP_ROWS), (timed_file, n_rows)):
        rows = [_random_row(query, nouns if number else FIRST_ROW_NOUNS, rng) for number in range(length)]
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(COLUMNS_BY_QUERY[query], rows, file)
    arguments = ARGUMENTS_BY_QUERY.get(query, ())
    return Call(arguments, {"file": str(warm_up_file)}), Call(arguments, {"file": str(timed_file)})


def _random_row(query: str, nouns: list[str], rng: random.Random) -> list[str]:
    if query == "uses":
        noun = rng.choice(nouns)
        return [noun, *(sentence.format(noun) for sentence in SENTENCES)]
    return rng.sample(nouns, len(COLUMNS_BY_QUERY[query]))
