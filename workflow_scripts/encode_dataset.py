import json
from importlib import import_module

from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.encoder import encode, load_encoder
from lexiscope.lexicon.vectors import VectorTable
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.sources.vector_table import write_vectors


def main(job: Job) -> None:
    task, dataset = job.settings["task"], job.settings["dataset"]
    common = VectorTable(job.folder.vectors(job.settings["embedding"]))
    data = import_module(f"lexiscope.{task}.data").load(job.folder.table(task, dataset), **job.settings["data"])
    texts = sorted(data.texts(Lexicon(WordNet(*job.folder.wordnet))) - set(common.words.to_pylist()))
    blocks = [(texts, encode(load_encoder(**common.encoder), texts))] if texts and common.encoder else []
    write_vectors(blocks, job.output, {"encoder": json.dumps(common.encoder)})
