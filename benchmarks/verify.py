"""Time `verify` on pairs of a word and a property, beside `properties` on as many words."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import LEXISCOPE, Measurement, measure_command, median_by_time
from benchmarks.queries import COLD_REPEATS
from benchmarks.table import BenchmarkRow
from lexiscope.core.files import read_json
from lexiscope.core.spreadsheet import write_csv
from lexiscope.language.common import CommonWords
from lexiscope.queries.run import Run
from lexiscope.queries.verification.verifier import Verifier

SHORT_LIST = 1000
LONG_LIST = 10_000
MAX_MEGABYTES = 2000
MAX_GROWTH = 12  # of the time, for ten times the pairs


def compare_with_properties(run: Run, folder: Path) -> Iterator[BenchmarkRow]:
    """Time one pair, a list of judged properties, and a long list in which half the properties are new."""
    if not Verifier.is_in(run):
        return

    def measure(query: str, *arguments: str | Path) -> Measurement:
        return measure_command([*LEXISCOPE, query, *arguments, "--results", run.folder.root, "--format", "csv"])

    def measure_list(query: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Measurement:
        path = folder / "verify.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(header, rows, file)
        return measure(query, "--file", path)

    turns = [(measure("verify", "goose", "can fly"), measure("properties", "goose")) for _ in range(COLD_REPEATS)]
    ours, baseline = map(median_by_time, zip(*turns, strict=True))
    yield BenchmarkRow(
        step='Cold `verify goose "can fly"`',
        ours=ours,
        baseline_name="`properties goose`",
        baseline=baseline,
        max_time_ratio=1,
    )

    verifier = Verifier.of(run)
    nouns = read_json(run.folder.common_words, CommonWords)["nouns"]
    things = [noun for noun in nouns if verifier.speaks_for(run.language.item(noun))]
    judged = [predicate.text for predicate in verifier.final.model.judged.predicates]
    rng = random.Random(0)
    words = rng.sample(things, min(SHORT_LIST, len(things)))
    short_list = measure_list("verify", ["word", "property"], [[word, rng.choice(judged)] for word in words])
    yield BenchmarkRow(
        step=f"`verify` for {len(words):,} pairs, each with another word",
        ours=short_list,
        baseline_name="`properties` for those words",
        baseline=measure_list("properties", ["word"], [[word] for word in words]),
        max_time_ratio=1,
    )

    def measure_mixed_list(n_pairs: int) -> Measurement:
        wordings = [*rng.choices(judged, k=n_pairs // 2), *(f"has a {rng.choice(things)}" for _ in range(n_pairs // 2))]
        pairs = [[rng.choice(things), wording] for wording in rng.sample(wordings, n_pairs)]
        return measure_list("verify", ["word", "property"], pairs)

    tenth = measure_mixed_list(LONG_LIST // 10)  # first, or the long list would have encoded most of its properties
    yield BenchmarkRow(
        step=f"`verify` for {LONG_LIST:,} pairs, half with new properties",
        ours=measure_mixed_list(LONG_LIST),
        baseline_name="a tenth as many",
        baseline=tenth,
        max_time_ratio=MAX_GROWTH,
        max_megabytes=MAX_MEGABYTES,
    )
