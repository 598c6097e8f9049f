"""A manifest says what a run was made from and what it holds.

A run writes two: one as soon as it has all that queries need, and one when it is finished.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

from lexiscope.core.trials import ALL_DATASETS, Trial
from lexiscope.corpora.settings import Training
from lexiscope.modelling.settings import ModelSpec

FORMAT_VERSION = 3


@dataclass(frozen=True)
class HubModel:
    """A model on the Hugging Face hub."""

    model: str
    revision: str | None


@dataclass(frozen=True)
class TrainingRecord:
    """How the run learnt an embedding from a corpus."""

    entry: str  # the name in the config, which the embeddings of all its seeds share
    settings: Training
    corpus_number: int
    corpus_name: str
    corpus_words: int = 0  # known once the corpus has been read


@dataclass(frozen=True)
class InputRecord:
    """Something that the run read: WordNet, an embedding, a knowledge source or a data set."""

    role: str  # wordnet, embeddings, knowledge, or a task's name
    name: str
    format: str
    kind: str | None  # of a knowledge source, such as commonsense
    title: str | None
    licence: str | None
    citation: str | None
    model_labelled: bool  # a language model wrote its labels, and not people
    options: dict[str, object]  # how a data set is split and modelled
    model: HubModel | None  # of an encoder from the hub
    model_folder: str | None = None  # of a local encoder
    training: TrainingRecord | None = None  # of an embedding that was learnt from a corpus
    is_own_file: bool = False  # the user brought it, and it is not in the catalogue
    is_looked_up: bool = False  # a data set that queries only look up, and that no model has seen
    sha256: dict[str, str] = field(default_factory=dict)  # of each file, as it was when it was read


def dataset_record(inputs: Sequence[InputRecord], task: str, name: str) -> InputRecord:
    """Find the record of a data set, or make that of `all`, which pools a task's data sets and their test words."""
    members = [record for record in inputs if record.role == task]
    if name != ALL_DATASETS:
        return next(record for record in members if record.name == name)
    test_words = sorted({word for record in members for word in cast(list[str], record.options.get("test", []))})
    return InputRecord(
        role=task,
        name=name,
        format="pool",
        kind=None,
        title=None,
        licence=None,
        citation=None,
        model_labelled=all(record.model_labelled for record in members),
        options={"test": test_words} if test_words else {},
        model=None,
    )


@dataclass(frozen=True)
class ModelRecord:
    """A model to be fitted on all of a data set, with what it takes to open it or to fit it."""

    task: str
    dataset: str
    model: str
    embedding: str
    recipe: ModelSpec  # its class and settings
    embeddings: list[str]  # those that it reads, which for a fused model are several
    advisers: list[Trial]  # other tasks' fused models, whose predictions it reads
    is_stored: bool = True  # the run fitted it, where others wait until a query asks for them
    sources: list[str] = field(default_factory=list)  # the knowledge sources that it consulted
    versions: dict[str, str] = field(default_factory=dict)  # of the libraries that fitted it

    @property
    def trial(self) -> Trial:
        return Trial(self.task, self.dataset, self.model, self.embedding)

    @property
    def is_fused(self) -> bool:
        """Whether the model reads all embeddings and knowledge sources at once."""
        return self.trial.is_fused


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The record of a run. It is written after the files that it lists, and removed before any of them changes."""

    format_version: int = FORMAT_VERSION
    finished: str = ""  # an ISO time
    config: dict[str, object]
    language: str = "en"
    inputs: list[InputRecord]
    embeddings: dict[str, list[tuple[str, str]]]  # each with the (task, data set) pairs that it has encodings for
    sources: list[str]  # the knowledge sources that have an index
    models: list[ModelRecord]
    scored: list[str]  # the tasks that the whole run gives metrics for
    versions: dict[str, str] = field(default_factory=dict)  # of the libraries
    files: list[str] = field(default_factory=list)  # within the results folder
    file_checksums: dict[str, str] = field(default_factory=dict)  # they show whether a user has changed a file

    @property
    def datasets(self) -> list[InputRecord]:
        """The inputs that a task's models are fitted on."""
        return [record for record in self.inputs if record.role in self.scored and not record.is_looked_up]

    @property
    def looked_up(self) -> list[InputRecord]:
        """The data sets that queries only look up."""
        return [record for record in self.inputs if record.is_looked_up]

    @property
    def encoder_folders(self) -> dict[str, str]:
        """The folder of each local encoder, by the embedding's name."""
        return {record.name: record.model_folder for record in self.inputs if record.model_folder}

    def dataset(self, task: str, name: str) -> InputRecord:
        return dataset_record(self.inputs, task, name)
