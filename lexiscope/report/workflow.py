"""The chapter on the workflow: its jobs, and what their receipts say of their time and memory."""

from collections import defaultdict
from collections.abc import Sequence

from lexiscope.report.blocks import Chapter, Section, Table, count, number
from lexiscope.report.diagram import Diagram
from lexiscope.runs.receipts import JobOutline, Receipt, read_receipt

STILL_TO_FINISH = ("write_report", "write_manifest")


def workflow_chapter(jobs: Sequence[JobOutline]) -> Chapter:
    lead = f"This config makes {len(jobs)} jobs. Arrows that others imply are left out."
    return Chapter(
        "workflow", "Workflow", "", "", [Section("Jobs", lead, [Diagram.of(jobs)], is_open=True), _timings(jobs)]
    )


def _timings(jobs: Sequence[JobOutline]) -> Section:
    timed = [
        (job, receipt) for job in jobs if job.script not in STILL_TO_FINISH and (receipt := read_receipt(job.receipt))
    ]
    timed.sort(key=lambda pair: -pair[1].seconds)
    by_script: dict[str, list[Receipt]] = defaultdict(list)
    for job, receipt in timed:
        by_script[job.script].append(receipt)
    seconds = {script: sum(receipt.seconds for receipt in own) for script, own in by_script.items()}
    totals = [
        [
            script,
            count(len(own)),
            number(seconds[script], ",.1f"),
            number(own[0].seconds, ",.1f"),
            count(max(receipt.megabytes for receipt in own)),
        ]
        for script, own in sorted(by_script.items(), key=lambda pair: -seconds[pair[0]])
    ]
    each = [[job.script, job.name, number(own.seconds, ",.1f"), count(own.megabytes)] for job, own in timed]
    lead = (
        f"The {len(timed)} timed jobs add up to {sum(seconds.values()) / 60:,.1f} minutes. Jobs run side by side, "
        "and one that did not have to run again shows the time of the run that it was part of."
    )
    tables = [
        Table("Time by kind of job", ["kind", "jobs", "seconds", "longest job", "peak MB"], totals),
        Table("Time by job", ["kind", "job", "seconds", "peak MB"], each),
    ]
    return Section("Timings", lead, tables)
