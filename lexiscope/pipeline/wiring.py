"""The files, settings and code that the rules ask for by name.

A *trial* is one model with one embedding on one data set. Its *advisers* are the models of other tasks whose
predictions it reads. The *code* that is named here is hashed, so that an edit to it reruns the job.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from lexiscope.cache.code import Code
from lexiscope.core.store import read_table
from lexiscope.core.trials import ABLATIONS_VARIANT, Trial
from lexiscope.corpora.settings import Contexts
from lexiscope.corpora.summary import CorpusFiles
from lexiscope.errors import LexiscopeError
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.modelling.settings import ModelSpec
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.inputs import Input
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.manifest import Manifest, ModelRecord
from lexiscope.sources.downloads.checksums import verified_link
from lexiscope.sources.downloads.hub import mirrored_model
from lexiscope.tasks import memory
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import EmbeddingFiles

# With one input left out, a model may take a word in another sense, and load the encoder for that sense's gloss.
ABLATION_MEGABYTES = 700
SCORING_MEGABYTES = 3000  # beside the predictions
UNPACKED_PREDICTIONS = 10  # times the size of their files
UNKNOWN_SIZE = (0, 0)  # items and columns


def trial_of(wildcards: SimpleNamespace) -> Trial:
    """Give the trial that a job's wildcards name. A final model's job has no variant among them."""
    return Trial(**{name: getattr(wildcards, name) for name in Trial._fields if hasattr(wildcards, name)})


def task_code(task: str) -> list[Code]:
    """Name the code that loads a task's data and tests a model on it."""
    return [type(TASKS[task])]


def scoring_code(task: str) -> list[Code]:
    """Name the code that scores a task, which also loads the data of the tasks that advise it."""
    advisers = [type(TASKS[adviser]) for adviser in TASKS[task].advisers]
    return [*task_code(task), f"lexiscope.tasks.{task}.scoring", *advisers]


def chapter_code(tasks: Sequence[str]) -> list[Code]:
    """Name the code that describes some tasks in the report. Importing their chapters would slow every start."""
    chapters = [f"lexiscope.report.chapters.{name}" for name in (*tasks, "generic")]
    return [*chapters, *(type(TASKS[task]) for task in tasks)]


class FolderFiles:
    """Where a job that prepares something finds what it reads: the workflow's `PreparedFiles`."""

    def __init__(self, config: Config, folder: ResultsFolder) -> None:
        self._config = config
        self._folder = folder

    def source_files(self, source: Input) -> list[Path]:
        """Give a user's file or folder, or what the source's download jobs make."""
        if source.path:
            return [source.path]
        if source.record.model:
            return [self._folder.hub_model(source.name)]
        return [verified_link(self._config.downloads, file.name) for file in source.files]

    def wordnet(self) -> WordNetFiles:
        return self._folder.wordnet

    def common_words(self) -> Path:
        return self._folder.common_words

    def common_texts(self) -> Path:
        return self._folder.common_texts

    def corpus(self, number: int) -> CorpusFiles:
        return self._folder.corpus(number)

    def shard(self, corpus_number: int, contexts: Contexts, shard: int) -> Path:
        return self._folder.corpus_shard(corpus_number, contexts, shard)

    def table(self, source: Input) -> Path:
        return self._folder.table(source.record.role, source.name)

    def synset_words(self, embedding: Input) -> Path:
        return self._folder.synset_words(embedding.name)

    def tagger(self) -> Path:
        return self._folder.tagger


