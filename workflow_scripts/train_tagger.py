import shutil
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline import preparation
from lexiscope.vectors.stored import EmbeddingFiles


def main(wordnet: WordNetFiles, embedding: EmbeddingFiles, training: Path | None, cache: Cache, model: Path) -> None:
    shutil.copyfile(preparation.role_tagger(cache, wordnet, embedding, training), model)
