import pandas as pd

from lexiscope.evaluation.tables import METRICS
from lexiscope.pipeline.job import Job
from lexiscope.spreadsheet import write_csv
from lexiscope.store import read_frame, write_frame


def main(job: Job) -> None:
    frames = [read_frame(job.folder.analysis(task, "metrics")).assign(task=task) for task in job.settings["tasks"]]
    metrics = pd.concat(frames)[["task", "dataset", *METRICS]]
    write_frame(metrics, job.outputs["parquet"])
    with job.outputs["csv"].open("w", encoding="utf-8", newline="") as file:
        write_csv(list(metrics), metrics.itertuples(index=False), file)
