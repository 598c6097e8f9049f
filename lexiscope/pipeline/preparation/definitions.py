"""The steps that find the roles of the terms in definitions, and index them.

A term's *role* is the part that it plays in its definition, such as naming the supertype or the purpose.
"""

from dataclasses import dataclass
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.npz import read_npz, write_npz
from lexiscope.core.store import open_table
from lexiscope.evidence.roles.iob import read_iob
from lexiscope.evidence.roles.rules import RuleLabeller
from lexiscope.evidence.roles.segments import Labeller
from lexiscope.evidence.roles.tagger import TaggerLabeller, train_tagger
from lexiscope.evidence.senses import index_definitions, index_glosses
from lexiscope.language.english import English
from lexiscope.language.loaded_wordnet import LoadedWordNet, wordnet_for_texts
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.vectors.stored import EmbeddingFiles, open_embedding, precision_of

INDEX = "table.parquet"
WEIGHTS = "tagger.npz"


@dataclass(frozen=True)
class TaggerFiles:
    """A trained tagger of definition roles, with the embedding that it reads words through."""

    weights: Path
    embedding: EmbeddingFiles


@dataclass(frozen=True)
class RoleTagger:
    """The weights of the recurrent tagger of definition roles."""

    wordnet: WordNetFiles
    embedding: EmbeddingFiles
    training: Path | None  # labelled definitions in the IOB format; without them it learns from the rules

    def make(self, cache: Cache) -> Path:
        """Give the weights, training the tagger unless the cache has them."""

        def build(entry: Path) -> None:
            english = English(WordNet(self.wordnet))
            examples = read_iob(self.training) if self.training else None
            embedder = open_embedding(self.embedding, english, cache)
            write_npz(train_tagger(english.wordnet, embedder.embed_words, examples), entry / WEIGHTS)

        made_from = [RoleTagger, self, precision_of(self.embedding)]
        return cache.entry(kind="models", label="the role tagger", made_from=made_from, build=build) / WEIGHTS


@dataclass(frozen=True)
class DefinitionIndex:
    """The index of the terms in a dictionary's definitions, each with its role."""

    name: str
    definitions: Path | None  # None for WordNet's glosses
    wordnet: WordNetFiles
    tagger: TaggerFiles | None  # None where the rules find the roles

    def make(self, cache: Cache) -> Path:
        """Give the index, building it unless the cache has it under any name."""

        def build(entry: Path) -> None:
            if self.definitions:
                n_definitions = open_table(self.definitions).metadata.num_rows
                english = English(wordnet_for_texts(self.wordnet, n_definitions))
                index_definitions(self.definitions, english, open_labeller(cache, english, self.tagger), entry / INDEX)
            else:
                english = English(LoadedWordNet(self.wordnet))
                index_glosses(english, open_labeller(cache, english, self.tagger), entry / INDEX)

        encoder_precision = precision_of(self.tagger.embedding) if self.tagger else None
        made_from = [DefinitionIndex, self.definitions, self.wordnet, self.tagger, encoder_precision]
        return cache.entry(kind="indexes", label=self.name, made_from=made_from, build=build) / INDEX


def open_labeller(cache: Cache, english: English, tagger: TaggerFiles | None) -> Labeller:
    """Open what labels the roles in a definition: the tagger if one is given, and else the rules."""
    if tagger is None:
        return RuleLabeller(english.wordnet)
    embedder = open_embedding(tagger.embedding, english, cache)
    return TaggerLabeller(english.wordnet, embedder.embed_words, read_npz(tagger.weights))
