"""Time a design from a cold start, with all its files, beside a single query."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import LEXISCOPE, measure_command, median_by_time
from benchmarks.queries import COLD_QUERIES, COLD_REPEATS
from benchmarks.table import BenchmarkRow
from lexiscope.queries.ratings.known_scale import find_scale
from lexiscope.queries.run import Run

PER_CELL = 40
SPEC = {
    "per_cell": PER_CELL,
    "pos": "n",
    "where": "frequency > 2.5",
    "factors": {
        "concreteness": {"abstract": "< 2.5", "concrete": "> 4"},
        "valence": {"negative": "< 3.5", "positive": "> 6.5"},
    },
    "match": ["length", "frequency", "acquisition", "arousal"],
}
# The starter has fewer words and scales, and its valence ends at 7.
STARTER_SPEC = SPEC | {
    "factors": {
        "concreteness": {"abstract": "< 4.5", "concrete": "> 5.5"},
        "valence": {"negative": "< 4", "positive": "> 4.5"},
    },
    "match": ["length", "frequency", "syllables", "size"],
}


def compare_with_query(run: Run, folder: Path) -> BenchmarkRow:
    """Let the two commands take turns, so that a change in the machine's load touches both alike."""
    results_option = ["--results", str(run.folder.root)]
    spec_file = folder / "design.yaml"
    spec_file.write_text(json.dumps(SPEC if find_scale(run, "acquisition") else STARTER_SPEC))
    designs = []
    queries = []
    for _ in range(COLD_REPEATS):
        with TemporaryDirectory(dir=folder) as outputs:
            output_option = ["--output", f"{outputs}/stimuli.csv"]
            designs.append(measure_command([*LEXISCOPE, "design", spec_file, *results_option, *output_option]))
        queries.append(measure_command([*LEXISCOPE, *COLD_QUERIES[0].split(), *results_option]))
    return BenchmarkRow(
        step=f"`design`, 2 × 2 with {PER_CELL} words in a cell",
        ours=median_by_time(designs),
        baseline_name=f"cold `{COLD_QUERIES[0]}`",
        baseline=median_by_time(queries),
        max_time_ratio=3,
    )
