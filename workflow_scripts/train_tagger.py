from lexiscope.knowledge.roles.iob import read_iob
from lexiscope.knowledge.roles.tagger import train
from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.vectors import Embedding
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.store import write_arrays


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    embedding = Embedding([job.folder.vectors(job.settings["embedding"])], None, lexicon)
    training = job.optional_path("training")
    write_arrays(train(lexicon.wordnet, embedding.words, read_iob(training) if training else None), job.output)
