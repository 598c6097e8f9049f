from lexiscope.pipeline.job import Job
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.report.page import render_report
from lexiscope.runs.folder import Trial


def main(job: Job) -> None:
    trials = [Trial(*trial) for trial in job.settings["trials"]]
    page = render_report(job.folder, with_provenance(job.settings["run"]), trials)
    job.output.write_text(page, encoding="utf-8")