class Wiring:
    """Answers the rules' questions about one config and its results folder."""

    def __init__(self, config: Config, folder: ResultsFolder) -> None:
        self._config = config
        self._plan = config.plan
        self._folder = folder
        self._sources = {(source.record.role, source.name): source for source in config.inputs}
        self.remote_files = {file.name: file for source in config.inputs for file in source.files}
        # The names under which metrics are gathered.
        self.scored = [*self._plan.tasks, "roles"] if config.keys.roles.report else list(self._plan.tasks)

    def source(self, role: str, name: str) -> Input:
        """Find an input of the config. Its `role` is wordnet, embeddings, knowledge, or a task's name."""
        if (role, name) not in self._sources:
            raise LexiscopeError(f"The config has no {name} among its {role}.")
        return self._sources[role, name]

    def mirrored_model(self, embedding: str) -> Path | None:
        """Give the mirror's copy of an embedding's hub model, if it has one."""
        hub_model = self._config.vectors(embedding).record.model
        return mirrored_model(hub_model.model, self._config.mirror) if hub_model else None

    def embeddings_of(self, trial: Trial) -> dict[str, EmbeddingFiles]:
        """Give the embeddings that a trial's model reads."""
        return self._embeddings(self._plan.embeddings_of(trial), [(trial.task, trial.dataset)])

    def embeddings_for_scoring(self, task: str) -> dict[str, EmbeddingFiles]:
        """Give all the run's embeddings, with their encodings of a task's data sets."""
        datasets = [(task, name) for name in sorted(self._plan.datasets(task))]
        return self._embeddings(self._plan.embeddings, datasets)

    def given_vectors_of(self, trial: Trial) -> dict[str, EmbeddingFiles]:
        """Give the vectors made elsewhere that a trial's model starts from."""
        return self._embeddings(sorted(self._plan.model(trial).given_vectors), [])

    def indexes_of(self, trial: Trial) -> dict[str, Path]:
        """Give the indexes of the knowledge sources that a trial's model consults."""
        return {name: self._folder.index(name) for name in self._plan.sources_of(trial)}

    def advisers_of(self, trial: Trial) -> dict[str, Path]:
        """Give the other tasks' final models that a trial's model consults."""
        return {adviser.as_adviser: self._folder.final_model(adviser) for adviser in self._plan.advisers_of(trial)}

    def spec_of(self, trial: Trial) -> ModelSpec:
        """Give the class and the settings of a trial's model."""
        return ModelSpec.of(self._plan.model(trial))

    def code_of(self, trial: Trial) -> list[Code]:
        """Name the code that a trial's script looks up by name: that of its task, its model and its advisers."""
        models = [self._plan.model(involved) for involved in (trial, *self._plan.advisers_of(trial))]
        return [*task_code(trial.task), *map(type, models)]

    def model_megabytes(self, trial: Trial) -> int:
        """Give the megabytes for a trial. Snakemake asks again just before the job, when the data's table is there."""
        table = self._folder.table(trial.task, trial.dataset)
        size = _dataset_size(trial.task, table, table.stat().st_mtime_ns) if table.exists() else UNKNOWN_SIZE
        megabytes = memory.megabytes_to_request(TASKS[trial.task], self._plan.model(trial), size)
        return megabytes + ABLATION_MEGABYTES if trial.variant == ABLATIONS_VARIANT else megabytes

    def scoring_megabytes(self, task: str) -> int:
        """Give the megabytes for scoring, which holds the predictions of all the task's trials once they are there."""
        files = [self._folder.trial(trial) for trial in self._plan.trials(task)]
        packed_bytes = sum(file.stat().st_size for file in files if file.exists())
        return SCORING_MEGABYTES + UNPACKED_PREDICTIONS * packed_bytes // 10**6

    def data_options(self, task: str, dataset: str) -> dict[str, object]:
        """Give the options with which a task loads a data set."""
        if dataset not in self._plan.datasets(task):
            raise LexiscopeError(f"The config fits no {task} model on {dataset}.")
        return self._config.data_options(task, dataset)

    def all_data_options(self, tasks: Sequence[str]) -> dict[str, Mapping[str, object]]:
        """Give the options of every data set, by task and name."""
        return {task: {name: self.data_options(task, name) for name in self._plan.datasets(task)} for task in tasks}

    def specs_on(self, task: str, dataset: str) -> dict[str, ModelSpec]:
        """Give the models that will be fitted on a data set, by name."""
        if self.source(task, dataset).record.is_looked_up:
            return {}
        return {name: ModelSpec.of(model) for name, model in self._plan.tasks[task].models_on(dataset).items()}

    def dataset_tables(self, task: str) -> dict[str, Path]:
        """Give the tables that a task's models are fitted on, by name."""
        return {name: self._folder.table(task, name) for name in self._plan.datasets(task)}

    def member_tables(self, task: str) -> dict[str, Path]:
        """Give the tables of the data sets that a task models, by name, even where it pools them."""
        datasets = self._config.datasets.get(task, {})
        return {name: self._folder.table(task, name) for name in datasets if not datasets[name].record.is_looked_up}

    def analyses(self, task: str) -> dict[str, Path]:
        """Give the tables that scoring a task makes beside its predictions, by name."""
        return {name: self._folder.analysis(task, name) for name in TASKS[task].table_names}

    def default_models(self, tasks: Sequence[str]) -> list[Path]:
        """Give the files of the final models that answer for some tasks, unless a query names another."""
        return [self._folder.final_model(trial) for task in tasks for trial in self._plan.default_models(task)]

    def fused_model(self, task: str, dataset: str) -> Trial:
        """Find a data set's fused model, for a target that needs it."""
        for trial in self._plan.final_models(task):
            if trial.dataset == dataset and trial.is_fused:
                return trial
        raise LexiscopeError(f"This target uses the fused model. Add `fused` to {task}.models.")

    def planned_manifest(self) -> Manifest:
        """Give what the config says of the run. The rest of the manifest is filled in from the jobs' receipts."""
        plan = self._plan
        keys = self._config.keys
        datasets = [(task, name) for task in plan.tasks for name in plan.datasets(task)]
        folders = {"results": str(self._folder.root), "cache": str(self._config.cache.place) if keys.cache else None}
        return Manifest(
            config=keys.model_dump(mode="json", exclude_defaults=True) | folders,
            language=keys.language,
            inputs=[source.record for source in self._config.inputs],
            embeddings={name: self._encoded_datasets(name, datasets) for name in plan.embeddings},
            sources=sorted(plan.source_kinds),
            models=[self._model_record(trial) for task in plan.tasks for trial in plan.final_models(task)],
            scored=self.scored,
        )

    def _model_record(self, trial: Trial) -> ModelRecord:
        return ModelRecord(
            task=trial.task,
            dataset=trial.dataset,
            model=trial.model,
            embedding=trial.embedding,
            recipe=self.spec_of(trial),
            embeddings=self._plan.embeddings_of(trial),
            advisers=self._plan.advisers_of(trial),
            is_stored=trial in self._plan.default_models(trial.task),
        )

    def _embeddings(self, names: Sequence[str], datasets: Sequence[tuple[str, str]]) -> dict[str, EmbeddingFiles]:
        return {name: self._folder.embedding(name, self._encoded_datasets(name, datasets)) for name in names}

    def _encoded_datasets(self, embedding: str, datasets: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """Give the (task, data set) pairs that an embedding has encodings for: all for an encoder, and else none."""
        return list(datasets) if self._config.vectors(embedding).is_encoder else []


@cache
def _dataset_size(task: str, table: Path, modified_ns: int) -> tuple[int, int]:
    """Count a table's items and columns. `modified_ns` only keeps a rewritten table from getting the old answer."""
    try:
        return TASKS[task].size(read_table(table))
    except LexiscopeError:  # the job itself reports a damaged table
        return UNKNOWN_SIZE
