"""Answers as plain records, with the very values that the command would write."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lexiscope.api.results import Results
from lexiscope.api.tuning import tuned_for_query
from lexiscope.errors import LexiscopeError
from lexiscope.queries.rows import Record, Row

if TYPE_CHECKING:
    from pandas import DataFrame

SOURCE_SUFFIXES = ("_source", "_dataset")


class ExactResults(Results):
    """A run whose frames hold the rows' own values. In a typed column with a gap, the count 26 would become 26.0."""

    def _data_frame(self, rows: Iterable[Row], columns_if_empty: Sequence[str] = ()) -> "DataFrame":
        from pandas import DataFrame

        with tuned_for_query():
            records = [row.record() for row in rows]
        return DataFrame(records, columns=None if records else columns_if_empty, dtype=object)


@dataclass(frozen=True)
class AnswerTable:
    """One query's answer.

    Attributes:
        columns: The names of the records' columns.
        records: The rows, in which a missing value is None.
        refusal: The message of a query that could not be asked at all.
    """

    columns: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    refusal: str | None = None

    @classmethod
    def of(cls, frame: "DataFrame") -> "AnswerTable":
        """Take a frame's rows."""
        return cls(list(frame), frame.astype(object).where(frame.notna(), None).to_dict("records"))

    @classmethod
    def of_records(cls, records: list[Record]) -> "AnswerTable":
        """Take one or more records."""
        return cls(list(records[0]), records)

    @classmethod
    def attempt(cls, ask: Callable[[], "DataFrame"]) -> "AnswerTable":
        """Ask one of a page's queries. If the run lacks its data, the others can still answer."""
        try:
            return cls.of(ask())
        except LexiscopeError as error:
            return cls(refusal=str(error))

    @property
    def answered(self) -> list[Record]:
        return [record for record in self.records if record["status"] == "ok"]

    @property
    def notes(self) -> list[str]:
        """Any refusal, and the rows' distinct notes."""
        notes = [self.refusal, *(record["note"] for record in self.records)]
        return [str(note) for note in dict.fromkeys(notes) if note]

    @property
    def readable_columns(self) -> list[str]:
        """The columns that have values, without those that a page shows by the look of another column's cell."""
        source_columns = {f"{column}{suffix}" for column in self.columns for suffix in SOURCE_SUFFIXES}
        columns = [column for column in self.columns if column not in source_columns]
        return [column for column in columns if any(record[column] is not None for record in self.records)]
