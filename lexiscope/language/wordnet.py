"""WordNet's synsets, senses and morphology, read on demand from two keyed tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from lexiscope.core.items import Entry, Synset
from lexiscope.core.store import KeyedTable, read_table

SUFFIX_RULES = {
    pos: [tuple(rule.split(">")) for rule in rules.split()]
    for pos, rules in {
        "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
        "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
        "a": "er> est> er>e est>e",
        "r": "",
    }.items()
}


@dataclass(frozen=True)
class WordNetFiles:
    synsets: Path
    words: Path


class WordNet:
    def __init__(self, files: WordNetFiles) -> None:
        self._synsets = KeyedTable(files.synsets, Synset)
        self._words = KeyedTable(files.words, Entry)
        self.synset = cache(self._synset)
        self.entries = lru_cache(maxsize=2**16)(self._entries)
        self.ancestors = cache(self._ancestors)

    def _synset(self, name: str) -> Synset | None:
        return next(iter(self._synsets.get(name)), None)

    def _entries(self, word: str) -> dict[str, Entry]:
        return {entry.pos: entry for entry in self._words.get(word)}

    def _ancestors(self, name: str) -> dict[str, int]:
        """Every hypernym above a synset, with its distance."""
        distances: dict[str, int] = {}
        level, distance = [name], 0
        while level:
            distance += 1
            parents = (parent for child in level for parent in self[child].hypernyms)
            level = [parent for parent in dict.fromkeys(parents) if parent not in distances]
            distances.update(dict.fromkeys(level, distance))
        return distances

    def __getitem__(self, name: str) -> Synset:
        synset = self.synset(name)
        if synset is None:
            raise KeyError(name)
        return synset

    def all_synsets(self) -> Iterator[Synset]:
        return iter(self._synsets)

    def all_entries(self) -> Iterator[Entry]:
        return iter(self._words)

    def spellings(self) -> list[str]:
        return read_table(self._words.path, ["word"])["word"].to_pylist()

    def base_forms(self, word: str, pos: str) -> list[Entry]:
        """The dictionary forms that a lower-case word can be, itself first."""

        def listed(forms: list[str]) -> list[Entry]:
            found = (self.entries(form).get(pos) for form in dict.fromkeys(forms))
            return [entry for entry in found if entry and entry.synsets]

        def stripped(forms: list[str]) -> list[str]:
            rules = SUFFIX_RULES[pos]
            return [form[: -len(old)] + new for form in forms for old, new in rules if form.endswith(old)]

        entry = self.entries(word).get(pos)
        if entry and entry.bases:
            return listed([word, *entry.bases])
        forms = stripped([word])
        found = listed([word, *forms])
        while forms and not found:
            forms = stripped(list(dict.fromkeys(forms)))
            found = listed(forms)
        return found
