from lexiscope.knowledge.senses import index_links
from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    index_links(Lexicon(WordNet(*job.folder.wordnet)), job.output)
