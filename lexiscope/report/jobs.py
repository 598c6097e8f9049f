"""The jobs of the present config, and what their benchmarks say. A results folder may also hold older ones."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

from lexiscope.report.blocks import Section, Table, count, number
from lexiscope.report.study import is_users_file
from lexiscope.runs.folder import Trial
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.tasks.registry import TASKS

# Downloads keep their benchmarks elsewhere, and the last two are still to finish when the page is written.
UNTIMED = ("download_file", "write_report", "write_manifest")


class Timing(NamedTuple):
    rule: str
    job: str
    seconds: float
    megabytes: float | None


def jobs_by_rule(run: dict[str, Any], trials: list[Trial]) -> dict[str, list[str]]:
    """Each job by its wildcards, as its benchmark is named."""
    inputs, catalogue = run["inputs"], load_catalogue()
    named = [entry for entry in inputs if entry["name"] in catalogue and not is_users_file(entry, run)]
    vectors = [entry for entry in inputs if entry["role"] == "embeddings"]
    scores_roles = "roles" in run["scored"]
    jobs = {
        "download_file": sorted({file.name for entry in named for file in catalogue[entry["name"]].files}),
        "download_model": [entry["name"] for entry in vectors if entry["model"]],
        "read_wordnet": [""],
        "read_knowledge": [entry["name"] for entry in inputs if entry["role"] == "knowledge"],
        "read_vectors": [entry["name"] for entry in vectors if entry["format"] != "encoder"],
        "read_dataset": [f"{entry['role']}/{entry['name']}" for entry in inputs if entry["role"] in TASKS],
        "list_common_words": [""],
        "train_tagger": [""] * (scores_roles or run["config"]["roles"]["labeller"] == "tagger"),
        "encode_common_words": [entry["name"] for entry in vectors if entry["format"] == "encoder"],
        "encode_dataset": ["/".join([name, *pair]) for name, pairs in run["embeddings"].items() for pair in pairs],
        "map_synset_words": list(run["embeddings"]),
        "index_source": run["sources"],
        "fit_final_model": ["/".join(trial[:4]) for trial in trials if trial.variant == "default"],
        "predict_test_items": ["/".join(trial) for trial in trials],
        "score_task": [task for task in run["scored"] if task in TASKS],
        "score_roles": [""] * scores_roles,
        "gather_metrics": [""],
        "write_report": [""],
        "write_manifest": [""],
    }
    return {rule: names for rule, names in jobs.items() if names}


def _timing(benchmarks: Path, rule: str, job: str) -> Timing | None:
    """None for a benchmark that is missing or cut short: the report does not depend on them."""
    try:
        lines = (benchmarks / f"{Path(rule, job)}.tsv").read_text(encoding="utf-8").splitlines()
        row = next(csv.DictReader(lines, delimiter="\t"))
        has_memory = row["max_rss"][:1].isdigit()  # a very short job has a dash or NA
        return Timing(rule, job, float(row["s"]), float(row["max_rss"]) if has_memory else None)
    except (OSError, StopIteration, KeyError, TypeError, ValueError):
        return None


def timings(benchmarks: Path, jobs: dict[str, list[str]]) -> Section:
    found = (_timing(benchmarks, rule, job) for rule, names in jobs.items() if rule not in UNTIMED for job in names)
    timed = sorted(filter(None, found), key=lambda timing: -timing.seconds)
    by_rule: dict[str, list[Timing]] = {}
    for timing in timed:
        by_rule.setdefault(timing.rule, []).append(timing)
    rules = [
        [
            rule,
            count(len(own)),
            number(sum(timing.seconds for timing in own), ",.1f"),
            number(own[0].seconds, ",.1f"),
            count(max((timing.megabytes for timing in own if timing.megabytes), default=None)),
        ]
        for rule, own in sorted(by_rule.items(), key=lambda pair: -sum(timing.seconds for timing in pair[1]))
    ]
    each = [[timing.rule, timing.job, number(timing.seconds, ",.1f"), count(timing.megabytes)] for timing in timed]
    lead = (
        f"The {len(timed)} timed jobs add up to {sum(timing.seconds for timing in timed) / 60:,.1f} minutes. "
        "Jobs run side by side, and a cached job shows the time of the run that built it."
    )
    tables = [
        Table("Time by rule", ["rule", "jobs", "seconds", "longest job", "peak MB"], rules),
        Table("Time by job", ["rule", "job", "seconds", "peak MB"], each),
    ]
    return Section("Timings", lead, tables)
