from lexiscope.core.store import write_arrays
from lexiscope.evidence.roles.iob import read_iob
from lexiscope.evidence.roles.tagger import train
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.vectors.embedders import Embedding


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    embedding = Embedding([job.folder.vectors(job.settings["embedding"])], None, lexicon)
    training = job.optional_path("training")
    write_arrays(train(lexicon.wordnet, embedding.words, read_iob(training) if training else None), job.output)
