from importlib import import_module

import pandas as pd

from lexiscope.core.setting import Setting
from lexiscope.core.store import read_frame, read_table, write_frame
from lexiscope.modelling.resources import open_context
from lexiscope.pipeline.job import Job
from lexiscope.runs.folder import Trial


def main(job: Job) -> None:
    task, folder = job.settings["task"], job.folder
    scoring = import_module(f"lexiscope.tasks.{task}.scoring")
    normed = {name: read_table(folder.table("norms", name))["concept"].to_pylist() for name in job.settings["normed"]}
    context = open_context(folder, job.settings["embeddings"], [])
    setting = Setting(context, normed, job.places["labels"], **job.settings["protocol"])
    trials = [Trial(*trial) for trial in job.settings["trials"]]
    tables = {}
    for dataset, options in job.settings["datasets"].items():
        frames = (
            read_frame(folder.trial(t)).assign(embedding=t.embedding, model=t.model)
            for t in trials
            if t.dataset == dataset
        )
        predictions = pd.concat([frame for frame in frames if len(frame)], ignore_index=True)
        tables[dataset] = scoring.score(scoring.load(folder.table(task, dataset), **options), predictions, setting)
    for name, path in job.outputs.items():
        frame = pd.concat({dataset: own[name] for dataset, own in tables.items()}, names=["dataset"])
        write_frame(frame.reset_index("dataset"), path)
