import json
from importlib import import_module

from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.sources.vector_table import write_vectors
from lexiscope.vectors.embedders import VectorTable
from lexiscope.vectors.encoder import encode, load_encoder


def main(job: Job) -> None:
    task, dataset = job.settings["task"], job.settings["dataset"]
    common = VectorTable(job.folder.vectors(job.settings["embedding"]))
    data = import_module(f"lexiscope.tasks.{task}.data").load(job.folder.table(task, dataset), **job.settings["data"])
    texts = sorted(data.texts(Lexicon(WordNet(*job.folder.wordnet))) - set(common.words.to_pylist()))
    blocks = [(texts, encode(load_encoder(**common.encoder), texts))] if texts and common.encoder else []
    write_vectors(blocks, job.output, {"encoder": json.dumps(common.encoder)})
