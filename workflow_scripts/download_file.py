import os

from lexiscope.pipeline.job import Job
from lexiscope.sources.download import fetch
from lexiscope.sources.remote import Address, RemoteFile


def main(job: Job) -> None:
    file = job.places["file"]
    remote = RemoteFile(file["name"], file["size"], tuple(Address(**address) for address in file["addresses"]))
    stored = fetch(remote, job.path("downloads"), job.optional_path("mirror"))
    job.output.unlink(missing_ok=True)
    job.output.symlink_to(os.path.relpath(stored.resolve(), job.output.parent.resolve()))
