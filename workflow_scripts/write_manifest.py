from datetime import UTC, datetime

from lexiscope.folders import FORMAT_VERSION
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.store import write_json


def main(job: Job) -> None:
    header = {"format_version": FORMAT_VERSION, "finished": datetime.now(UTC).isoformat()}
    write_json({**header, **with_provenance(job.settings["run"]), "files": job.settings["files"]}, job.output)
