"""A config's tables, indexes and embeddings, taken straight from the cache. Each is prepared when first asked for."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from lexiscope.core.files import writing
from lexiscope.core.protocols import Dataset, Embedder, Language
from lexiscope.core.store import KeyedTable, read_table
from lexiscope.evidence.source import Source
from lexiscope.language.wordnet import WordNetFiles
from lexiscope.pipeline import preparation
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.inputs import Input
from lexiscope.runs.resources import open_language
from lexiscope.sources import checksums
from lexiscope.sources.download import fetch, link_to
from lexiscope.sources.hub import fetch_model
from lexiscope.sources.remote import RemoteFile
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.embedders import StaticEmbedder, TextEmbedder
from lexiscope.vectors.encoder import Encoder, EncoderName
from lexiscope.vectors.stored import EmbeddingFiles, vocabulary_of
from lexiscope.vectors.synset_words import open_synset_words
from lexiscope.vectors.tables import StoredTable, VectorTable


class Materials:
    def __init__(self, config: Config) -> None:
        self.config, self.cache = config, config.cache
        self.source = cache(self._source)
        self.dataset = cache(self._dataset)

    @cached_property
    def wordnet(self) -> WordNetFiles:
        return preparation.wordnet_tables(self.cache, self._files(self.config.wordnet)[0])

    @cached_property
    def language(self) -> Language:
        return open_language(self.wordnet)

    def embedder(self, source: Input) -> Embedder:
        vectors = self._vectors(source)
        if isinstance(vectors, Path):
            return self.static(StoredTable(vectors))
        return TextEmbedder(Encoder(vectors, self.cache))

    def static(self, table: VectorTable) -> Embedder:
        def synset_words() -> KeyedTable[str]:
            return open_synset_words(preparation.synset_words(self.cache, table.words.to_pylist(), self.wordnet))

        return StaticEmbedder(table, self.language, synset_words)

    def _dataset(self, task: str, name: str) -> Dataset:
        source = self.config.datasets[task][name]
        return TASKS[task].load(read_table(self._table(source)), source.record.options, self.language)

    def _source(self, name: str) -> Source:
        config, kind = self.config, self.config.plan.source_kinds[name]
        if kind == "taxonomy":
            return Source(name, preparation.link_index(self.cache, self.wordnet))
        if kind == "definition":
            table = self._table(config.knowledge[name]) if name in config.knowledge else None
            return Source(name, preparation.definition_index(self.cache, name, table, self.wordnet, self._tagger()))
        edges, *sightings = (self._table(config.knowledge[own]) for own in (name, *config.sightings(name)))
        return Source(name, preparation.edge_index(self.cache, name, edges, kind, sightings, self.wordnet))

    def _tagger(self) -> preparation.TaggerFiles | None:
        if self.config.keys.roles.labeller == "rules":
            return None
        vectors = self._vectors(self.config.embeddings[self.config.role_embedding])
        if isinstance(vectors, EncoderName):
            vectors = preparation.everyday_encodings(
                self.cache, vectors, self.wordnet, preparation.everyday_words(self.cache, self.wordnet)
            )
        vocabulary = vocabulary_of(StoredTable(vectors))
        embedding = EmbeddingFiles(vectors, preparation.synset_words(self.cache, vocabulary, self.wordnet))
        return preparation.TaggerFiles(
            preparation.role_tagger(self.cache, self.wordnet, embedding, self.config.role_training), embedding
        )

    def _vectors(self, source: Input) -> Path | EncoderName:
        if hub := source.record.model:
            folder = fetch_model(hub.model, hub.revision, self.config.mirror)
            return preparation.examined_model(self.cache, EncoderName(hub.model, hub.revision, str(folder)))
        if source.is_encoder and source.path:
            return preparation.examined_model(self.cache, EncoderName(str(source.path.resolve())))
        return self._table(source)

    def _table(self, source: Input) -> Path:
        options = replace(source.read_options, words=source.words)
        return preparation.table(self.cache, self._files(source), source.reader, options)

    def _files(self, source: Input) -> list[Path]:
        return [source.path] if source.path else list(map(self._downloaded, source.files))

    def _downloaded(self, file: RemoteFile) -> Path:
        downloads = self.config.downloads
        link = checksums.verified_link(downloads, file.name)
        if not link.exists() or link.resolve().parent.name not in checksums.accepted_checksums(file, downloads):
            stored = fetch(file, downloads, self.config.mirror)
            link.parent.mkdir(exist_ok=True)
            with writing(link) as partial:
                link_to(stored, partial)
        return link
