"""A config's tables, indexes and embeddings, taken straight from the cache. Each is prepared when first asked for."""

from functools import cache, cached_property
from pathlib import Path

import pyarrow as pa

from lexiscope.api.progress_bar import progress_bar
from lexiscope.core.files import writing
from lexiscope.core.protocols import Dataset, Embedder, Language
from lexiscope.core.store import KeyedTable, read_table
from lexiscope.core.trials import ALL_DATASETS
from lexiscope.corpora.settings import Contexts
from lexiscope.corpora.summary import CorpusFiles
from lexiscope.language.files import open_language
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.inputs import Input
from lexiscope.pipeline.preparation.corpora import TrainedVectors
from lexiscope.pipeline.preparation.encoders import examine_model
from lexiscope.pipeline.preparation.steps import Steps
from lexiscope.pipeline.preparation.vocabularies import synset_word_table
from lexiscope.sources.downloads import checksums
from lexiscope.sources.downloads.download import fetch_file, link_to
from lexiscope.sources.downloads.hub import fetch_model
from lexiscope.sources.downloads.remote import RemoteFile
from lexiscope.sources.schemas import pooled_table
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.embedders import StaticEmbedder, embedder_of
from lexiscope.vectors.encoder import Encoder, EncoderRecord
from lexiscope.vectors.synset_words import open_synset_words
from lexiscope.vectors.tables import StoredTable, VectorTable


class CachedFiles:
    """The `PreparedFiles` of a run without a results folder: asking for a file runs the step that makes it."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._cache = config.cache
        self.steps = Steps(config, self)

    def source_files(self, source: Input) -> list[Path]:
        """Give a user's file or folder, or download the source."""
        if source.path:
            return [source.path]
        if hub_model := source.record.model:
            return [fetch_model(hub_model.model, hub_model.revision, self._config.mirror)]
        return [self._download(file) for file in source.files]

    def wordnet(self) -> WordNetFiles:
        return self._wordnet

    def common_words(self) -> Path:
        return self.steps.common_words().make(self._cache)

    def common_texts(self) -> Path:
        return self.steps.common_texts().make(self._cache)

    def corpus(self, number: int) -> CorpusFiles:
        return self.steps.corpus(number).make(self._cache)

    def shard(self, corpus_number: int, contexts: Contexts, shard: int) -> Path:
        return self.steps.shard(corpus_number, contexts, shard).make(self._cache)

    def table(self, source: Input) -> Path:
        return self.steps.table(source).make(self._cache)

    def synset_words(self, embedding: Input) -> Path:
        return self.steps.synset_words(embedding).make(self._cache)

    def tagger(self) -> Path:
        return self.steps.tagger().make(self._cache)

    @cached_property
    def _wordnet(self) -> WordNetFiles:
        return self.steps.wordnet().make(self._cache)

    def _download(self, file: RemoteFile) -> Path:
        """Give the link to a verified download, as the workflow's rule would make it."""
        downloads = self._config.downloads
        link = checksums.verified_link(downloads, file.name)
        linked_checksum = link.resolve().parent.name  # the store has a folder for each checksum
        if not link.exists() or linked_checksum not in checksums.accepted_checksums(file, downloads):
            stored = fetch_file(file, downloads, self._config.mirror)
            link.parent.mkdir(exist_ok=True)
            with writing(link) as partial:
                link_to(stored, partial)
        return link


class Materials:
    """What models are fitted on and consult, opened for use in this process."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.cache = config.cache
        self._files = CachedFiles(config)
        self._steps = self._files.steps
        # Every model asks for these again.
        self.index_path = cache(self._make_index)
        self.dataset_table = cache(self._read_dataset)

    @cached_property
    def language(self) -> Language:
        """The run's language, which in English has WordNet."""
        return open_language(self._steps.language_files())

    def embedder(self, source: Input) -> Embedder:
        """Open a vector file or a sentence-transformers model, or learn vectors from a corpus."""
        if source.record.training:
            return self.static_embedder(StoredTable(self._learnt_table(source)))
        if not source.is_encoder:
            return self.static_embedder(StoredTable(self._files.table(source)))
        examined = examine_model(self.cache, self._encoder_record(source))
        if isinstance(examined, Path):
            return self.static_embedder(StoredTable(examined))
        return embedder_of(Encoder(examined, self.cache))

    def static_embedder(self, table: VectorTable) -> Embedder:
        """Make an embedder from a table of word vectors."""

        def synset_words() -> KeyedTable[str]:
            return open_synset_words(synset_word_table(self.cache, table.words.to_pylist(), self._files.wordnet()))

        return StaticEmbedder(table, self.language, synset_words)

    def load_dataset(self, task: str, name: str, language: Language) -> Dataset:
        """Load a data set, with its words resolved to senses by `language`."""
        options = self.config.data_options(task, name)
        return TASKS[task].load(self.dataset_table(task, name), options, language)

    def _read_dataset(self, task: str, name: str) -> pa.Table:
        if name == ALL_DATASETS:
            return pooled_table({member: self.dataset_table(task, member) for member in self.config.datasets[task]})
        return read_table(self._steps.dataset(self.config.datasets[task][name]).make(self.cache))

    def _learnt_table(self, source: Input) -> Path:
        with progress_bar(f"Reading the corpus of {source.name}"):
            training = self._steps.table(source)  # naming its shards makes them
        assert isinstance(training, TrainedVectors)
        with progress_bar(f"Learning {source.name}"):
            return training.make(self.cache)

    def _make_index(self, name: str) -> Path:
        return self._steps.index(name).make(self.cache)

    def _encoder_record(self, source: Input) -> EncoderRecord:
        (folder,) = self._files.source_files(source)
        if hub_model := source.record.model:
            return EncoderRecord(hub_model.model, hub_model.revision, str(folder), source.prompt)
        return EncoderRecord(str(folder.resolve()), prompt=source.prompt)
