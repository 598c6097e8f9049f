from lexiscope.lexicon.common import common_nouns, common_words
from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.store import write_json


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    write_json({"nouns": common_nouns(lexicon, job.settings["nouns"]), "words": common_words(lexicon)}, job.output)
