"""The layout of a results folder, shared by the workflow that writes it and the queries that read it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 1


class Trial(NamedTuple):
    task: str
    dataset: str
    model: str
    embedding: str
    variant: str = "default"


class ResultsFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"
        self.report = root / "report.html"
        self.metrics = root / "metrics.parquet"
        self.wordnet = [root / "tables" / "wordnet" / f"{part}.parquet" for part in ("synsets", "words")]
        self.common_words = root / "tables" / "wordnet" / "common.json"
        self.tagger = root / "models" / "roles" / "tagger.npz"

    def table(self, role: str, name: str) -> Path:
        return self.root / "tables" / role / f"{name}.parquet"

    def vectors(self, embedding: str) -> Path:
        return self.table("embeddings", embedding)

    def synset_words(self, embedding: str) -> Path:
        return self.root / "lexicon" / embedding / "synset-words.parquet"

    def encodings(self, embedding: str, task: str, dataset: str) -> Path:
        return self.root / "lexicon" / embedding / task / f"{dataset}.parquet"

    def vector_tables(self, embedding: str, encoded: Iterable[tuple[str, str]]) -> list[Path]:
        """An embedding's own table, then its encodings for some (task, data set) pairs."""
        return [self.vectors(embedding), *(self.encodings(embedding, *pair) for pair in encoded)]

    def index(self, source: str) -> Path:
        return self.root / "evidence" / f"{source}.parquet"

    def trial(self, trial: Trial) -> Path:
        return self.root.joinpath("trials", *trial[:4], f"{trial.variant}.parquet")

    def final_model(self, trial: Trial) -> Path:
        return self.root.joinpath("models", *trial[:3], f"{trial.embedding}.npz")

    def predictions(self, task: str) -> Path:
        return self.root / "predictions" / f"{task}.parquet"

    def analysis(self, task: str, name: str) -> Path:
        return self.root / "analyses" / f"{task}-{name}.parquet"

    def export(self, task: str, dataset: str, file: str) -> Path:
        return self.root / "exports" / task / dataset / file
