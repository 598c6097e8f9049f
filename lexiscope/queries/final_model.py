"""A run's final model, with what a query needs beside it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import pyarrow as pa

from lexiscope.core.items import Disambiguation, Item, WordUse
from lexiscope.core.protocols import Language
from lexiscope.core.store import is_among, read_table
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Resources
from lexiscope.queries.vocabulary import Vocabulary
from lexiscope.runs.manifest import InputRecord, ModelRecord

TaskModel = TypeVar("TaskModel", bound=Model)
Value = TypeVar("Value")


class ResolvedUse(NamedTuple):
    """A user's word with its likely senses, and whether one model can answer for it."""

    disambiguation: Disambiguation
    note: str | None  # why it cannot, or a caution about the answer
    is_answerable: bool  # false for a word that is unknown, has no vector, or is not in its sentence

    @property
    def item(self) -> Item:
        """The word in its likeliest sense."""
        return self.disambiguation.item


@dataclass(frozen=True)
class FinalModel(Generic[TaskModel]):
    """A model that was fitted on the whole of a data set, for queries.

    Attributes:
        record: The manifest's entry for the model.
        model: The fitted model.
        resources: The embeddings, sources and other tasks' models that it must predict with.
        dataset: The manifest's entry for its data set.
        table_file: Where the data set's table is.
        vocabulary: The words that the run knows.
        run_name: The name of the results folder.
    """

    record: ModelRecord
    model: TaskModel
    resources: Resources
    dataset: InputRecord
    table_file: Path
    vocabulary: Vocabulary
    run_name: str

    @property
    def language(self) -> Language:
        return self.vocabulary.language

    @cached_property
    def origin(self) -> dict[str, str]:
        """The columns that say who answered."""
        record = self.record
        return {"run": self.run_name, "dataset": record.dataset, "model": record.model, "embedding": record.embedding}

    def if_human(self, value: Value) -> Value | None:
        """Pass a value of the data set on, unless the data are model-labelled and so say nothing of people."""
        return None if self.dataset.model_labelled else value

    @cached_property
    def table(self) -> pa.Table:
        """The data set that the model was fitted on."""
        return read_table(self.table_file)

    def rows_with(self, column: str, values: Iterable[str]) -> pa.Table:
        """Select the data set's rows that have one of some values in a column."""
        return self.table.filter(is_among(self.table[column], values))

    def distinct(self, column: str) -> list[str]:
        """List the distinct values in a column of the data set."""
        return self.table[column].unique().to_pylist()

    def resolve(self, uses: Sequence[WordUse]) -> list[ResolvedUse]:
        """Resolve each use to its word and sense, and find out whether the model can answer for it."""
        unknown_notes = self.vocabulary.unknown_uses(uses)
        known_uses = list(dict.fromkeys(use for use in uses if use not in unknown_notes))
        resolved = {
            use: ResolvedUse(disambiguation, disambiguation.note, is_answerable=disambiguation.is_in_sentence)
            for use, disambiguation in zip(known_uses, self.language.disambiguate(known_uses), strict=True)
        }
        for use in self._without_vector(resolved):
            note = f"'{use.text}' has no vector in {', '.join(self.resources.embeddings)}."
            resolved[use] = resolved[use]._replace(note=note, is_answerable=False)
        for use, note in unknown_notes.items():
            senseless = Disambiguation(Item(use.text, word="", lemma=""), senses=[])
            resolved[use] = ResolvedUse(senseless, note, is_answerable=False)
        return [resolved[use] for use in uses]

    def _without_vector(self, resolved: Mapping[WordUse, ResolvedUse]) -> list[WordUse]:
        """List the uses that the model's embeddings have neither in their dictionary form nor as they were typed."""
        items = {use: word.item for use, word in resolved.items() if word.is_answerable}
        are_covered = self.resources.covers([item.canonical for item in items.values()])
        doubtful = [use for use, is_covered in zip(items, are_covered, strict=True) if not is_covered]
        return [use for use in doubtful if not self.resources.covers([items[use]])[0]]
