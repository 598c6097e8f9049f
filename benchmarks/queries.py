"""Time queries from the command line: single ones from a cold start, and long files of them."""

import random
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import LEXISCOPE, Command, Measurement, measure_command, median_by_time
from benchmarks.table import BenchmarkRow
from lexiscope.core.files import read_json
from lexiscope.core.spreadsheet import write_csv
from lexiscope.language.common import CommonWords
from lexiscope.queries.run import Run
from lexiscope.tasks.attributes.model import AttributeModel

TRIPLE = ("zebra", "horse", "stripes")
COLD_QUERIES = (
    "properties jar",
    "neighbors jar",
    "evoke trust",
    f"explain {' '.join(TRIPLE)}",
    "contrast apple banana",
)
COLD_REPEATS = 7
N_RANDOM_TRIPLES = 100_000
N_RATED_WORDS = 60
N_EXTENDED_WORDS = 500


class WordListCase(NamedTuple):
    """A query to ask about a long list of words."""

    query: str
    n_words: int
    max_megabytes: int | None = None


WORD_LIST_CASES = (WordListCase("matrix", n_words=20_000, max_megabytes=1024), WordListCase("evoke", n_words=2000))


def compare_cold_starts(run: Run, folder: Path) -> Iterator[BenchmarkRow]:
    """Time single queries beside `import pandas`, and then a long file of triples beside a single triple."""
    results_option = ["--results", str(run.folder.root)]
    explain_by_edam = [*LEXISCOPE, "explain", *results_option, "--model", "edam", "--format", "csv"]
    commands: dict[str, Command] = {
        "import pandas": [sys.executable, "-c", "import pandas"],
        "one triple": [*explain_by_edam, *TRIPLE],
    }
    for query in COLD_QUERIES:
        commands[query] = [*LEXISCOPE, *query.split(), *results_option]
    commands["extend"] = [*LEXISCOPE, "extend", *_write_extension_files(run, folder), *results_option]
    medians = _median_measurements(commands)
    for query in COLD_QUERIES:
        yield BenchmarkRow(
            step=f"Cold `{query}`",
            ours=medians[query],
            baseline_name="import pandas",
            baseline=medians["import pandas"],
            max_time_ratio=3,
        )
    yield BenchmarkRow(
        step=f"`extend` from {N_RATED_WORDS} words to {N_EXTENDED_WORDS}",
        ours=medians["extend"],
        baseline_name=f"cold `{COLD_QUERIES[0]}`",
        baseline=medians[COLD_QUERIES[0]],
        max_time_ratio=5,
    )

    triples_file = folder / "triples.csv"
    _write_random_triples(run, triples_file)
    yield BenchmarkRow(
        step=f"{N_RANDOM_TRIPLES:,} random triples through `edam`",
        ours=measure_command([*explain_by_edam, "--file", triples_file]),
        baseline_name="one query",
        baseline=medians["one triple"],
        max_time_ratio=20,
    )


def _median_measurements(commands: Mapping[str, Command]) -> dict[str, Measurement]:
    """Measure named commands repeatedly. They take turns, so that a change in the machine's load touches all alike."""
    measurements: dict[str, list[Measurement]] = {name: [] for name in commands}
    for _ in range(COLD_REPEATS):
        for name, command in commands.items():
            measurements[name].append(measure_command(command))
    return {name: median_by_time(repeats) for name, repeats in measurements.items()}


def _write_extension_files(run: Run, folder: Path) -> Command:
    """Write random ratings of some everyday words, and a list of others, and give the arguments that name them."""
    rng = random.Random(0)
    words = rng.sample(sorted(run.everyday_words()), N_RATED_WORDS + N_EXTENDED_WORDS)
    ratings_file = folder / "ratings.csv"
    words_file = folder / "unrated.csv"
    _write_table(
        ratings_file, ["word", "rating"], ([word, f"{rng.uniform(1, 7):.2f}"] for word in words[:N_RATED_WORDS])
    )
    _write_table(words_file, ["word"], ([word] for word in words[N_RATED_WORDS:]))
    return [ratings_file, "--file", words_file, "--format", "csv"]


def _write_random_triples(run: Run, path: Path) -> None:
    """Draw each word of a triple independently, from the same column of the run's data set of attributes."""
    edam = run.final_model("attributes", AttributeModel, model="edam")
    header = ["pivot", "comparison", "attribute"]
    words_by_column = [edam.distinct(column) for column in header]
    rng = random.Random(0)
    triples = (map(rng.choice, words_by_column) for _ in range(N_RANDOM_TRIPLES))
    _write_table(path, header, triples)


def compare_word_lists(run: Run, folder: Path) -> Iterator[BenchmarkRow]:
    """Time queries about long files of everyday words, each beside a tenth of the file."""
    common_words = read_json(run.folder.common_words, CommonWords)
    words = list(dict.fromkeys([*common_words["nouns"], *common_words["words"]]))
    words_file = folder / "words.csv"

    def measure_query(query: str, n_words: int) -> Measurement:
        _write_table(words_file, ["word"], ([word] for word in islice(cycle(words), n_words)))
        return measure_command(
            [*LEXISCOPE, query, "--file", words_file, "--results", run.folder.root, "--format", "csv"]
        )

    for case in WORD_LIST_CASES:
        short_list = measure_query(case.query, case.n_words // 10)
        long_list = measure_query(case.query, case.n_words)
        yield BenchmarkRow(
            step=f"`{case.query}` for {case.n_words:,} words",
            ours=long_list,
            baseline_name="a tenth of them",
            baseline=short_list,
            max_time_ratio=12,
            max_megabytes=case.max_megabytes,
        )


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(header, rows, file)
