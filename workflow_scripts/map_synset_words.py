from lexiscope.core.store import read_table
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.vectors.synset_words import write_synset_words


def main(job: Job) -> None:
    table = read_table(job.folder.vectors(job.settings["embedding"]), ["word"])
    is_encoder = b"encoder" in (table.schema.metadata or {})
    write_synset_words([] if is_encoder else table["word"].to_pylist(), WordNet(*job.folder.wordnet), job.output)
