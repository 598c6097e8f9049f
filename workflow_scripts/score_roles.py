import pandas as pd

from lexiscope.knowledge.labellers import open_labeller
from lexiscope.knowledge.roles.scoring import evaluate
from lexiscope.lexicon.concepts import Lexicon
from lexiscope.lexicon.wordnet import WordNet
from lexiscope.pipeline.job import Job
from lexiscope.store import write_frame


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    rows = [
        {"model": model, "embedding": embedding or "none", **row}
        for model, embedding in (("rules", None), ("tagger", job.settings["tagger"]))
        for row in evaluate(open_labeller(job.folder, lexicon, embedding), lexicon.wordnet, job.path("gold"))
    ]
    write_frame(pd.DataFrame(rows).assign(dataset="wordnet", variant="default", split="test"), job.output)
