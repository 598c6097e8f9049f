"""The jobs that turn outside files into tables, vectors and the evidence index."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lexiscope.locations import WORKFLOW_ROOT
from lexiscope.pipeline.config import Settings
from lexiscope.pipeline.inputs import Resolved
from lexiscope.pipeline.step import Step
from lexiscope.runs.folder import ResultsFolder

COMMON_NOUNS = 10_000
LARGE_FILE = 50_000_000
FOLDER_FORMATS = ("evocation", "usf", "semeval")
LABELS = WORKFLOW_ROOT / "resources" / "labels"


class Preparation:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = ResultsFolder(settings.results)
        self.entries = {(entry.role, entry.name): entry for entry in settings.inputs()}
        self.verified = settings.downloads / "verified"

    def hub_receipt(self, embedding: str) -> Path:
        return self.folder.root / "lexicon" / embedding / "hub.json"

    def fetched(self, entry: Resolved) -> list[Path]:
        return [self.hub_receipt(entry.name)] if entry.hub else [self.verified / file.name for file in entry.files]

    def downloads(self) -> list[Path]:
        return [path for entry in self.entries.values() for path in self.fetched(entry)]

    def download(self, file: str) -> Step:
        remote = next(remote for entry in self.entries.values() for remote in entry.files if remote.name == file)
        places = {
            "file": asdict(remote),
            "downloads": self.settings.downloads,
            "mirror": self.settings.mirror,
        }
        return Step(
            "download_file",
            settings={"checksums": sorted(remote.checksums)},
            places=places,
            tracks_code=False,
        )

    def download_model(self, embedding: str) -> Step:
        hub = self.entries["embeddings", embedding].hub or {}
        return Step("download_model", settings=hub, places={"mirror": self.settings.mirror}, tracks_code=False)

    def _reading(self, script: str, entry: Resolved, **settings: Any) -> Step:
        fetched = self.fetched(entry)
        path = entry.path or (self.verified if entry.format in FOLDER_FORMATS else fetched[0])
        places = {"path": path, "words": entry.read_options.get("words"), "downloaded": fetched}
        return Step(script, fetched, settings, places, entry.own_files)

    def wordnet(self) -> Step:
        return self._reading("read_wordnet", self.settings.wordnet)

    def common_words(self) -> Step:
        return Step("list_common_words", self.folder.wordnet, {"nouns": COMMON_NOUNS})

    def table(self, role: str, name: str) -> Step:
        entry = self.entries[role, name]
        reader = f"lexiscope.sources.readers.{entry.format.replace('-', '_')}"
        options = {key: value for key, value in entry.read_options.items() if key != "words"}
        return replace(self._reading("read_source", entry, reader=reader, role=role, options=options), modules=[reader])

    def reader_threads(self, role: str, name: str) -> int:
        """A second thread pays only on large files. For others it would keep a core from the next job."""
        entry = self.entries[role, name]
        size = entry.path.stat().st_size if entry.path else sum(file.size or 0 for file in entry.files)
        return 2 if size > LARGE_FILE else 1

    def vector_memory(self, name: str) -> int:
        """In megabytes. gensim holds a binary file whole, whereas the other formats are streamed."""
        entry = self.entries["embeddings", name]
        is_held = entry.format in ("word2vec", "fasttext")
        return 1500 + (3 * entry.path.stat().st_size // 10**6 if entry.path and is_held else 0)

    def encode_common(self, embedding: str) -> Step:
        entry = self.entries["embeddings", embedding]
        step = self._reading("encode_common_words", entry, hub=entry.hub)
        return replace(step, inputs=[*step.inputs, *self.folder.wordnet, self.folder.common_words])

    def encode_dataset(self, embedding: str, task: str, dataset: str) -> Step:
        inputs = [self.folder.vectors(embedding), self.folder.table(task, dataset), *self.folder.wordnet]
        settings: dict[str, Any] = {"embedding": embedding, "task": task, "dataset": dataset}
        settings["data"] = self.entries[task, dataset].data_options
        return Step("encode_dataset", inputs, settings, modules=[f"lexiscope.tasks.{task}.data"])

    def synset_words(self, embedding: str) -> Step:
        return Step(
            "map_synset_words",
            [self.folder.vectors(embedding), *self.folder.wordnet],
            {"embedding": embedding},
        )

    def index(self, source: str) -> Step:
        if source == "wordnet-links":
            return Step("index_links", self.folder.wordnet)
        if source == "wordnet":
            return self._labelling("index_definitions", [], source=source)
        table, kind = self.folder.table("knowledge", source), self.settings.knowledge[source].kind
        if kind == "definition":
            return self._labelling("index_definitions", [table], source=source)
        knowledge = self.settings.knowledge.items()
        sightings = sorted(name for name, entry in knowledge if entry.format == "vg-attributes" and kind == "scene")
        inputs = [table, *(self.folder.table("knowledge", name) for name in sightings), *self.folder.wordnet]
        return Step("index_edges", inputs, {"source": source, "kind": kind, "sightings": sightings})

    def _labelling(self, script: str, tables: list[Path], use_tagger: bool = False, **settings: Any) -> Step:
        if not use_tagger and self.settings.roles.labeller == "rules":
            return Step(script, [*tables, *self.folder.wordnet], {**settings, "tagger": None})
        embedding = self.settings.role_embedding
        inputs = [*tables, *self.folder.wordnet, self.folder.tagger, self.folder.vectors(embedding)]
        return Step(script, inputs, {**settings, "tagger": embedding}, modules=["lexiscope.evidence.roles.tagger"])

    def train_tagger(self) -> Step:
        embedding, training = self.settings.role_embedding, self.settings.role_training
        inputs = [*self.folder.wordnet, self.folder.vectors(embedding)]
        return Step(
            "train_tagger",
            inputs,
            {"embedding": embedding},
            {"training": training},
            [training] if training else [],
        )

    def score_roles(self) -> Step:
        gold = LABELS / "definition-roles.iob"
        return replace(self._labelling("score_roles", [], use_tagger=True), places={"gold": gold}, own_files=[gold])
