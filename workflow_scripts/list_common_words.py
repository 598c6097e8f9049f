from lexiscope.core.store import write_json
from lexiscope.language.common import common_nouns, common_words
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    write_json({"nouns": common_nouns(lexicon, job.settings["nouns"]), "words": common_words(lexicon)}, job.output)
