from importlib import import_module
from pathlib import Path

from lexiscope.errors import LexiscopeError
from lexiscope.pipeline.job import Job
from lexiscope.sources import checksums
from lexiscope.sources.schemas import ReadOptions


def main(job: Job) -> None:
    options = ReadOptions(
        job.settings["role"], words=job.places["words"], threads=job.threads, **job.settings["options"]
    )
    downloaded = list(map(Path, job.places["downloaded"]))
    try:
        import_module(job.settings["reader"]).convert(job.path("path"), job.output, options)
    except LexiscopeError:
        for link in downloaded:
            checksums.reject(link)
        raise
    for link in downloaded:
        checksums.confirm(link)
