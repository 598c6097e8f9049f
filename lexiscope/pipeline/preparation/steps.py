"""The preparation graph: the step that makes each file, and the files that each step reads.

Snakemake's rules run a step in a job, on files of the results folder. `lexiscope.evaluate` runs it at once, on files of
the cache.
"""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from lexiscope.core.progress import with_progress
from lexiscope.corpora.settings import Contexts
from lexiscope.corpora.summary import CorpusFiles
from lexiscope.language.files import LanguageFiles
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.locations import ORDINARY_SENSES
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.inputs import Input
from lexiscope.pipeline.preparation.corpora import ContextShard, CorpusBlocks, TrainedVectors
from lexiscope.pipeline.preparation.datasets import DatasetTable
from lexiscope.pipeline.preparation.definitions import DefinitionIndex, RoleTagger, TaggerFiles
from lexiscope.pipeline.preparation.encoders import EncoderTables
from lexiscope.pipeline.preparation.indexes import EdgeIndex, LinkIndex
from lexiscope.pipeline.preparation.tables import SourceTable
from lexiscope.pipeline.preparation.vocabularies import CommonTextList, CommonWordList, SynsetWordTable
from lexiscope.pipeline.preparation.wordnet import WordNetTables
from lexiscope.runs.manifest import TrainingRecord
from lexiscope.vectors.stored import EmbeddingFiles


class PreparedFiles(Protocol):
    """Where a step finds what it reads. Each method but the first gives the result of its namesake in `Steps`."""

    def source_files(self, source: Input) -> list[Path]:
        """Give a source as it comes: a user's file or folder, or what is downloaded."""

    def wordnet(self) -> WordNetFiles: ...

    def common_words(self) -> Path: ...

    def common_texts(self) -> Path: ...

    def corpus(self, number: int) -> CorpusFiles: ...

    def shard(self, corpus_number: int, contexts: Contexts, shard: int) -> Path: ...

    def table(self, source: Input) -> Path: ...

    def synset_words(self, embedding: Input) -> Path: ...

    def tagger(self) -> Path: ...


class Steps:
    """Makes each step that a config needs, with the paths that `files` gives for its inputs."""

    def __init__(self, config: Config, files: PreparedFiles) -> None:
        self._config = config
        self._files = files

    def wordnet(self) -> WordNetTables:
        """Give the step that reads WordNet, which only an English run has."""
        assert self._config.wordnet
        (release,) = self._files.source_files(self._config.wordnet)
        return WordNetTables(release, ORDINARY_SENSES)

    def common_words(self) -> CommonWordList:
        """Give the step that lists the everyday vocabulary."""
        return CommonWordList(self.language_files())

    def common_texts(self) -> CommonTextList:
        """Give the step that lists the everyday texts for the encoders."""
        return CommonTextList(self.language_files(), self._files.common_words())

    def dataset(self, source: Input) -> DatasetTable:
        """Give the step that reads a task's data set."""
        return DatasetTable(self._source_table(source), self._config.keys.language)

    def corpus(self, number: int) -> CorpusBlocks:
        """Give the step that cuts one of the run's corpora into blocks."""
        return CorpusBlocks(self._config.corpora[number].source)

    def shard(self, corpus_number: int, contexts: Contexts, shard: int) -> ContextShard:
        """Give the step that finds the contexts in one shard of a corpus."""
        corpus = self._config.corpora[corpus_number]
        parser = corpus.parser if contexts == "dependency" else None
        return ContextShard(self._files.corpus(corpus_number), shard, corpus.n_shards, contexts, parser)

    def table(self, source: Input) -> SourceTable | EncoderTables | TrainedVectors:
        """Give the step that makes the table of a knowledge source or an embedding."""
        if source.record.training:
            return self._trained_vectors(source.record.training)
        if not source.is_encoder:
            return self._source_table(source)
        (model,) = self._files.source_files(source)
        return EncoderTables(model, source.prompt, self._files.common_texts())

    def synset_words(self, embedding: Input) -> SynsetWordTable:
        """Give the step that finds an embedding's words for each synset."""
        return SynsetWordTable(self._files.table(embedding), self.language_files().wordnet)

    def index(self, name: str) -> LinkIndex | DefinitionIndex | EdgeIndex:
        """Give the step that indexes a knowledge source."""
        kind = self._config.plan.source_kinds[name]
        if kind == "taxonomy":
            return LinkIndex(self._files.wordnet())
        if kind == "definition":
            definitions = self._knowledge_table(name) if name in self._config.knowledge else None
            tagger = self.tagger_files() if self._config.keys.roles.labeller == "tagger" else None
            return DefinitionIndex(name, definitions, self._files.wordnet(), tagger)
        sightings = [self._knowledge_table(source) for source in self._config.sightings(name)]
        return EdgeIndex(name, self._knowledge_table(name), kind, sightings, self.language_files())

    def tagger(self) -> RoleTagger:
        """Give the step that trains the tagger of definition roles."""
        return RoleTagger(self._files.wordnet(), self._role_embedding(), self._config.role_training)

    def language_files(self) -> LanguageFiles:
        """Give the files from which the run's language is opened."""
        wordnet = self._files.wordnet() if self._config.wordnet else None
        return LanguageFiles(self._config.keys.language, wordnet)

    def tagger_files(self) -> TaggerFiles:
        """Give the files from which the trained tagger is opened."""
        return TaggerFiles(self._files.tagger(), self._role_embedding())

    def _source_table(self, source: Input) -> SourceTable:
        options = replace(source.read_options, words=source.words)
        return SourceTable(self._files.source_files(source), source.reader, options)

    def _trained_vectors(self, training: TrainingRecord) -> TrainedVectors:
        number = training.corpus_number
        shards = range(self._config.corpora[number].n_shards)
        files = [self._files.shard(number, training.settings.contexts, shard) for shard in with_progress(shards)]
        return TrainedVectors(files, training.settings, training.corpus_name)

    def _knowledge_table(self, name: str) -> Path:
        return self._files.table(self._config.knowledge[name])

    def _role_embedding(self) -> EmbeddingFiles:
        embedding = self._config.embeddings[self._config.role_embedding]
        return EmbeddingFiles(self._files.table(embedding), self._files.synset_words(embedding))
