from lexiscope.core.store import write_arrays
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.modelling import Modelling


def main(job: Job) -> None:
    work = Modelling(job)
    write_arrays(work.task.fit(work.model, work.settings, work.data, work.context), job.output)
