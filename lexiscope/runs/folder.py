"""The layout of a results folder, shared by the workflow that writes it and the queries that read it.

A *trial* is one model with one embedding on one data set, tested on held-out words. A *final* model is fitted on all of
the data set, for queries.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.trials import Trial
from lexiscope.corpora.summary import CorpusFiles
from lexiscope.language.files import LanguageFiles
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.vectors.stored import EmbeddingFiles


class TaskFiles(NamedTuple):
    """The files of one task that the report reads."""

    predictions: Path
    analyses: dict[str, Path]  # by the name of the analysis
    tables: dict[str, Path]  # by data set


class ResultsFolder:
    """The path of each file of a run."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"  # marks a finished run
        self.answers_manifest = root / "answers-manifest.json"  # marks one that has all that queries need
        self.claim = root / "lexiscope-run.json"  # says which study the folder belongs to
        self.lock = root / ".lock"
        self.trigger = root / ".changed"  # is touched to make Snakemake rerun jobs
        self.logs = root / "logs"
        self.receipts = root / "receipts"  # each job's record of what it read and wrote
        self.report = root / "report.html"
        self.figures = root / "figures"
        self.scorecard = root / "scorecard.txt"
        self.metrics = root / "metrics.parquet"
        self.wordnet = WordNetFiles(self.table("wordnet", "synsets"), self.table("wordnet", "words"))
        self.common_words = root / "tables" / "wordnet" / "common.json"
        self.common_texts = root / "texts" / "common.json"  # what an encoder is asked for about the common words
        self.tagger = root / "models" / "roles" / "tagger.npz"

    @property
    def manifests(self) -> list[Path]:
        """The two files that each vouch for a set of others."""
        return [self.manifest, self.answers_manifest]

    def current_manifest(self) -> Path:
        """Give the manifest that queries go by: the finished run's or, until there is one, that of its answers."""
        return next(filter(Path.exists, self.manifests), self.manifest)

    def name_of(self, path: Path) -> str:
        """Give a file's path within the folder, which is how receipts and the manifest name it."""
        return path.relative_to(self.root).as_posix()

    def language(self, code: str) -> LanguageFiles:
        """Give the files of the run's language. Only English has a WordNet."""
        return LanguageFiles(code, self.wordnet if code == "en" else None)

    def table(self, role: str, name: str) -> Path:
        """Give an input's typed table. `role` is wordnet, embeddings, knowledge, or a task's name."""
        return self.root / "tables" / role / f"{name}.parquet"

    def vectors(self, embedding: str) -> Path:
        return self.table("embeddings", embedding)

    def corpus(self, number: int | str) -> CorpusFiles:
        """Give the files of one of the run's corpora."""
        folder = self.root / "corpora" / str(number)
        return CorpusFiles(folder / "blocks.parquet", folder / "summary.json")

    def corpus_shard(self, number: int | str, contexts: str, shard: int | str) -> Path:
        """Give the training lines for one kind of context in one shard of a corpus."""
        return self.root / "corpora" / str(number) / contexts / f"{shard}.parquet"

    def synset_words(self, embedding: str) -> Path:
        return self.root / "lexicon" / embedding / "synset-words.parquet"

    def texts(self, task: str, dataset: str) -> Path:
        """Give the list of all that an encoder is asked for about one data set."""
        return self.root / "texts" / task / f"{dataset}.json"

    def encodings(self, embedding: str, task: str, dataset: str) -> Path:
        """Give the table of an encoder's vectors for the texts of one data set."""
        return self.root / "lexicon" / embedding / task / f"{dataset}.parquet"

    def embedding(self, name: str, encoded: Iterable[tuple[str, str]] = ()) -> EmbeddingFiles:
        """Give an embedding's files, with its encodings for each (task, data set) pair in `encoded`."""
        encodings = [self.encodings(name, task, dataset) for task, dataset in encoded]
        return EmbeddingFiles(self.vectors(name), self.synset_words(name), encodings)

    def hub_model(self, embedding: str) -> Path:
        """Give the record of where a model from the Hugging Face hub was put."""
        return self.root / "lexicon" / embedding / "hub.json"

    def index(self, source: str) -> Path:
        """Give a knowledge source's index of facts."""
        return self.root / "evidence" / f"{source}.parquet"

    def trial(self, trial: Trial) -> Path:
        """Give the table of a trial's predictions for the test items."""
        model_folder = self.root / "trials" / trial.task / trial.dataset / trial.model
        return model_folder / trial.embedding / f"{trial.variant}.parquet"

    def final_model(self, trial: Trial) -> Path:
        """Give the file of a model that was fitted on all of its data set."""
        return self.root / "models" / trial.task / trial.dataset / trial.model / f"{trial.embedding}.npz"

    def predictions(self, task: str) -> Path:
        return self.root / "predictions" / f"{task}.parquet"

    def analysis(self, task: str, name: str) -> Path:
        return self.root / "analyses" / f"{task}-{name}.parquet"

    def export(self, task: str, dataset: str, file: str) -> Path:
        return self.root / "exports" / task / dataset / file
