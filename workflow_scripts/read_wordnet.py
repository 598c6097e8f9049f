from lexiscope.pipeline.job import Job
from lexiscope.sources.wordnet import convert


def main(job: Job) -> None:
    convert(job.path("path"), job.outputs["synsets"], job.outputs["words"])
