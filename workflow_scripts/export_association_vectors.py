from gensim.models import KeyedVectors

from lexiscope.core.store import read_arrays
from lexiscope.pipeline.job import Job
from lexiscope.runs.folder import Trial


def main(job: Job) -> None:
    model = read_arrays(job.folder.final_model(Trial(*job.settings["trial"])))
    for table, path in job.outputs.items():
        vectors = KeyedVectors(model[table].shape[1])
        # The format ends a word at its first space.
        vectors.add_vectors(["_".join(item.split()) for item in model["items"].tolist()], model[table])
        vectors.save_word2vec_format(str(path))
