from lexiscope.knowledge.labellers import open_labeller
from lexiscope.knowledge.senses import index_definitions, index_glosses
from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    source = job.settings["source"]
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    label = open_labeller(job.folder, lexicon, job.settings["tagger"]).label
    if source == "wordnet":
        index_glosses(lexicon, label, job.output)
    else:
        index_definitions(job.folder.table("knowledge", source), lexicon, label, job.output, source)
