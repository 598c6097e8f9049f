import numpy as np
import pandas as pd

from lexiscope.core.spreadsheet import write_csv
from lexiscope.core.store import read_arrays, read_json, write_frame
from lexiscope.pipeline.job import Job
from lexiscope.pipeline.modelling import Modelling
from lexiscope.tasks.norms.distance import distances

TOP = 20


def main(job: Job) -> None:
    work = Modelling(job)
    model, context = read_arrays(job.folder.final_model(work.trial)), work.context
    nouns = np.array(sorted(read_json(job.folder.common_words)["nouns"]))
    nouns = nouns[context.covers(nouns)].tolist()
    scores, trained = work.model.predict(model, nouns, context), set(model["keys"].tolist())
    frame = pd.DataFrame(
        {
            "word": noun,
            "sense": context.lexicon.concept(noun).sense_name,
            "rank": rank,
            "property": str(model["properties"][column]),
            "score": round(float(own[column]), 4),
            "in_training": noun in trained,
            **distance,
        }
        for noun, own, distance in zip(nouns, scores, distances(model, nouns, context), strict=True)
        for rank, column in enumerate(np.argsort(-own, kind="stable")[:TOP], 1)
    )
    write_frame(frame, job.outputs["parquet"])
    with job.outputs["csv"].open("w", encoding="utf-8", newline="") as file:
        write_csv(list(frame), frame.itertuples(index=False), file)
