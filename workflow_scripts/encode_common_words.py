import json

from lexiscope.core.store import read_json
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.sources.vector_table import write_vectors
from lexiscope.vectors.embedders import texts_to_encode
from lexiscope.vectors.encoder import encode, load_encoder, word_table


def main(job: Job) -> None:
    path = job.path("path")
    reference = read_json(path) if job.settings["hub"] else {"model": str(path.resolve())}
    encoder = load_encoder(**reference)
    if static := word_table(encoder):
        write_vectors([static], job.output)
        return
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    common = read_json(job.folder.common_words)
    texts = sorted(texts_to_encode(map(lexicon.concept, [*common["nouns"], *common["words"]])))
    write_vectors([(texts, encode(encoder, texts))], job.output, {"encoder": json.dumps(reference)})
