"""The steps that index facts and WordNet's links.

A cache entry is a folder, found by a hash of what it is `made_from`. A class there stands for its source code.
"""

from dataclasses import dataclass
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.protocols import Language
from lexiscope.core.store import open_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.senses import index_links
from lexiscope.language.english import English
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.language.loaded_wordnet import LoadedWordNet, wordnet_for_texts
from lexiscope.language.wordnet import WordNetFiles

INDEX_FILE = "table.parquet"


@dataclass(frozen=True)
class EdgeIndex:
    """The index of a source of (concept, relation, value) edges: facts, associations or sightings in images."""

    name: str
    edges: Path
    kind: str  # of knowledge, such as "commonsense"
    sightings: list[Path]  # for a source of scenes, the tables of the attributes that its objects inherit
    language: LanguageFiles

    def make(self, cache: Cache) -> Path:
        """Give the index, building it unless the cache has it under any name."""

        def build(entry: Path) -> None:
            index_edges(self.edges, self._open_language(), entry / INDEX_FILE, self.kind, self.sightings)

        made_from = [EdgeIndex, self.edges, self.kind, self.sightings, self.language]
        return cache.entry(kind="indexes", label=self.name, made_from=made_from, build=build) / INDEX_FILE

    def _open_language(self) -> Language:
        if self.language.wordnet is None:
            return open_language(self.language)
        return English(wordnet_for_texts(self.language.wordnet, n_texts=open_table(self.edges).metadata.num_rows))


@dataclass(frozen=True)
class LinkIndex:
    """The index of WordNet's hypernyms, parts and other links."""

    wordnet: WordNetFiles

    def make(self, cache: Cache) -> Path:
        """Give the index, building it unless the cache has it."""

        def build(entry: Path) -> None:
            index_links(English(LoadedWordNet(self.wordnet)), entry / INDEX_FILE)

        entry = cache.entry(kind="indexes", label="WordNet's links", made_from=[LinkIndex, self], build=build)
        return entry / INDEX_FILE
