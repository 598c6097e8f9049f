"""WordNet held whole in memory, for the jobs that go through most of it."""

from collections import defaultdict
from collections.abc import Iterator

from lexiscope.core.items import Synset, WordNetEntry
from lexiscope.language.wordnet import WordNet, WordNetFiles

TEXTS_THAT_REPAY_LOADING = 100_000


def wordnet_for_texts(files: WordNetFiles, n_texts: int) -> WordNet:
    """Open WordNet in the way that is quicker for lemmatising so many texts."""
    return LoadedWordNet(files) if n_texts >= TEXTS_THAT_REPAY_LOADING else WordNet(files)


class LoadedWordNet(WordNet):
    """The same dictionary, which takes about a second to open, and then answers many times faster."""

    def __init__(self, files: WordNetFiles) -> None:
        super().__init__(files)
        self._synset_of_name = {synset.name: synset for synset in super().all_synsets()}
        self._entries_of_word: dict[str, dict[str, WordNetEntry]] = defaultdict(dict)
        for entry in super().all_entries():
            self._entries_of_word[entry.word][entry.pos] = entry
        self.entries = self._entries  # a cache would only slow it

    def all_synsets(self) -> Iterator[Synset]:
        return iter(self._synset_of_name.values())

    def all_entries(self) -> Iterator[WordNetEntry]:
        return (entry for entries in self._entries_of_word.values() for entry in entries.values())

    def _synset(self, name: str) -> Synset | None:
        return self._synset_of_name.get(name)

    def _entries(self, word: str) -> dict[str, WordNetEntry]:
        return self._entries_of_word.get(word, {})
