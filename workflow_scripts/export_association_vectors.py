from pathlib import Path

from gensim.models import KeyedVectors

from lexiscope.modelling.stored import read_model
from lexiscope.tasks.association.models.bilinear import Bilinear


def main(model: Path, out: Path, into: Path) -> None:
    fitted = read_model(model, Bilinear)
    for name, path in (("out", out), ("into", into)):
        vectors = KeyedVectors(fitted.dimensions)
        # The format ends a word at its first space.
        vectors.add_vectors(["_".join(item.text.split()) for item in fitted.items], fitted.tables[name])
        vectors.save_word2vec_format(str(path))
