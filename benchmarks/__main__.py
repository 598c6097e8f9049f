"""Measure the time and memory of lexiscope's steps, each beside a baseline, and print them as a Markdown table."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks import (
    bilinear,
    corpora,
    design,
    index,
    mlp,
    new_embedding,
    page,
    queries,
    readers,
    rehearsal,
    release,
    scale,
    table,
    verify,
    workflow,
)
from benchmarks.table import BenchmarkRow
from lexiscope.queries.run import Run

PARTS_WITH_A_RUN = (
    "workflow",
    "queries",
    "batches",
    "page",
    "evaluate",
    "bilinear",
    "mlp",
    "readers",
    "index",
    "scale",
)
DEFAULT_PARTS = ("corpora", *PARTS_WITH_A_RUN)
PARTS_ON_REQUEST = ("quick", "study", "rehearsal")  # whole runs of real data
LAST_RELEASE = "9dc2360"


def parse_options() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser("make bench", description=__doc__)
    parser.add_argument("--config", type=Path, default=workflow.STARTER_CONFIG, help="what to run")
    parser.add_argument("--results", type=Path, help="a finished run to use, in place of running --config")
    parser.add_argument("--only", nargs="+", choices=[*DEFAULT_PARTS, *PARTS_ON_REQUEST], default=DEFAULT_PARTS)
    parser.add_argument("--folder", type=Path, default=Path("results/bench"), help="for stand-ins and runs (4 GB)")
    parser.add_argument("--scale", type=float, default=1, help="of the stand-ins, 1 being the real sources' size")
    parser.add_argument("--glove", type=Path, help="glove.6B.zip, to read the real 50d file")
    parser.add_argument("--embedding", help="for the MLP; default: the run's best")
    parser.add_argument("--splits", type=int, default=3, help="for the MLP")
    parser.add_argument("--data", type=Path, help="for quick and rehearsal: a mirror folder of the real files")
    parser.add_argument("--commit", default=LAST_RELEASE, help="for quick and study: what to compare with")
    parser.add_argument("--study", type=Path, nargs="+", help="for study: the config files to run")
    parser.add_argument("--overlay", type=Path, help="for rehearsal: a config that shortens it")
    options = parser.parse_args()
    if "rehearsal" in options.only and not (options.data and options.glove):
        parser.error("rehearsal needs --data and --glove")
    if "study" in options.only and not options.study:
        parser.error("study needs --study")
    return options


def measure_rows(options: argparse.Namespace) -> Iterator[BenchmarkRow]:
    """Measure the chosen parts that give rows of the table. Without `--results`, first run `--config` for them."""
    if "quick" in options.only:
        yield from release.compare_quick(options.folder, options.commit, options.data)
    if "study" in options.only:
        yield release.compare_study(options.folder, options.commit, options.study)
    if "corpora" in options.only:
        yield from corpora.compare_training(options.folder, options.scale)
    if set(options.only).isdisjoint(PARTS_WITH_A_RUN):
        return
    results = options.results
    if results is None:
        results = options.folder / "two-cores"
        on_two_cores = workflow.measure_clean_run(results, options.config, cores=2)
        if "workflow" in options.only:
            yield workflow.compare_with_one_core(on_two_cores, options.folder, options.config)
    yield from _measure_with_run(Run(results), options)


def _measure_with_run(run: Run, options: argparse.Namespace) -> Iterator[BenchmarkRow]:
    parts = options.only
    if "queries" in parts:
        yield from queries.compare_cold_starts(run, options.folder)
        yield design.compare_with_query(run, options.folder)
    if "batches" in parts:
        yield from queries.compare_word_lists(run, options.folder)
        yield from verify.compare_with_properties(run, options.folder)
    if "page" in parts:
        yield from page.compare_with_commands(run, options.folder)
    if "evaluate" in parts:
        yield new_embedding.compare_with_workflow(run, options.config, options.folder)
    if "bilinear" in parts:
        yield bilinear.compare_with_plain_loop(run)
    if "mlp" in parts:
        yield mlp.compare_with_plain_loop(run, options.embedding, options.splits)
    if "readers" in parts:
        yield from readers.compare_readers(options.folder, options.scale, options.glove)
    if "index" in parts:
        yield index.compare_with_tenth(options.folder, options.scale, run.folder.wordnet)
    if "scale" in parts:
        yield from scale.compare_sizes(run.folder.root)


def main() -> None:
    """Print each row as soon as it is measured, and then the rehearsal's report."""
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    print("Stand-ins are generated files with the size and shape of the real sources.\n")
    print(table.HEADER, flush=True)
    for row in measure_rows(options):
        print(row.to_markdown(), flush=True)
    if "rehearsal" in options.only:
        run_arguments = ["--configfile", str(options.overlay.resolve())] if options.overlay else []
        print(*rehearsal.rehearse(options.folder, options.data, options.glove, options.scale, run_arguments), sep="\n")


if __name__ == "__main__":
    main()
