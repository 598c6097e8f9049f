"""WordNet (Fellbaum, 1998), read on demand from two keyed tables.

A synset is one sense, named like `bat.n.01`. An entry lists the synsets of one word in one part of speech (`pos`),
which is `n`, `v`, `a` or `r`, for noun, verb, adjective or adverb. Words are in lower case, with underscores for
spaces.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.items import Synset, WordNetEntry
from lexiscope.core.store import KeyedTable, read_table

WORDS_CACHED = 2**16

# The rules of Morphy, WordNet's lemmatiser: each inflectional suffix, with the endings that may replace it.
SUFFIX_RULES: dict[str, dict[str, list[str]]] = {
    "n": {
        "s": [""],
        "ses": ["s"],
        "ves": ["f"],
        "xes": ["x"],
        "zes": ["z"],
        "ches": ["ch"],
        "shes": ["sh"],
        "men": ["man"],
        "ies": ["y"],
    },
    "v": {"s": [""], "ies": ["y"], "es": ["e", ""], "ed": ["e", ""], "ing": ["e", ""]},
    "a": {"er": ["", "e"], "est": ["", "e"]},
    "r": {},
}
SUFFIXES = {pos: tuple(rules) for pos, rules in SUFFIX_RULES.items()}


@dataclass(frozen=True)
class WordNetFiles:
    """The two tables that WordNet's database is converted to: one of synsets, and one of words' entries."""

    synsets: Path
    words: Path


class WordNet:
    """The dictionary. `synset`, `entries` and `ancestors` are cached, so their results must not be changed."""

    def __init__(self, files: WordNetFiles) -> None:
        # A table's `get` lists the rows that have a key, which is a synset's name in one and a word in the other.
        self._synset_table = KeyedTable(files.synsets, Synset)
        self._entry_table = KeyedTable(files.words, WordNetEntry)
        self.synset = cache(self._synset)
        self.entries: Callable[[str], dict[str, WordNetEntry]] = lru_cache(maxsize=WORDS_CACHED)(self._entries)
        self.ancestors = cache(self._ancestors)

    def __getitem__(self, name: str) -> Synset:
        """Return the synset of a name that WordNet must have."""
        synset = self.synset(name)
        if synset is None:
            raise KeyError(name)
        return synset

    def all_synsets(self) -> Iterator[Synset]:
        return iter(self._synset_table)

    def all_entries(self) -> Iterator[WordNetEntry]:
        return iter(self._entry_table)

    def spellings(self) -> list[str]:
        """List the word of every entry, without reading the rest of the entry."""
        return read_table(self._entry_table.path, ["word"])["word"].to_pylist()

    def hyponyms(self, name: str) -> list[str]:
        """Name the synsets directly below one. The first call reads the whole hierarchy."""
        hypernyms, hyponyms = self._hierarchy
        start = bisect_left(hypernyms, name, key=str)
        stop = bisect_right(hypernyms, name, start, key=str)
        return hyponyms[start:stop].to_pylist()

    @cached_property
    def _hierarchy(self) -> tuple[pa.Array, pa.Array]:
        """The upper and the lower end of every link in the hierarchy, sorted by the upper."""
        synsets = read_table(self._synset_table.path, ["name", "hypernyms"])
        hypernym_lists = synsets["hypernyms"].combine_chunks()
        hypernyms = hypernym_lists.flatten()
        hyponyms = synsets["name"].combine_chunks().take(hypernym_lists.value_parent_indices())
        order = pc.sort_indices(hypernyms)
        return hypernyms.take(order), hyponyms.take(order)

    def base_forms(self, word: str, pos: str) -> list[WordNetEntry]:
        """Find the entries of the lemmas that a word may be a form of, as Morphy does. The word itself comes first."""
        entry = self.entries(word).get(pos)
        if entry and entry.bases:  # an irregular form, such as geese, lists its lemmas as `bases`
            return self._entries_with_senses([word, *entry.bases], pos)
        if not word.endswith(SUFFIXES[pos]):
            return [entry] if entry and entry.synsets else []
        stems = _detach_suffixes([word], pos)
        entries = self._entries_with_senses([word, *stems], pos)
        while stems and not entries:
            stems = _detach_suffixes(stems, pos)
            entries = self._entries_with_senses(stems, pos)
        return entries

    def _entries_with_senses(self, words: list[str], pos: str) -> list[WordNetEntry]:
        """Look words up, leaving out those that are unknown or are listed only as an irregular form."""
        entries = (self.entries(word).get(pos) for word in dict.fromkeys(words))
        return [entry for entry in entries if entry and entry.synsets]

    def _synset(self, name: str) -> Synset | None:
        """Read the synset of this name, if there is one."""
        return next(iter(self._synset_table.get(name)), None)

    def _entries(self, word: str) -> dict[str, WordNetEntry]:
        """Read the entries of this very spelling, by part of speech."""
        return {entry.pos: entry for entry in self._entry_table.get(word)}

    def _ancestors(self, name: str) -> dict[str, int]:
        """Map the name of each hypernym above a synset to its distance in links, searching breadth first."""
        distances: dict[str, int] = {}
        frontier = [name]
        distance = 0
        while frontier:
            distance += 1
            parents = (parent for child in frontier for parent in self[child].hypernyms)
            frontier = [parent for parent in dict.fromkeys(parents) if parent not in distances]
            distances.update(dict.fromkeys(frontier, distance))
        return distances


def _detach_suffixes(words: list[str], pos: str) -> list[str]:
    """List every stem that one of Morphy's rules makes from one of the words, whether or not it is a word."""
    stems = []
    for word in dict.fromkeys(words):
        for suffix, endings in SUFFIX_RULES[pos].items():
            if word.endswith(suffix):
                stems += [word.removesuffix(suffix) + ending for ending in endings]
    return stems
