"""Stand-ins for the default run's sources, under their file names. They have real words, so models can be fitted."""

import csv
import gzip
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks import stand_ins
from benchmarks.stand_ins import renamed_when_done
from lexiscope.sources.catalogue import load_catalogue

SMALL_GLOVE = "glove.6B.50d.txt"
NUMBERBATCH_WORDS, DEPS_WORDS, LANCASTER_WORDS = 516_782, 174_015, 39_707
DIMENSIONS = 300
ROWS_AT_ONCE = 10_000
FEWEST_WORDS = 30_000


class StandIns:
    """Vectors and ratings are noisy projections of the real GloVe 50d, from an archive that has it."""

    def __init__(self, folder: Path, glove: Path, rated_words: Path, scale: float) -> None:
        self._folder, self._rated_words, self._scale = folder / f"scale-{scale:g}", rated_words, scale
        with zipfile.ZipFile(glove) as archive:
            self._text = archive.read(SMALL_GLOVE)
        rows = [line.split(" ", 1) for line in self._text.decode().rstrip("\n").split("\n")]
        self._words = [word for word, _ in rows]
        self._vectors = np.loadtxt((numbers for _, numbers in rows), np.float32)

    def file(self, name: str) -> Path:
        large = {
            "conceptnet-assertions-5.7.0.csv.gz": stand_ins.conceptnet,
            "attributes.json.zip": stand_ins.vg_attributes,
            "relationships.json.zip": stand_ins.vg_relationships,
        }
        if name in large:
            return large[name](self._folder.parent, self._scale)
        writers: dict[str, Callable[[Path], None]] = {
            "glove.6B.zip": self._glove,
            "numberbatch-en-19.08.txt.gz": self._numberbatch,
            "Lancaster_sensorimotor_norms_for_39707_words.csv": self._lancaster,
        }
        return self._made(self._folder / name, writers[name])

    def hub_folder(self) -> Path:
        """A mirror with the static model `deps`."""
        name = str(load_catalogue()["deps"].model).rpartition("/")[2]
        return self._made(self._folder / "hub" / name, self._deps).parent

    def _made(self, path: Path, write: Callable[[Path], None]) -> Path:
        if not path.exists():
            with renamed_when_done(path) as partial:
                write(partial)
        return path

    def _blocks(self, count: int, dimensions: int = DIMENSIONS) -> Iterator[tuple[list[str], np.ndarray]]:
        """Past GloVe's vocabulary come phrases, as in Numberbatch."""
        random, count = np.random.default_rng(count), max(int(count * self._scale), FEWEST_WORDS)
        projection = random.normal(0, 0.08, (self._vectors.shape[1], dimensions))
        for start in range(0, count, ROWS_AT_ONCE):
            rounds, rows = np.divmod(np.arange(start, min(start + ROWS_AT_ONCE, count)), len(self._words))
            words = [self._words[row] + "_phrase" * again for again, row in zip(rounds, rows, strict=True)]
            yield words, self._vectors[rows] @ projection + random.normal(0, 0.15, (len(rows), dimensions))

    def _lines(self, count: int) -> Iterator[bytes]:
        numerals = np.array([f"{step / 10_000:.4f}" for step in range(-50_000, 50_001)], object)
        for words, vectors in self._blocks(count):
            rows = numerals[(vectors.clip(-5, 5) * 10_000).astype(int) + 50_000]
            yield "".join(f"{word} {' '.join(row)}\n" for word, row in zip(words, rows, strict=True)).encode()

    def _glove(self, path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(SMALL_GLOVE, self._text)
            with archive.open("glove.6B.300d.txt", "w", force_zip64=True) as file:
                file.writelines(self._lines(len(self._words)))

    def _numberbatch(self, path: Path) -> None:
        with gzip.open(path, "wb", compresslevel=1) as file:
            file.writelines(self._lines(NUMBERBATCH_WORDS))

    def _deps(self, path: Path) -> None:
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer import modules

        text = path.with_name("deps.txt")
        text.write_bytes(b"".join(self._lines(DEPS_WORDS)))
        static = modules.WordEmbeddings.from_text_file(str(text))
        SentenceTransformer(modules=[static, modules.Pooling(DIMENSIONS)]).save(str(path))
        text.unlink()

    def _lancaster(self, path: Path) -> None:
        """For the words of the concreteness norms, which are nearly Lancaster's own."""
        scales, random = load_catalogue()["lancaster"].options["scales"], np.random.default_rng(0)
        assert isinstance(scales, dict)
        with self._rated_words.open(encoding="utf-8") as file:
            words = [row["Word"] for row in csv.DictReader(file, delimiter="\t")]
        words = words[:LANCASTER_WORDS][:: round(1 / self._scale)]
        row_of = {word: row for row, word in enumerate(self._words)}
        vectors = self._vectors[[row_of.get(word, 0) for word in words]]
        ratings = vectors @ random.normal(0, 0.1, (vectors.shape[1], len(scales)))
        ratings = random.normal(2.5 + ratings, 0.4).clip(0, 5).round(3)
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = ([word.upper(), *own] for word, own in zip(words, ratings.tolist(), strict=True))
            csv.writer(file).writerows([["Word", *scales.values()], *rows])
