"""The rows that queries answer with, and how they become flat records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Literal, TypeVar

Record = dict[str, object]
# A word is `unknown` if nothing can be said of it, and `outside` if no norms cover its kind. It is `excluded` if it
# was searched, and is not among those found.
Status = Literal["ok", "unknown", "outside", "excluded"]
# What an answer rests on: people's data, a model, or only a knowledge source such as a dictionary.
Source = Literal["human", "predicted", "evidence"]


@dataclass(kw_only=True)
class Row:
    """One line of an answer. The fields that a subclass adds are its columns, in order.

    Attributes:
        origin: The name of the run and, where one model answered, its data set, model and embedding.
        status: Whether the question was answered.
        note: Why it was not, or a caution about the answer.
        carried: The other columns of the user's file, which are passed through.
    """

    origin: Mapping[str, str | None]
    status: Status = "ok"
    note: str | None = None
    carried: Mapping[str, object] | None = None

    def columns(self) -> Record:
        """Give the query's columns. Override this where they are not simply the added fields."""
        return {name: value for name, value in vars(self).items() if name not in COMMON_FIELDS}

    def answer_record(self) -> Record:
        """Give the query's columns, followed by those that all queries have."""
        return {**self.columns(), "status": self.status, "note": self.note, **self.origin}

    def record(self) -> Record:
        """Give the whole row. A carried column whose name is taken gets `input_` before it."""
        record = self.answer_record()
        for name, value in (self.carried or {}).items():
            while name in record:
                name = f"input_{name}"
            record[name] = value
        return record


QueryRow = TypeVar("QueryRow", bound=Row)
COMMON_FIELDS = frozenset(field.name for field in fields(Row))


def join_notes(notes: Iterable[str | None]) -> str | None:
    """Join several notes into one, or give None if there are none."""
    return " ".join(note for note in notes if note) or None
