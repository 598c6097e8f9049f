from lexiscope.core.store import write_json
from lexiscope.pipeline.job import Job
from lexiscope.sources.hub import fetch_model


def main(job: Job) -> None:
    folder = fetch_model(job.settings["model"], job.settings["revision"], job.optional_path("mirror"))
    # The hub's cache names a snapshot after its commit.
    revision = folder.name if folder.parent.name == "snapshots" else job.settings["revision"]
    write_json({"model": job.settings["model"], "revision": revision, "folder": str(folder)}, job.output)
