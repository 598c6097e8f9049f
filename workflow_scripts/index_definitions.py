from lexiscope.evidence.labellers import open_labeller
from lexiscope.evidence.senses import index_definitions, index_glosses
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    source = job.settings["source"]
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    label = open_labeller(job.folder, lexicon, job.settings["tagger"]).label
    if source == "wordnet":
        index_glosses(lexicon, label, job.output)
    else:
        index_definitions(job.folder.table("knowledge", source), lexicon, label, job.output, source)
