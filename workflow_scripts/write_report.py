from lexiscope.folders import Trial
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.report.page import render_report


def main(job: Job) -> None:
    trials = [Trial(*trial) for trial in job.settings["trials"]]
    page = render_report(job.folder, with_provenance(job.settings["run"]), trials)
    job.output.write_text(page, encoding="utf-8")
