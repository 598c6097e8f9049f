"""WordNet's synsets, senses and morphology, read on demand from two keyed tables."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.store import KeyedTable

PARTS_OF_SPEECH = "nvar"
SUFFIX_RULES = {
    pos: [tuple(rule.split(">")) for rule in rules.split()]
    for pos, rules in {
        "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
        "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
        "a": "er> est> er>e est>e",
        "r": "",
    }.items()
}


class Synset(NamedTuple):
    name: str  # bat.n.01
    pos: str  # n, v, a or r; a satellite adjective is `a` here and `s` in its name
    category: str  # the lexicographer file, such as noun.animal
    lemmas: list[str]
    gloss: str  # without its examples
    is_instance: bool
    hypernyms: list[str]
    link_relations: list[str]
    link_targets: list[str]


class Entry(NamedTuple):
    """One spelling in one part of speech."""

    word: str
    pos: str
    synsets: list[str]  # by sense number; empty for a word that is only an irregular form
    counts: list[int]  # how often each sense was tagged in a corpus
    bases: list[str]  # from the exception list
    zipf: float  # log10 of the spelling's frequency per billion words


class WordNet:
    def __init__(self, synsets: Path, words: Path) -> None:
        self._synsets = KeyedTable(synsets, Synset)
        self.words_path = words
        self._words = KeyedTable(words, Entry)
        self.synset = cache(self._synset)
        self.entries = lru_cache(maxsize=2**18)(self._entries)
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
