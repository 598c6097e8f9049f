"""Which words a run knows. An encoder embeds any typo, so it does not count."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from lexiscope.core.store import read_table
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Resources

ITEM_COLUMNS = {"word", "concept", "cue", "target", "pivot", "comparison", "attribute"}
MAX_LENGTH = 200
MAX_SUGGESTED = 200  # a longer list of unknown words is a wrong file, not typos


class Vocabulary:
    def __init__(self, resources: Resources, datasets: Sequence[Path]) -> None:
        self._resources, self._language, self._datasets = resources, resources.language, datasets

    @cached_property
    def _dataset_items(self) -> set[str]:
        tables = map(read_table, self._datasets)
        columns = (table[name] for table in tables for name in ITEM_COLUMNS.intersection(table.column_names))
        return {normalize(item) for column in columns for item in column.unique().to_pylist()}

    def _absent(self, words: set[str]) -> set[str]:
        absent = {word for word in words if len(word) > MAX_LENGTH or not self._language.is_word(word)}
        for embedder in self._resources.embeddings.values():
            if absent:
                spellings = {word.replace(" ", joint): word for word in absent for joint in " _-"}
                absent -= {spellings[found] for found in embedder.listed(spellings)}
        return absent and absent - self._dataset_items

    def unknown(self, typed: Sequence[str]) -> dict[str, str]:
        """A note, with near spellings, for each unknown word. A phrase of known words is known."""
        items = {word: self._language.item(word[: MAX_LENGTH + 1]) for word in typed}
        phrases = {text for c in items.values() if not c.is_synset for text in (c.word, c.cue) if text is not None}
        parts = {phrase: set(re.split("[ -]", phrase)) for phrase in self._absent(phrases)}
        absent_parts = self._absent(set().union(*parts.values()))
        absent = {phrase for phrase, own in parts.items() if own & absent_parts}
        notes: dict[str, str] = {}
        for word, item in items.items():
            if item.is_synset and not item.sense:
                near = [sense.name for sense, _ in self._language.senses(item.word)]
            elif bad := [text for text in (item.word, item.cue) if text in absent and not item.is_synset]:
                near = self._near_spellings(bad[0]) if len(notes) < MAX_SUGGESTED else []
            else:
                continue
            if normalize(word) not in self._dataset_items:
                hint = f" Did you mean {', '.join(near)}?" if near else ""
                notes[word] = f"'{word[:MAX_LENGTH]}' is unknown.{hint}"
        return notes

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """Words by their first letter and by their last two, one of which a typo nearly always spares."""
        groups: dict[str, list[str]] = {}
        for word in sorted({*self._language.vocabulary(), *self._dataset_items}):
            for key in {word[:1], f"-{word[-2:]}"}:
                groups.setdefault(key, []).append(word)
        return groups

    def _near_spellings(self, word: str) -> list[str]:
        similar = {*self._spellings.get(word[:1], []), *self._spellings.get(f"-{word[-2:]}", [])}
        return get_close_matches(word, [other for other in similar if abs(len(other) - len(word)) <= 2], cutoff=0.75)
