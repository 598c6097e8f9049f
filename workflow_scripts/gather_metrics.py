import pandas as pd

from lexiscope.core.scores import METRICS
from lexiscope.core.spreadsheet import write_csv
from lexiscope.core.store import read_frame, write_frame
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    frames = [read_frame(job.folder.analysis(task, "metrics")).assign(task=task) for task in job.settings["tasks"]]
    metrics = pd.concat(frames)[["task", "dataset", *METRICS]]
    write_frame(metrics, job.outputs["parquet"])
    with job.outputs["csv"].open("w", encoding="utf-8", newline="") as file:
        write_csv(list(metrics), metrics.itertuples(index=False), file)
