import pandas as pd

from lexiscope.core.store import write_frame
from lexiscope.evidence.labellers import open_labeller
from lexiscope.evidence.roles.scoring import evaluate
from lexiscope.language.english import Lexicon
from lexiscope.language.wordnet import WordNet
from lexiscope.pipeline.job import Job


def main(job: Job) -> None:
    lexicon = Lexicon(WordNet(*job.folder.wordnet))
    rows = [
        {"model": model, "embedding": embedding or "none", **row}
        for model, embedding in (("rules", None), ("tagger", job.settings["tagger"]))
        for row in evaluate(open_labeller(job.folder, lexicon, embedding), lexicon.wordnet, job.path("gold"))
    ]
    write_frame(pd.DataFrame(rows).assign(dataset="wordnet", variant="default", split="test"), job.output)
