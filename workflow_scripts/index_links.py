from lexiscope.evidence.senses import index_links
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    index_links(Lexicon(WordNet(*job.folder.wordnet)), job.output)
