"""Which words a run knows. An encoder embeds any typo, so it does not count."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from lexiscope.core.store import read_table
from lexiscope.language.wordnet import PARTS_OF_SPEECH
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Context

ITEM_COLUMNS = {"concept", "cue", "target", "pivot", "comparison", "attribute"}
MAX_LENGTH = 200
MAX_SUGGESTED = 200  # a longer list of unknown words is a wrong file, not typos


class Vocabulary:
    def __init__(self, context: Context, datasets: Sequence[Path]) -> None:
        self._context, self._lexicon, self._datasets = context, context.lexicon, datasets

    @cached_property
    def _dataset_items(self) -> set[str]:
        tables = map(read_table, self._datasets)
        columns = (table[name] for table in tables for name in ITEM_COLUMNS.intersection(table.column_names))
        return {normalize(item) for column in columns for item in column.unique().to_pylist()}

    def _absent(self, words: set[str]) -> set[str]:
        forms = self._lexicon.lemmatizer.forms
        absent = {word for word in words if len(word) > MAX_LENGTH or not any(forms(word, p) for p in PARTS_OF_SPEECH)}
        for embedding in self._context.embeddings.values():
            if absent and not embedding.encoder:
                spellings = {word.replace(" ", joint): word for word in absent for joint in " _-"}
                absent -= {spellings[found] for found in embedding.tables[0].rows(spellings)}
        return absent and absent - self._dataset_items

    def unknown(self, typed: Sequence[str]) -> dict[str, str]:
        """A note, with near spellings, for each unknown word. A phrase of known words is known."""
        concepts = {word: self._lexicon.concept(word[: MAX_LENGTH + 1]) for word in typed}
        phrases = {text for c in concepts.values() if not c.is_synset for text in (c.word, c.cue) if text is not None}
        parts = {phrase: set(re.split("[ -]", phrase)) for phrase in self._absent(phrases)}
        absent_parts = self._absent(set().union(*parts.values()))
        absent = {phrase for phrase, own in parts.items() if own & absent_parts}
        notes: dict[str, str] = {}
        for word, concept in concepts.items():
            if concept.is_synset and not concept.sense:
                near = [sense.name for sense, _ in self._lexicon.senses(concept.word)]
            elif bad := [text for text in (concept.word, concept.cue) if text in absent and not concept.is_synset]:
                near = self._near_spellings(bad[0]) if len(notes) < MAX_SUGGESTED else []
            else:
                continue
            if normalize(word) not in self._dataset_items:
                notes[word] = f"'{word[:MAX_LENGTH]}' is unknown." + f" Did you mean {', '.join(near)}?" * bool(near)
        return notes

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """Words by their first letter and by their last two, one of which a typo nearly always spares."""
        words = read_table(self._lexicon.wordnet.words_path, ["word"])
        groups: dict[str, list[str]] = {}
        for word in sorted({word.replace("_", " ") for word in words["word"].to_pylist()} | self._dataset_items):
            for key in {word[:1], f"-{word[-2:]}"}:
                groups.setdefault(key, []).append(word)
        return groups

    def _near_spellings(self, word: str) -> list[str]:
        similar = {*self._spellings.get(word[:1], []), *self._spellings.get(f"-{word[-2:]}", [])}
        return get_close_matches(word, [other for other in similar if abs(len(other) - len(word)) <= 2], cutoff=0.75)
