"""Whole commands: the workflow on one and two cores, and queries from a cold start."""

import random
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import Measurement, Result, measure_command
from lexiscope.core.spreadsheet import write_csv
from lexiscope.query.run import Run

LEXISCOPE = (sys.executable, "-m", "lexiscope")
QUERIES = ("properties jar", "neighbors jar", "evoke trust", "explain zebra horse stripes", "contrast apple banana")
BATCH = 100_000


def workflow(folder: Path, config: Path, cores: int) -> Measurement:
    """A clean run into `folder`."""
    shutil.rmtree(folder, ignore_errors=True)
    options = ("--cores", str(cores), "--quiet", "rules", "--configfile", str(config), "--config", f"results={folder}")
    return measure_command([*LEXISCOPE, "run", *options])


def _median(commands: Sequence[Sequence[str]], repeats: int = 7) -> list[Measurement]:
    """Taking turns, so that a change in the machine's load touches all alike."""
    rounds = [[measure_command(command) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=lambda run: run.seconds)[repeats // 2] for runs in zip(*rounds, strict=True)]


def queries(run: Run, folder: Path) -> list[Result]:
    place = ("--results", str(run.folder.root))
    edam = (*LEXISCOPE, "explain", *place, "--model", "edam", "--format", "csv")
    commands = [(*LEXISCOPE, *query.split(), *place) for query in QUERIES]
    pandas, one, *each = _median([(sys.executable, "-c", "import pandas"), (*edam, *QUERIES[3].split()[1:]), *commands])
    model, draw = run.model("attributes", model="edam"), random.Random(0).choice
    columns = {name: model.column(name) for name in ("pivot", "comparison", "attribute")}
    with (folder / "triples.csv").open("w", encoding="utf-8", newline="") as file:
        write_csv(list(columns), (map(draw, columns.values()) for _ in range(BATCH)), file)
    batch = measure_command([*edam, "--file", folder / "triples.csv"])
    return [
        *(Result(f"Cold `{q}`", "import pandas", own, pandas, 1 / 3) for q, own in zip(QUERIES, each, strict=True)),
        Result(f"{BATCH:,} random triples through `edam`", "one query", batch, one, 1 / 20),
    ]
