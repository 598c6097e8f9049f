from lexiscope.pipeline.job import Job
from lexiscope.pipeline.modelling import Modelling
from lexiscope.store import write_arrays


def main(job: Job) -> None:
    work = Modelling(job)
    write_arrays(work.task.fit(work.model, work.settings, work.data, work.context), job.output)
