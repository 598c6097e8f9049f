from pathlib import Path

import pandas as pd

from lexiscope.cache.entries import Cache
from lexiscope.core.store import write_frame
from lexiscope.evidence.roles.scoring import evaluate
from lexiscope.language.english import English
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.pipeline import preparation
from lexiscope.pipeline.preparation import TaggerFiles


def main(wordnet: WordNetFiles, tagger: TaggerFiles, gold: Path, embedding: str, cache: Cache, metrics: Path) -> None:
    english = English(WordNet(wordnet))
    rows = [
        {"model": model, "embedding": name, **row._asdict()}
        for model, name, files in (("rules", "none", None), ("tagger", embedding, tagger))
        for row in evaluate(preparation.open_labeller(cache, english, files), english.wordnet, gold)
    ]
    write_frame(pd.DataFrame(rows).assign(dataset="wordnet", variant="default", split="test"), metrics)
