from datetime import UTC, datetime

from lexiscope.core.store import write_json
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.runs.folder import FORMAT_VERSION


def main(job: Job) -> None:
    header = {"format_version": FORMAT_VERSION, "finished": datetime.now(UTC).isoformat()}
    write_json({**header, **with_provenance(job.settings["run"]), "files": job.settings["files"]}, job.output)
