"""Set whole runs, and the queries on them, beside those of an earlier commit. Every run starts with an empty cache."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks import every_query
from benchmarks.checkouts import Checkout
from benchmarks.measure import LEXISCOPE, Measurement, measure_command
from benchmarks.table import BenchmarkRow, HeldOutScores
from benchmarks.workflow import mirror_settings
from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.store import read_frame
from lexiscope.core.trials import ALL_EMBEDDINGS, DEFAULT_VARIANT
from lexiscope.report.study import select_rows
from lexiscope.runs.folder import ResultsFolder
from lexiscope.tasks.registry import TASKS

QUICK = "quick"
STUDY = "study"
FIRST_QUESTION = ("properties", "flamingo")


class FinishedRun(NamedTuple):
    """A whole run of one checkout."""

    checkout: Checkout
    results: ResultsFolder
    started: float  # as the system's clock had it
    cost: Measurement


def compare_quick(folder: Path, commit: str, mirror: Path | None) -> Iterator[BenchmarkRow]:
    """Run `--quick` on two cores in copies of a commit and of the working tree, in turn, and then ask both runs."""
    earlier = Checkout.copy(folder, commit)
    present = Checkout.copy(folder)
    settings = [f"downloads={folder / 'downloads'}", *mirror_settings(mirror)]
    options = ["--quick", "--cores", "2", "--config", *settings]
    _run(present, "downloading", ["download", *options])  # so that neither side is timed on fetching the sources

    earlier_run = _run(earlier, QUICK, options)
    present_run = _run(present, QUICK, options)
    yield BenchmarkRow(
        step="`--quick` on two cores, until its first answer",
        ours=replace(present_run.cost, seconds=_seconds_to_first_answer(present_run)),
        baseline_name=earlier.name,
        baseline=replace(earlier_run.cost, seconds=_seconds_to_first_answer(earlier_run)),
        max_time_ratio=0.35,
    )
    yield _processor_time_row("`--quick`", present_run, earlier_run, max_ratio=0.6)
    yield from every_query.compare_with_commit(present, earlier, QUICK)
    yield from every_query.time_every_query(present, QUICK)


def compare_study(folder: Path, commit: str, configs: Sequence[Path]) -> BenchmarkRow:
    """Run some config files in copies of a commit and of the working tree, each on one core."""
    options = ["--cores", "1", "--configfile", *map(str, configs)]
    # They run side by side, so that other work on the machine slows both alike.
    with ThreadPoolExecutor(2) as pool:
        earlier_run = pool.submit(_run, Checkout.copy(folder, commit), STUDY, options)
        present_run = pool.submit(_run, Checkout.copy(folder), STUDY, options)
    title = " with ".join(config.name for config in configs)
    return _processor_time_row(title, present_run.result(), earlier_run.result(), max_ratio=0.5)


def _run(checkout: Checkout, run_name: str, options: Sequence[str]) -> FinishedRun:
    """Run a checkout's code from the working folder, to which a config's paths are relative."""
    results = ResultsFolder(checkout.results(run_name))
    command = checkout.command([*LEXISCOPE, "run", *options, "--config", f"results={results.root}"])
    started = time.time()
    return FinishedRun(checkout, results, started, cost=measure_command(command))


def _seconds_to_first_answer(run: FinishedRun) -> float:
    """Add the time of one query to that after which the run wrote its first manifest, and so could be asked."""
    could_be_asked = min(manifest.stat().st_mtime for manifest in run.results.manifests if manifest.exists())
    question = measure_command(run.checkout.command([*LEXISCOPE, *FIRST_QUESTION, "--results", run.results.root]))
    return could_be_asked - run.started + question.seconds


def _processor_time_row(title: str, present: FinishedRun, earlier: FinishedRun, max_ratio: float) -> BenchmarkRow:
    """Compare the processor time, the memory and the scores of two runs."""
    return BenchmarkRow(
        step=f"The processor time of all of {title}",
        ours=replace(present.cost, seconds=present.cost.cpu_seconds),
        baseline_name=earlier.checkout.name,
        baseline=replace(earlier.cost, seconds=earlier.cost.cpu_seconds),
        max_time_ratio=max_ratio,
        max_megabytes=earlier.cost.peak_megabytes,
        scores=_least_improved_score(present.results, earlier.results),
    )


def _least_improved_score(present_results: ResultsFolder, earlier_results: ResultsFolder) -> HeldOutScores:
    """Find the headline score of a fused model that has fallen most, or risen least."""
    present = _headline_merits(present_results)
    earlier = _headline_merits(earlier_results)
    name = min(earlier, key=lambda name: present[name] - earlier[name])
    return HeldOutScores(name, ours=present[name], baseline=earlier[name])


def _headline_merits(results: ResultsFolder) -> dict[str, float]:
    """Read the fused models' headline scores, by data set and split, signed so that higher is better."""
    scores = read_frame(results.metrics)
    scores = select_rows(scores, embedding=ALL_EMBEDDINGS, variant=DEFAULT_VARIANT, subset=ALL_ITEMS)
    merits = {}
    for task in TASKS.values():
        headline = task.metrics[task.headline_metric]
        rows = select_rows(scores, task=task.name, metric=task.headline_metric, split=list(task.reported_splits))
        for dataset, split, value in zip(rows["dataset"], rows["split"], rows["value"], strict=True):
            merits[f"{dataset}, {split}"] = headline.merit(value)
    return merits
