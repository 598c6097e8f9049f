from dataclasses import replace

import pandas as pd

from lexiscope.core.store import write_frame
from lexiscope.modelling.resources import Context
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.modelling import Modelling


def ablations(context: Context) -> dict[str, Context]:
    """Without each embedding, source and adviser in turn. A lone embedding has to stay."""
    embeddings = context.embeddings if len(context.embeddings) > 1 else ()
    names = [*embeddings, *context.sources, *context.advisers]
    return {f"without-{name}": replace(context, ignored=[name]) for name in names}


def main(job: Job) -> None:
    work = Modelling(job)
    variant = work.trial.variant
    contexts = ablations(work.context) if variant == "ablations" else {variant: work.context}
    frames = [
        work.task.predict_test(work.model, work.settings, work.data, context, name, **job.settings["protocol"])
        for name, context in contexts.items()
    ]
    write_frame(pd.concat(frames), job.output)
