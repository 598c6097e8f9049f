"""The steps that list words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json, write_json
from lexiscope.language.common import CommonWords, common_words
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.vectors.embedders import texts_to_encode
from lexiscope.vectors.stored import vocabulary_of
from lexiscope.vectors.synset_words import write_synset_words
from lexiscope.vectors.tables import StoredTable

WORD_LIST = "words.json"
TABLE = "table.parquet"


@dataclass(frozen=True)
class CommonWordList:
    """A language's everyday vocabulary."""

    language: LanguageFiles

    def make(self, cache: Cache) -> Path:
        """Give the list as a JSON file, making it unless the cache has it."""

        def build(entry: Path) -> None:
            write_json(common_words(open_language(self.language)), entry / WORD_LIST)

        entry = cache.entry(kind="vocabularies", label="everyday words", made_from=[CommonWordList, self], build=build)
        return entry / WORD_LIST


@dataclass(frozen=True)
class CommonTextList:
    """All that an encoder is asked for about the everyday vocabulary: the words, and their glosses."""

    language: LanguageFiles
    common_words: Path

    def make(self, cache: Cache) -> Path:
        """Give the list as a JSON file, making it unless the cache has it."""

        def build(entry: Path) -> None:
            language = open_language(self.language)
            vocabulary = read_json(self.common_words, CommonWords)
            items = map(language.item, {*vocabulary["nouns"], *vocabulary["words"]})
            write_json(sorted(texts_to_encode(items, language)), entry / WORD_LIST)

        label = "everyday words and glosses"
        return cache.entry(kind="vocabularies", label=label, made_from=[CommonTextList, self], build=build) / WORD_LIST


@dataclass(frozen=True)
class SynsetWordTable:
    """The words of a stored embedding from which each WordNet synset gets its vector."""

    vectors: Path
    wordnet: WordNetFiles | None  # None in a language without WordNet, whose table is empty

    def make(self, cache: Cache) -> Path:
        """Give the table, making it unless the cache has one for the same vocabulary."""
        return synset_word_table(cache, vocabulary_of(StoredTable(self.vectors)), self.wordnet)


def synset_word_table(cache: Cache, vocabulary: Sequence[str], wordnet: WordNetFiles | None) -> Path:
    """Give the table of the words in `vocabulary` from which each synset gets its vector."""

    def build(entry: Path) -> None:
        write_synset_words(vocabulary, WordNet(wordnet) if wordnet else None, entry / TABLE)

    label = f"the synsets of {len(vocabulary):,} words"
    entry = cache.entry(
        kind="vocabularies", label=label, made_from=[synset_word_table, vocabulary, wordnet], build=build
    )
    return entry / TABLE
