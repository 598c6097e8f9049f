from lexiscope.evidence.edges import index_edges
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import Lemmatizer
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    source = job.settings["source"]
    sightings = [job.folder.table("knowledge", name) for name in job.settings["sightings"]]
    lemmatizer = Lemmatizer(WordNet(*job.folder.wordnet))
    index_edges(job.folder.table("knowledge", source), lemmatizer, job.output, source, job.settings["kind"], sightings)
